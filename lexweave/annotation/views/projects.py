"""Pages about a project as a whole."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.forms import AssignmentForm, ProjectForm, ids_among
from lexweave.annotation.judging.rereading import on_repealed, outdated
from lexweave.annotation.judging.suggestions import live_suggestions
from lexweave.annotation.models import Project
from lexweave.annotation.team.assignments import assign, assignments_of, take_back
from lexweave.annotation.team.progress import progress
from lexweave.annotation.team.projects import delete_project, project_or_404, save_project
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import Stale
from lexweave.pages.texts import Text

# Pairs of a label and the name of a route that takes a project. Higher apps add theirs; admins see them.
ADMIN_ACTIONS: list[tuple[Text, str]] = []


@page(Access.EVERY_ROLE)
def project_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    whose = Q(judgments__annotator__isnull=False) if user.reads_results else Q(judgments__annotator=user)
    finished = Count("judgments", filter=whose & Q(judgments__finished=True))
    projects = Project.objects.visible_to(user).annotate(finished=finished).order_by("name")
    return render(request, "annotation/list.html", {"projects": projects})


@page(Access.EVERY_ROLE)
def project_detail(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    project = project_or_404(user, pk)
    whose = Q() if project.shows_all_to(user) else Q(annotator=user)
    remarks = project.judgments.filter(
        whose, Q(flagged=True) | ~Q(note=""), provision__in=project.selection.provisions()
    )
    remarks = remarks.select_related("annotator", "provision__jurisdiction").defer("provision__text")
    context = {
        "project": project,
        "size": project.selection.provisions().count(),
        "progress": [_totalled(name, list(rows)) for name, rows in groupby(progress(project, user), _annotator)],
        "own_assignments": assignments_of(project).filter(annotator=user),
        "suggested": user.reads_results and live_suggestions(project).values("provision").distinct().count(),
        "actions": ADMIN_ACTIONS,
        "repealed": on_repealed(project, user).count(),
        "outdated": outdated(project, user).count(),
        "page": page_of(request, remarks.order_by("-flagged", "-judged_at"), 20),
    }
    return render(request, "annotation/project.html", context)


@page(Access.EVERY_ROLE)
def amended(request: HttpRequest, pk: int) -> HttpResponse:
    project = project_or_404(user_of(request), pk)
    is_repealed = "repealed" in request.GET
    waiting = (on_repealed if is_repealed else outdated)(project, user_of(request))
    page = page_of(request, waiting.select_related("annotator", "provision__jurisdiction", "provision__since"))
    return render(request, "annotation/amended.html", {"project": project, "page": page, "is_repealed": is_repealed})


@page(Access.ADMIN, "GET", "POST")
def project_settings(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    project = Project() if pk is None else get_object_or_404(Project, pk=pk)
    form = ProjectForm(project, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            project = save_project(project, form.selection(), **form.settings())
            messages.success(request, _who_has_access(project))
            return redirect(project)
    return render(request, "annotation/settings.html", {"form": form, "project": project})


@page(Access.ADMIN, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    delete_project(get_object_or_404(Project, pk=pk), request.POST.get("seen"))
    return redirect("projects")


@page(Access.ADMIN, "GET", "POST")
def assignments(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    form = AssignmentForm(project, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            chosen = form.cleaned_data
            selection = form.selection() if chosen["jurisdictions"] or chosen["subtrees"] else None
            assign(project, selection, chosen["annotators"], chosen["overlap"], chosen["seen"])
            messages.success(request, gettext("The work is assigned."))
            return redirect("assignments", pk)
    context = {"project": project, "form": form, "assignments": assignments_of(project)}
    return render(request, "annotation/assignments.html", context)


@page(Access.ADMIN, "POST")
def delete_assignments(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    try:
        take_back(project, ids_among(request.POST.getlist("assignment")), request.POST.get("seen"))
    except Stale as stale:
        messages.error(request, str(stale))
    return redirect("assignments", pk)


def _who_has_access(project: Project) -> str:
    if project.open_to_all:
        return gettext("Saved. The project is open to every annotator.")
    members = ", ".join(map(str, project.members.all())) or gettext("admins only")
    return gettext("Saved. The project is open to {members}, and to no other annotator.").format(members=members)


def _annotator(row: dict[str, Any]) -> str:
    return row["annotator"]


def _totalled(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {"annotator": name, "rows": rows, **{key: sum(row[key] for row in rows) for key in ("finished", "of")}}

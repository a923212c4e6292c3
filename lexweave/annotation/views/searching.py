"""Tagging the results of a search."""

from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.forms import BulkTagForm
from lexweave.annotation.judging.ranges import save_several
from lexweave.annotation.judging.searching import tag_found
from lexweave.annotation.models import Project
from lexweave.annotation.tags.tag_references import DeletedTags, as_offered_at
from lexweave.annotation.tags.vocabulary import tags_offered
from lexweave.annotation.team.projects import project_or_404
from lexweave.errors import InvalidInput
from lexweave.pages.revisions import revision_of
from lexweave.statutes.forms import SearchForm
from lexweave.statutes.search.finding import Results

UNDO = "undo-bulk-tagging"


def bulk_form(request: HttpRequest, results: Results) -> str:
    return tagging_form(request, "annotation/bulk.html", _revision_of(results), results=results) if results.ids else ""


def tagging_form(request: HttpRequest, template: str, seen: str = "", **context: object) -> str:
    """Empty for someone who tags in no project."""
    user, last = user_of(request), request.session.get(UNDO)
    if user.role not in Access.TAGGING.value or not Project.objects.visible_to(user).exists():
        return ""
    form = BulkTagForm(user, initial={"project": last and last["project"], "seen": seen})
    names = sorted({tag.name for project in Project.objects.visible_to(user) for tag in tags_offered(project, user)})
    return render_to_string(template, {**context, "form": form, "names": names, "last": last}, request)


@page(Access.TAGGING, "POST")
def tag_results(request: HttpRequest) -> HttpResponse:
    """The address holds the search."""
    return tag_ticked(request)


@page(Access.TAGGING, "POST")
def undo(request: HttpRequest) -> HttpResponse:
    return take_back(request)


def tag_ticked(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form, search = BulkTagForm(user, data=request.POST), SearchForm(user, request.GET)
    if not (form.is_valid() and search.is_valid()):
        raise InvalidInput(gettext("Choose a project, and name the tag."))
    project, tag, ids = (form.cleaned_data[name] for name in ("project", "tag", "provisions"))
    if "all" in request.POST:
        if not (results := search.search()).is_complete:
            raise InvalidInput(
                gettext("More than {count:,} provisions match; narrow the search before you tag them all.").format(
                    count=len(results)
                )
            )
        if form.cleaned_data["seen"] not in ("", _revision_of(results)):
            messages.error(request, gettext("The results have changed since you searched, so nothing was tagged."))
            return _back(request)
        ids = results.ids
    if not ids:
        raise InvalidInput(gettext("Tick the results to tag, or tag all of them."))
    references = as_offered_at(project, user, [tag], form.cleaned_data["loaded_at"])
    try:
        undo, outside = tag_found(project, user, ids, references)
    except DeletedTags as deleted:
        messages.error(request, str(deleted))
        return _back(request)
    if references[0].id:
        tag = project.tags.get(pk=references[0].id).name
    # One that changed nothing must not take the place of one that can still be undone.
    if undo:
        request.session[UNDO] = {"action": uuid4().hex, "project": project.pk, "tag": tag, "judgments": undo}
    told = gettext("Provisions that got “{tag}” in {project}: {count:,}.").format(
        tag=tag, project=project, count=len(undo)
    )
    messages.success(
        request,
        told + (gettext(" The project does not cover {outside:,} others.").format(outside=outside) if outside else ""),
    )
    return _back(request)


def take_back(request: HttpRequest) -> HttpResponse:
    last = request.session.get(UNDO)
    if not last or request.POST.get("undo") not in (None, last.get("action", "")):
        messages.error(request, gettext("That is no longer your latest tagging of results, so nothing was taken back."))
        return _back(request)
    done = save_several(project_or_404(user_of(request), last["project"]), user_of(request), last["judgments"])
    del request.session[UNDO]
    kept = (
        gettext(", but for {count:,} that you changed since").format(count=len(done["stale"])) if done["stale"] else ""
    )
    messages.success(request, gettext("“{tag}” is taken back{kept}.").format(tag=last["tag"], kept=kept))
    return _back(request)


def _revision_of(results: Results) -> str:
    return revision_of({"results": sorted(results.ids)})


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("search", query={"page": 1, **dict(request.GET.lists())}))

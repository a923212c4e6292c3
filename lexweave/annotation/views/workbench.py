"""The tagging screen."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.models import User
from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.models import Project, Tagging
from lexweave.annotation.team.progress import count_within, least_certain, next_unread
from lexweave.annotation.team.projects import project_or_404
from lexweave.annotation.views.panes import Panes
from lexweave.formats.tags import MAX_NOTE_LENGTH, MAX_PASSAGES, MAX_QUOTE_LENGTH
from lexweave.statutes import tree
from lexweave.statutes.models import Provision
from lexweave.statutes.reading import provision_or_404, wants_pane_only

JUDGMENTS_FOR_RECENT_TAGS = 200
# The first few come with the page, so that even the first step needs no request.
PANES_WITH_PAGE = 5
PANES_AT_ONCE = 10


@page(Access.TAGGING)
@never_cache
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    """Go to the next unread provision: `?after=` one, in a `?jurisdiction=`, `?least-certain` or `?amended`."""
    user = user_of(request)
    project, wanted = project_or_404(user, pk), request.GET.get("jurisdiction")
    after = provision_or_404(int(given)) if (given := request.GET.get("after", "")).isdecimal() else None
    if "least-certain" in request.GET:
        provision = least_certain(project, user, other_than=after)
    elif "amended" in request.GET:
        waiting = outdated(project).filter(annotator=user).exclude(provision=after).first()
        provision = waiting.provision if waiting else None
    else:
        provision = next_unread(project, user, after, wanted)
    if provision in (None, after) and wants_pane_only(request):
        return HttpResponse(status=204)
    if not (shown := provision or project.selection.within(wanted).first()):
        messages.info(
            request, gettext("This project covers no provisions yet. An admin can choose some in its settings.")
        )
        return redirect(project)
    if not provision:
        messages.info(request, gettext("Nothing of your share is unread here."))
    return redirect("tag", project.pk, shown.pk)


@page(Access.TAGGING)
@never_cache
def tag(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    user = user_of(request)
    project, provision = _covered(user, pk, provision_pk)
    panes = Panes(request, project)
    context = panes.context(provision)
    vocabulary = panes.vocabulary()
    context["editor"]["vocabulary"] = vocabulary
    if wants_pane_only(request):
        return render(request, "annotation/pane.html", context)
    branches = tree.branches(project.selection.within(provision.jurisdiction.key).roots(), open_to=provision)
    context |= {
        "branches": _marked(project, user, branches),
        **tagger_context(project, user),
        "stretch": {"panes": panes.stretch(context["editor"]["next"], PANES_WITH_PAGE), "vocabulary": vocabulary},
    }
    return render(request, "annotation/tag.html", context)


@page(Access.TAGGING)
@never_cache
def ahead(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    """The panes of this provision and those after it or, with `?unread`, the unread ones. `?count=1` gives one."""
    user = user_of(request)
    project, provision = _covered(user, pk, provision_pk)
    panes = Panes(request, project)
    count = 1 if request.GET.get("count") == "1" else PANES_AT_ONCE
    stretch = panes.stretch(provision.pk, count, only_unread="unread" in request.GET)
    return JsonResponse({"user": user.pk, "panes": stretch, "vocabulary": panes.vocabulary()})


@page(Access.TAGGING)
@never_cache
def children(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    user = user_of(request)
    project, provision = _covered(user, pk, provision_pk)
    branches = _marked(project, user, tree.branches(tree.children_of(provision)))
    context = {"branches": branches, "links": reverse("resume-tagging", args=[pk])}
    return render(request, "statutes/branches.html", context)


def tagger_context(project: Project, user: User) -> dict[str, Any]:
    """What annotation/tag.html needs in any order of reading."""
    limits = {"note": MAX_NOTE_LENGTH, "passages": MAX_PASSAGES, "quote": MAX_QUOTE_LENGTH}
    return {"limits": limits, "recent": _recent(project, user)}


def _covered(user: User, pk: int, provision_pk: int) -> tuple[Project, Provision]:
    project, provision = project_or_404(user, pk), provision_or_404(provision_pk)
    if provision not in project.selection:
        raise Http404
    return project, provision


def _recent(project: Project, user: User) -> dict[str, Any]:
    """The annotator's latest tags, the latest first, and all those of their last judgment."""
    latest = project.judgments.filter(annotator=user, finished=True).order_by("-judged_at")
    ids = list(latest.values_list("pk", flat=True)[:JUDGMENTS_FOR_RECENT_TAGS])
    rows = Tagging.objects.filter(judgment__in=ids).order_by("-judgment__judged_at", "pk")
    uses = rows.values_list("judgment", "tag", "tag__name")
    given = [(judgment, {"id": pk, "name": name}) for judgment, pk, name in uses]
    return {
        "tags": list({tag["id"]: tag for _, tag in given}.values()),
        "previous": [tag for judgment, tag in given if judgment == ids[0]] if ids else None,
    }


def _marked(project: Project, user: User, branches: Sequence[tree.Branch]) -> Sequence[tree.Branch]:
    """With what is finished and flagged, and how much is finished under each."""
    if branches:
        first, last = branches[0].provision, branches[-1].provision
        within = Provision.objects.filter(
            jurisdiction=first.jurisdiction_id, position__range=(first.position, last.last)
        )
        judgments = project.judgments.filter(annotator=user, provision__in=within)
        rows = list(judgments.values_list("provision__position", "finished", "flagged"))
        finished, flagged = sorted(row[0] for row in rows if row[1]), {row[0] for row in rows if row[2]}
        for branch in tree.shown(branches):
            node = branch.provision
            branch.done = bool(count_within(finished, node.position, node.position))
            branch.done_below = count_within(finished, node.position + 1, node.last)
            branch.flagged = node.position in flagged
    return branches

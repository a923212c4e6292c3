"""Two jurisdictions side by side, for linking their provisions."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.models import User
from lexweave.annotation import links
from lexweave.annotation.links import links_visible
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import project_or_404
from lexweave.errors import InvalidInput, LexweaveError
from lexweave.pages.paging import page_of
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Selection

# With the keys for the previous and the next provision.
SIDES = {"left": "as", "right": "kl"}
LISTED_EACH_WAY = 100


@page(Access.TAGGING, "GET", "POST")
@never_cache
def side_by_side(request: HttpRequest, pk: int) -> HttpResponse:
    """`left` and `right` are provisions; `left-in` and `right-in` turn a side to another jurisdiction."""
    user = user_of(request)
    project = project_or_404(user, pk)
    jurisdictions = project.selection.jurisdictions
    if len(jurisdictions) < 2:
        messages.info(request, gettext("Linking needs a project that covers two jurisdictions."))
        return redirect(project)
    left = _chosen(request, project, "left", jurisdictions[0])
    right = _chosen(request, project, "right", next(j for j in jurisdictions if j != left.jurisdiction))
    if request.GET.keys() & {f"{side}-in" for side in SIDES}:
        kept = {name: value for name, value in request.GET.items() if name.endswith("-words") and value}
        return redirect(f"{request.path}?{urlencode({'left': left.pk, 'right': right.pk, **kept})}")
    refusal = ""
    if request.method == "POST":
        try:
            _change(request, project, user, left, right)
        except LexweaveError as error:
            refusal = str(error)
    context = {
        "project": project,
        "jurisdictions": jurisdictions,
        "left": left,
        "right": right,
        "sides": [
            _side(request, project, user, name, *ends)
            for name, ends in zip(SIDES, [(left, right), (right, left)], strict=True)
        ],
        "pair": _pair(project, user, left, right),
        "refusal": refusal,
    }
    return render(request, "annotation/linking.html", context)


def _chosen(request: HttpRequest, project: Project, side: str, default: Jurisdiction) -> Provision:
    covered = project.selection.provisions().select_related("jurisdiction", "edition")
    wanted, turned_to = request.GET.get(side, ""), request.GET.get(f"{side}-in")
    provision = covered.filter(pk=wanted).first() if wanted.isdecimal() else None
    if provision and turned_to in (None, provision.jurisdiction.key):
        return provision
    first = project.selection.within(turned_to or default.key).first()
    return get_object_or_404(covered, pk=first and first.pk)


def _change(request: HttpRequest, project: Project, user: User, left: Provision, right: Provision) -> None:
    """For programs that post to this page. The page itself sends its changes through the outbox."""
    if (withdrawn := request.POST.get("withdraw", "")).isdecimal():
        links.withdraw(links.live_links(project).filter(annotator=user, pk=withdrawn))
    elif none_for := request.POST.get("none"):
        provision, other = (left, right) if none_for == "left" else (right, left)
        links.add_link(project, user, provision, other.jurisdiction)
    elif "link" in request.POST:
        links.add_link(project, user, left, right)
    else:
        raise InvalidInput(gettext("Nothing was saved: the request named no change."))


def _pair(project: Project, user: User, left: Provision, right: Provision) -> dict[str, Any]:
    """What the page's script needs to draw the links of the two provisions, and to change them."""
    touching = Q(provision__in=[left, right]) | Q(counterpart__in=[left, right])
    made = links.live_links(project).filter(touching, annotator=user).order_by("pk")
    return {
        "url": reverse("project-endpoint", args=[project.pk]) + "links/state/",
        "left": _end(left),
        "right": _end(right),
        "links": [
            {
                "provision": link.provision_id,
                "counterpart": link.counterpart_id,
                "other": link.other.key,
                "ends": [_end(end) for end in (link.provision, link.counterpart) if end],
            }
            for link in made.select_related("other", "provision__jurisdiction", "counterpart__jurisdiction")
        ],
    }


def _end(provision: Provision) -> dict[str, Any]:
    title = Truncator(provision.title).chars(50)
    return {
        "provision": provision.pk,
        "title": title,
        "jurisdiction": provision.jurisdiction.key,
        "name": str(provision.jurisdiction),
    }


def _side(
    request: HttpRequest, project: Project, user: User, name: str, provision: Provision, opposite: Provision
) -> dict[str, Any]:
    within: Selection = project.selection.within(provision.jurisdiction.key)
    listed, words = within.provisions().order_by("position").outline(), request.GET.get(f"{name}-words", "").split()
    for word in words[:10]:
        listed = listed.filter(Q(heading__icontains=word) | Q(text__icontains=word) | Q(number=word))
    if not words:
        before = within.provisions().filter(position__lte=provision.position).order_by("-position")
        listed = listed.filter(
            position__gte=min(before.values_list("position", flat=True)[: LISTED_EACH_WAY + 1], default=0)
        )
    shown = list(listed[: 2 * LISTED_EACH_WAY])
    neighbours = (within.before(provision), within.first(after=provision))
    if words:
        earlier = [node for node in shown if node.position < provision.position]
        later = [node for node in shown if node.position > provision.position]
        neighbours = (earlier[-1] if earlier else None, later[0] if later else None)
    here, there = provision.jurisdiction_id, opposite.jurisdiction_id
    between = Q(provision__jurisdiction=here, other=there) | Q(provision__jurisdiction=there, other=here)
    made = links.live_links(project).filter(between, annotator=user)
    return {
        "name": name,
        "provision": provision,
        "words": " ".join(words),
        "listed": shown,
        "steps": [
            step
            for step in zip(neighbours, ("← " + gettext("Previous"), gettext("Next") + " →"), SIDES[name], strict=True)
            if step[0]
        ],
        "done": {end for ends in made.values_list("provision", "counterpart") for end in ends},
    }


@page(Access.EVERY_ROLE)
def my_links(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    project = project_or_404(user, pk)
    mine = links_visible(project, user).filter(annotator=user).order_by("-pk")
    shown = page_of(request, mine.select_related("provision__jurisdiction", "counterpart", "other"))
    return render(request, "annotation/my_links.html", {"project": project, "page": shown})

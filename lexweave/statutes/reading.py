"""The reading pane, which the library and the tagging screen share."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.formats.days import read_day
from lexweave.pages.paging import page_of
from lexweave.statutes.as_of import Fetched, LawOnDay
from lexweave.statutes.laws_meant import LawsMeant
from lexweave.statutes.models import Provision
from lexweave.statutes.referring import linked
from lexweave.statutes.selection import Selection
from lexweave.statutes.source_files import source_page_of

PROVISIONS_PER_PAGE = 40
# Higher apps add theirs. Each gives safe HTML to stand under a provision in the library, or nothing.
PANELS: list[Callable[[HttpRequest, Provision], str]] = []


def provision_or_404(pk: int) -> Provision:
    provisions = Provision.objects.published().captioned().select_related("jurisdiction", "code", "edition")
    return get_object_or_404(provisions, pk=pk)


def wants_pane_only(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == "pane"


def provision_on(day: date | None, pk: int) -> Provision:
    """As it was on that day, if one is given."""
    provision = provision_or_404(pk)
    if day:
        law = LawOnDay(day)
        if pk not in law.tree(provision.jurisdiction_id).indexes:
            raise NotFound(gettext("No loaded edition has this provision on {day}.").format(day=day.isoformat()))
        law.reword([provision])
    return provision


def day_asked(parameters: Mapping[str, Any]) -> date | None:
    return read_day(written) if (written := parameters.get("as_of", "").strip()) else None


def surroundings(provision: Provision, within: Selection) -> dict[str, Any]:
    if law := provision.past:
        tree = law.tree(provision.jurisdiction_id)
        above = tree.ancestors(provision.pk)
        previous, following = tree.beside(provision.pk, -1), tree.beside(provision.pk, 1)
        wanted = [pk for pk in (*above, previous, following) if pk]
        near: dict[int | None, Provision] = {
            node.pk: node for node in law.fetch(wanted, Provision.objects.defer("text"))
        }
        ancestors = [near[pk] for pk in above]
        return {
            "provision": provision,
            "ancestors": ancestors,
            "previous": near.get(previous),
            "next": near.get(following),
        }
    return {
        "provision": provision,
        "ancestors": provision.ancestors(),
        "previous": within.before(provision),
        "next": within.first(after=provision),
    }


def pane_context(
    request: HttpRequest, provision: Provision, within: Selection, laws: LawsMeant | None = None
) -> dict[str, Any]:
    """A request that draws many panes gives them the same `laws`, which are slow to list."""
    below: Any = provision.subtree().filter(position__gt=provision.position).captioned()
    if law := provision.past:
        below = Fetched(
            law, law.tree(provision.jurisdiction_id).descendants(provision.pk), Provision.objects.captioned()
        )
    page = page_of(request, below, PROVISIONS_PER_PAGE) if provision.has_children else None
    return {
        **surroundings(provision, within),
        "page": page,
        "texts": linked([provision, *(page or [])], laws),
        "source_page": source_page_of(provision),
    }

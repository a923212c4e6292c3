"""A search, with its filters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from lexweave.accounts.models import User
from lexweave.pages.texts import Text
from lexweave.statutes.as_of import LawOnDay, day_in_force
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search.engines import SearchScope, engine
from lexweave.statutes.search.query import Query, parse_query
from lexweave.statutes.search.snippets import Piece, highlighted, snippet

# Ranking takes time for each match, and nobody reads further.
MAX_RANKED = 5000


class Filter(NamedTuple):
    """A higher app's way to narrow a search. Both functions give only what that user may know."""

    label: Text
    # Groups of primary keys with their names, as a `<select>` shows them.
    choices: Callable[[User], Sequence[tuple[str, Sequence[tuple[int, str]]]]]
    # The primary keys of the provisions that pass.
    provisions: Callable[[User, int], QuerySet[Any, Any]]


# By the name of their parameter.
FILTERS: dict[str, Filter] = {}


class Hit(NamedTuple):
    provision: Provision
    heading: list[Piece]
    snippet: list[Piece]


@dataclass
class Results:
    """A sequence of hits, the best first, that reads only the slice asked for."""

    query: Query
    ids: list[int]
    is_complete: bool
    # None for the latest law.
    day: date | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> list[Hit]:
        found = Provision.objects.captioned().select_related("jurisdiction", "code", "edition").in_bulk(self.ids[part])
        if self.day:
            LawOnDay(self.day).reword(found.values())
        return [
            Hit(provision, highlighted(provision.heading, self.query), snippet(provision.text, self.query))
            for provision in (found[pk] for pk in self.ids[part] if pk in found)
        ]


def search(
    q: str,
    jurisdictions: Sequence[Jurisdiction] = (),
    within: Provision | None = None,
    among: Sequence[QuerySet[Any, Any]] = (),
    as_of: date | None = None,
) -> Results:
    query, places = parse_query(q), [jurisdiction.pk for jurisdiction in jurisdictions]
    day = day_in_force(as_of, jurisdictions)
    if within:
        if places and within.jurisdiction_id not in places:
            return Results(query, [], True, day)
        places, among = [within.jurisdiction_id], [*among, _subtree(within, day).values("pk")]
    scope = SearchScope(places, among, day)
    scores = engine().matches(query, scope, MAX_RANKED + 1)
    ranked, is_complete = sorted(scores, key=lambda pk: (-scores[pk], pk)), len(scores) <= MAX_RANKED
    if not is_complete:
        # The first matches are merely the first imported, so those with the words in their heading are sought too.
        headed = engine().matches(query, scope, MAX_RANKED, in_headings=True)
        ranked = list(dict.fromkeys([*sorted(headed, key=lambda pk: (-headed[pk], pk)), *ranked]))
    return Results(query, ranked[:MAX_RANKED], is_complete, day)


def _subtree(top: Provision, day: date | None) -> QuerySet[Provision]:
    """That of another day is today's, but for the few provisions that have moved into it or out of it since."""
    if day is None:
        return top.subtree()
    tree = LawOnDay(day).tree(top.jurisdiction_id)
    then, now = {top.pk, *tree.descendants(top.pk)}, set(top.subtree().values_list("pk", flat=True))
    latest = Q(jurisdiction=top.jurisdiction_id, position__range=(top.position, top.last))
    return Provision.objects.filter(latest | Q(pk__in=then - now)).exclude(pk__in=(now - then) & tree.indexes.keys())


def filtered(user: User, chosen: dict[str, Any]) -> list[QuerySet[Any, Any]]:
    """`chosen` has a value, or none, for each of `FILTERS`."""
    return [own.provisions(user, chosen[name]) for name, own in FILTERS.items() if chosen.get(name)]

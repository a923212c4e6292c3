"""A search, with its filters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from lexweave.accounts.models import User
from lexweave.pages.texts import Text
from lexweave.statutes.as_of import LawOnDay, day_in_force
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search import checking
from lexweave.statutes.search.engines import SearchScope, engine
from lexweave.statutes.search.parsing import parse_query
from lexweave.statutes.search.query import Query, phrases_in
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

    @property
    def is_cut_by_reading(self) -> bool:
        """Whether it is incomplete because there was too much to read, and not because too many match."""
        return not self.is_complete and len(self.ids) < MAX_RANKED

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
    q: str | Query,
    jurisdictions: Sequence[Jurisdiction] = (),
    within: Provision | None = None,
    among: Sequence[QuerySet[Any, Any]] = (),
    as_of: date | None = None,
) -> Results:
    query = parse_query(q) if isinstance(q, str) else q
    jurisdiction_ids = [jurisdiction.pk for jurisdiction in jurisdictions]
    day = day_in_force(as_of, jurisdictions)
    if within:
        if jurisdiction_ids and within.jurisdiction_id not in jurisdiction_ids:
            return Results(query, [], True, day)
        jurisdiction_ids, among = [within.jurisdiction_id], [*among, _subtree(within, day).values("pk")]
    scope = SearchScope(jurisdiction_ids, among, day)
    if not query.is_plain:
        candidates = engine().matches(query, scope, checking.MAX_CANDIDATES + 1, is_loose=True)
        return Results(query, *checking.check(query, _best_first(candidates), day, MAX_RANKED), day)
    scores = engine().matches(query, scope, MAX_RANKED + 1)
    is_complete = len(scores) <= MAX_RANKED
    if is_complete:
        scores, is_complete = _with_overlong(query, scope, scores)
    ranked = _best_first(scores)
    if not is_complete:
        # The first matches are merely the first imported, so those with the words in their heading are sought too.
        headed = engine().matches(query, scope, MAX_RANKED, in_headings=True)
        ranked = list(dict.fromkeys([*_best_first(headed), *ranked]))
    return Results(query, ranked[:MAX_RANKED], is_complete, day)


def _best_first(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda pk: (-scores[pk], pk))


def _with_overlong(query: Query, scope: SearchScope, scores: dict[int, float]) -> tuple[dict[int, float], bool]:
    """PostgreSQL loses the phrases late in a very long text, so such texts are read. Also whether that is all."""
    mark = engine().overlong_mark
    if not mark or all(len(phrase) == 1 for phrase in phrases_in(query)):
        return scores, True
    marked = Query([*query.wanted, [(mark,)]], query.unwanted)
    overlong = engine().matches(marked, scope, checking.MAX_CANDIDATES + 1, is_loose=True)
    checked = checking.check(query, _best_first(overlong), scope.day, MAX_RANKED)
    certain = {pk: score for pk, score in scores.items() if pk not in overlong}
    scores = certain | {pk: scores.get(pk, 0) for pk in checked.matching}
    return scores, checked.is_complete and len(scores) <= MAX_RANKED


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
    return [search_filter.provisions(user, chosen[name]) for name, search_filter in FILTERS.items() if chosen.get(name)]

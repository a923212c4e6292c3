"""The shape of a jurisdiction's tree on a day, rebuilt from the periods of its provisions."""

from collections import defaultdict
from datetime import date, datetime
from functools import lru_cache

from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Edition, Period, Provision

# Each takes about 4 MB for 20,000 provisions.
TREES_KEPT = 8


class DayTree:
    """Primary keys only. It holds what was in force or had been repealed, and not what was still to come."""

    def __init__(self, jurisdiction_pk: int, begun: frozenset[int]) -> None:
        places: dict[int, tuple[int | None, int]] = {}
        upcoming: dict[int, tuple[int | None, int]] = {}
        periods = Period.objects.filter(begun_by__code__jurisdiction=jurisdiction_pk).order_by("pk")
        for pk, begun_by, parent, rank in periods.values_list("provision", "begun_by", "parent_pk", "rank").iterator():
            if begun_by in begun:
                places[pk] = parent, rank
            else:
                upcoming.setdefault(pk, (parent, rank))
        # Where sections have dates of their own, the heading above them may have a later one.
        for parent, _ in list(places.values()):
            while parent and parent not in places and parent in upcoming:
                places[parent] = upcoming[parent]
                parent = places[parent][0]
        self.parents = {pk: parent for pk, (parent, _) in places.items()}
        children = defaultdict[int | None, list[int]](list)
        for pk in sorted(places, key=lambda pk: places[pk][1]):
            children[self.parents[pk]].append(pk)
        _sort_by_code(children[None], jurisdiction_pk)
        self.children = dict(children)
        self.order: list[int] = []
        # Each node's index in `order`, and the number of its descendants.
        self.indexes: dict[int, int] = {}
        self.below: dict[int, int] = {}
        self._visit(None)

    def ancestors(self, pk: int) -> list[int]:
        """From the top down."""
        parent = self.parents[pk] if pk in self.indexes else None
        return [*self.ancestors(parent), parent] if parent else []

    def descendants(self, pk: int) -> list[int]:
        first = self.indexes.get(pk, 0) + 1
        return self.order[first : first + self.below.get(pk, 0)]

    def beside(self, pk: int, step: int) -> int | None:
        """The previous node in document order for -1, and the next for 1."""
        index = self.indexes[pk] + step if pk in self.indexes else -1
        return self.order[index] if 0 <= index < len(self.order) else None

    def _visit(self, parent: int | None) -> None:
        for pk in self.children.get(parent, ()):
            self.indexes[pk] = len(self.order)
            self.order.append(pk)
            if pk in self.children:
                self._visit(pk)
                self.below[pk] = len(self.order) - self.indexes[pk] - 1


def tree_on(jurisdiction_pk: int, day: date) -> DayTree:
    """All days between two editions share one, so reading on costs a single small query."""
    editions = Edition.objects.filter(code__jurisdiction=jurisdiction_pk).order_by("pk")
    state = tuple(editions.values_list("pk", "starts", "imported_at", "code__jurisdiction__revision"))
    return _tree(jurisdiction_pk, state, frozenset(pk for pk, starts, _, _ in state if starts <= day))


@lru_cache(TREES_KEPT)
def _tree(jurisdiction_pk: int, _state: tuple[tuple[int, date, datetime, int], ...], begun: frozenset[int]) -> DayTree:
    """`_state` tells this law from what it was before an import, and from any that a restore has replaced."""
    return DayTree(jurisdiction_pk, begun)


def _sort_by_code(tops: list[int], jurisdiction_pk: int) -> None:
    """Ranks count within a code. The codes stand in the order that they have today."""
    present = Provision.objects.filter(jurisdiction=jurisdiction_pk, depth=0).order_by("position")
    codes = dict(present.values_list("pk", "code"))
    order = {code: index for index, code in enumerate(dict.fromkeys(codes.values()))}
    if len(order) > 1:
        for chunk in chunks(set(tops) - codes.keys()):
            codes.update(Provision.objects.filter(pk__in=chunk).values_list("pk", "code"))
        tops.sort(key=lambda pk: order.get(codes[pk], len(order)))

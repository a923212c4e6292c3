"""Where the rows of an import go among the provisions that a jurisdiction has already."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.codes.files import natural_order
from lexweave.formats.provisions import MAX_DEPTH, ProvisionRow

TOP = ""


class Place(NamedTuple):
    position: int
    last: int
    depth: int
    below: int


class Numbering(NamedTuple):
    code: str
    level: str
    number: str


def lay_out(
    stored_parents: Mapping[str, str], rows: Sequence[ProvisionRow], numbering_of: Callable[[str], Numbering]
) -> list[str]:
    """Every stored or imported id in document order, which `stored_parents` is in too."""
    parents = {**stored_parents, **{row.id: row.parent for row in rows}}
    stored, imported = defaultdict(list), defaultdict(list)
    for key, parent in stored_parents.items():
        if parents[key] == parent:
            stored[parent].append(key)
    for row in rows:
        if row.parent != TOP and row.parent not in parents:
            raise InvalidInput(
                gettext("{where}: the parent {parent!r} is neither in the import nor loaded.").format(
                    where=row.where, parent=row.parent
                )
            )
        imported[row.parent].append(row.id)
    where = {row.id: row.where for row in rows}
    order: dict[str, None] = {}

    def sortable(key: str) -> Numbering:
        """A book with no number, or with a Roman one, goes by its first section's."""
        if (numbering := numbering_of(key)).number[:1].isdigit():
            return numbering
        for _ in range(MAX_DEPTH):
            if children := stored.get(key) or imported.get(key):
                key = children[0]
        return numbering_of(key)

    def visit(parent: str, depth: int, origin: str) -> None:
        for key in merge_siblings(stored[parent], imported[parent], sortable):
            if depth == MAX_DEPTH:
                raise InvalidInput(
                    gettext("{key}: the tree is more than {max_depth} levels deep.").format(
                        key=where.get(key, origin), max_depth=MAX_DEPTH
                    )
                )
            order[key] = None
            if key in stored or key in imported:
                visit(key, depth + 1, where.get(key, origin))

    visit(TOP, 0, "")
    if unreached := next((row for row in rows if row.id not in order), None):
        raise InvalidInput(
            gettext("{where}: the parents of {id!r} go round in a cycle.").format(
                where=unreached.where, id=unreached.id
            )
        )
    return list(order)


def merge_siblings(
    stored: Sequence[str], imported: Sequence[str], numbering_of: Callable[[str], Numbering]
) -> list[str]:
    """Keep the import's order for what it holds, and leave every other sibling where it stood."""
    if not (stored and imported):
        return [*stored, *imported]
    known, mentioned = set(stored), set(imported)
    # Each known id leads a run of the new ids that follow it; new ids at the very start join the first run.
    leading: list[str] = []
    runs: list[list[str]] = []
    for key in imported:
        if key in known:
            runs.append([key])
        else:
            (runs[-1] if runs else leading).append(key)
    if not runs:
        return _by_number(stored, leading, {key: numbering_of(key) for key in (*stored, *leading)})
    runs[0][:0] = leading
    upcoming = iter(runs)
    return [merged for key in stored for merged in (next(upcoming) if key in mentioned else [key])]


def _by_number(stored: Sequence[str], new: Sequence[str], numberings: Mapping[str, Numbering]) -> list[str]:
    """Titles that arrive one at a time take the order of their numbers. Where those say nothing, the new go last."""
    of_code = [index for index, key in enumerate(stored) if numberings[key].code == numberings[new[0]].code]
    start, end = (of_code[0], of_code[-1] + 1) if of_code else (len(stored), len(stored))
    siblings = stored[start:end]
    orders = {key: natural_order(numberings[key].number) for key in (*siblings, *new)}
    is_one_series = len({(numberings[key].code, numberings[key].level) for key in orders}) == 1
    is_numbered = all(numberings[key].number[:1].isdigit() for key in orders)
    is_rising = all(orders[one] <= orders[other] for keys in (siblings, new) for one, other in pairwise(keys))
    if is_one_series and is_numbered and is_rising:
        return [*stored[:start], *heapq.merge(siblings, new, key=orders.__getitem__), *stored[end:]]
    return [*stored[:end], *new, *stored[end:]]

"""What has changed, since a run read them, in its provisions and in the parts of the codes that it covers."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from lexweave.alignment.models import Membership, Run
from lexweave.statutes.changes import Fate, changes_since
from lexweave.statutes.models import Provision

# What was found for such a provision says nothing of it as it is now.
INVALIDATING = (Fate.REPEALED, Fate.REWRITTEN)
OF_UNITS = (Fate.REPEALED, Fate.REWRITTEN, Fate.RENUMBERED)


@dataclass(frozen=True)
class Changes:
    # Of the run's units, by primary key.
    fates: dict[int, Fate]
    # The provisions that it would take in if it ran now.
    new: list[int]

    def __bool__(self) -> bool:
        return bool(self.fates or self.new)

    def listed(self) -> list[tuple[int, Fate]]:
        return [*self.fates.items(), *((pk, Fate.NEW) for pk in self.new)]

    def counts(self) -> dict[Fate, int]:
        counts = Counter(self.fates.values())
        return {**{fate: counts[fate] for fate in OF_UNITS}, Fate.NEW: len(self.new)}


class _Node(NamedTuple):
    pk: int
    parent: int | None
    level: str
    position: int
    last: int
    repealed: bool
    has_text: bool


def changes_to(run: Run) -> Changes:
    jurisdictions = list(run.units.values_list("jurisdiction", flat=True).distinct())
    changes = Changes({}, [])
    for jurisdiction in sorted(jurisdictions):
        provisions = Provision.objects.filter(jurisdiction=jurisdiction)
        if changed := changes_since(run.law_as_of, provisions):
            fates = {pk: change.fate for pk, change in changed.items()}
            rows = provisions.annotate(has_text=~Q(text="")).order_by("position").values_list(*_Node._fields)
            nodes = {row[0]: _Node(*row) for row in rows}
            units = [nodes[pk] for pk in run.units.filter(jurisdiction=jurisdiction).values_list("pk", flat=True)]
            changes.fates.update(_fates_of(units, nodes, fates))
            changes.new.extend(_new_among(units, nodes, fates))
    return changes


def invalidated(pks: Sequence[int], moment: datetime) -> set[int]:
    """Those of a few provisions that were repealed or rewritten since."""
    changes = changes_since(moment, Provision.objects.filter(pk__in=pks))
    return {pk for pk, changed in changes.items() if changed.fate in INVALIDATING}


def fates_by_cluster(run: Run, changes: Changes) -> dict[int, dict[str, Counter[Fate]]]:
    """By cluster, then by jurisdiction."""
    counts: dict[int, dict[str, Counter[Fate]]] = defaultdict(lambda: defaultdict(Counter))
    if changes.fates:
        members = Membership.objects.filter(cluster__run=run)
        for cluster, pk, jurisdiction in members.values_list("cluster", "provision", "provision__jurisdiction__key"):
            if pk in changes.fates:
                counts[cluster][jurisdiction][changes.fates[pk]] += 1
    return counts


def in_all(by_jurisdiction: Mapping[str, Counter[Fate]]) -> Counter[Fate]:
    return sum(by_jurisdiction.values(), Counter())


def _fates_of(units: Iterable[_Node], nodes: Mapping[int, _Node], fates: Mapping[int, Fate]) -> dict[int, Fate]:
    """A title or chapter was read as what lies under it, so it is rewritten when that is."""
    reworded = sorted(nodes[pk].position for pk, fate in fates.items() if fate != Fate.RENUMBERED)
    found: dict[int, Fate] = {}
    for unit in sorted(units, key=lambda unit: unit.position):
        fate = fates.get(unit.pk)
        if fate not in INVALIDATING and bisect_right(reworded, unit.last) > bisect_right(reworded, unit.position):
            fate = Fate.REWRITTEN
        if fate and fate != Fate.NEW:
            found[unit.pk] = fate
    return found


def _new_among(units: list[_Node], nodes: Mapping[int, _Node], fates: Mapping[int, Fate]) -> list[int]:
    """A run is only a list of provisions. A new one belongs to it if all the earlier ones of its kind around it do."""
    levels = {unit.level for unit in units}
    is_by_text = all(unit.has_text or unit.pk in fates for unit in units) and any(unit.has_text for unit in units)
    chosen = {unit.pk for unit in units}
    alike = [node for node in nodes.values() if (node.has_text if is_by_text else node.level in levels)]
    # For each division, and for None as the whole jurisdiction: whether the run has all that was under it.
    is_covered: dict[int | None, bool] = {}
    for node in alike:
        # One that was rewritten may have had no text to read.
        if node.pk in chosen or not (node.repealed or fates.get(node.pk) in (Fate.NEW, Fate.REWRITTEN)):
            for above in _above(node, nodes):
                is_covered[above] = is_covered.get(above, True) and node.pk in chosen
    return [
        node.pk
        for node in alike
        if fates.get(node.pk) == Fate.NEW
        and node.pk not in chosen
        and next((is_covered[above] for above in _above(node, nodes) if above in is_covered), False)
    ]


def _above(node: _Node, nodes: Mapping[int, _Node]) -> Iterable[int | None]:
    while node.parent is not None:
        node = nodes[node.parent]
        yield node.pk
    yield None

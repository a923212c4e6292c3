"""Some part of the law: whole jurisdictions and subtrees."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple, Self

from django.db.models import Q
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet

# SQLite refuses a condition of a thousand alternatives.
MAX_PARTS = 400
END = 2**63 - 1


class Part(NamedTuple):
    jurisdiction: Jurisdiction
    root: Provision | None = None
    # The first and last position, if only a stretch of the subtree or jurisdiction is meant.
    stretch: tuple[int, int] | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.stretch or ((self.root.position, self.root.last) if self.root else (0, END))

    def covers(self, jurisdiction_id: int, first: int, last: int) -> bool:
        return jurisdiction_id == self.jurisdiction.pk and self.span[0] <= first and last <= self.span[1]


class Selection:
    """Parts are in document order, and none lies inside another."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts: list[Part] = []
        for part in sorted(parts, key=lambda part: (part.jurisdiction.key, part.span[0], -part.span[1])):
            if not (self.parts and self.parts[-1].covers(part.jurisdiction.pk, *part.span)):
                self.parts.append(part)

    @classmethod
    def of(cls, jurisdictions: Iterable[Jurisdiction], subtrees: Iterable[Provision]) -> Self:
        selection = cls([*map(Part, jurisdictions), *(Part(root.jurisdiction, root) for root in subtrees)])
        if not selection.parts:
            raise InvalidInput(gettext("Choose at least one jurisdiction, or part of one."))
        if len(selection.parts) > MAX_PARTS:
            raise InvalidInput(
                gettext("Choose at most {max_parts} parts; a title or a jurisdiction counts as one.").format(
                    max_parts=MAX_PARTS
                )
            )
        return selection

    def __contains__(self, provision: Provision) -> bool:
        return any(
            part.covers(provision.jurisdiction_id, provision.position, provision.position) for part in self.parts
        )

    def holds(self, other: Part) -> bool:
        return any(part.covers(other.jurisdiction.pk, *other.span) for part in self.parts)

    def within(self, jurisdiction: str | None) -> "Selection":
        return Selection(part for part in self.parts if jurisdiction in (None, part.jurisdiction.key))

    def roots(self) -> ProvisionQuerySet:
        """The tops of its trees."""
        whole = [part.jurisdiction for part in self.parts if part.root is None]
        subtrees = [part.root.pk for part in self.parts if part.root]
        return Provision.objects.filter(Q(jurisdiction__in=whole, depth=0) | Q(pk__in=subtrees)).in_order().outline()

    @property
    def jurisdictions(self) -> list[Jurisdiction]:
        return list(dict.fromkeys(part.jurisdiction for part in self.parts))

    def provisions(self) -> ProvisionQuerySet:
        ranges = (Q(jurisdiction=part.jurisdiction, position__range=part.span) for part in self.parts)
        return Provision.objects.filter(reduce(or_, ranges, Q(pk__in=[])))

    def first(self, condition: Q | None = None, after: Provision | None = None) -> Provision | None:
        """The first provision that meets the condition, in document order."""
        start = (after.jurisdiction.key, after.position) if after else ("", -1)
        for part in self.parts:
            first, last = part.span
            if (part.jurisdiction.key, last) > start:
                first = max(first, start[1] + 1) if part.jurisdiction.key == start[0] else first
                if found := _between(part, first, last).filter(condition or Q()).order_by("position").first():
                    return found
        return None

    def before(self, provision: Provision) -> Provision | None:
        end = (provision.jurisdiction.key, provision.position)
        for part in reversed(self.parts):
            first, last = part.span
            if (part.jurisdiction.key, first) < end:
                last = min(last, end[1] - 1) if part.jurisdiction.key == end[0] else last
                # Positions have gaps, so a part may have room before its first provision.
                if found := _between(part, first, last).order_by("-position").first():
                    return found
        return None


def _between(part: Part, first: int, last: int) -> ProvisionQuerySet:
    return Provision.objects.filter(jurisdiction=part.jurisdiction, position__range=(first, last)).defer("text")

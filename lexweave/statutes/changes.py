"""What has happened to the law since a result was worked out from it."""

from collections import defaultdict
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef
from django.utils.translation import gettext

from lexweave.statutes.models import Amendment, Change, EarlierWording, Edition, ProvisionQuerySet


class Fate(StrEnum):
    REPEALED = "repealed"
    # Its heading or text, and perhaps its number too.
    REWRITTEN = "rewritten"
    RENUMBERED = "renumbered"
    NEW = "new"

    @property
    def label(self) -> str:
        return {
            Fate.REPEALED: gettext("repealed since"),
            Fate.REWRITTEN: gettext("rewritten since"),
            Fate.RENUMBERED: gettext("renumbered since"),
            Fate.NEW: gettext("new since"),
        }[self]


class Changed(NamedTuple):
    fate: Fate
    # The number that the provision had at the time.
    former_number: str


def law_as_of() -> datetime:
    """Take this before reading the law. The clock would not do, as an import is dated before it can be seen."""
    latest: datetime | None = Edition.objects.aggregate(latest=Max("imported_at"))["latest"]
    return latest or datetime.fromtimestamp(0, UTC)


def changes_since(moment: datetime, provisions: ProvisionQuerySet) -> dict[int, Changed]:
    """What later imports did to these provisions, by primary key. Those that they left alone are left out."""
    editions = Edition.objects.filter(imported_at__gt=moment)
    if not editions.exists():
        return {}
    amendments = Amendment.objects.filter(edition__in=editions, provision__in=provisions).order_by("pk")
    steps: dict[int, list[str]] = defaultdict(list)
    numbers: dict[int, str] = {}
    for pk, change, number in amendments.values_list("provision", "change", "before__number"):
        steps[pk].append(change)
        if number is not None:
            numbers.setdefault(pk, number)
    # The first import of a code or of a title records no amendments.
    known_before = EarlierWording.objects.filter(provision=OuterRef("pk"), since__imported_at__lte=moment)
    for pk, is_repealed in provisions.filter(~Exists(known_before), since__in=editions).values_list("pk", "repealed"):
        if pk in steps or not is_repealed:
            steps[pk].insert(0, Change.ADDED)
    numbers = dict(amendments.values_list("provision", "provision__number")) | numbers
    return {pk: Changed(fate, numbers.get(pk, "")) for pk, changes in steps.items() if (fate := _fate(changes))}


def _fate(changes: list[str]) -> Fate | None:
    if changes[0] == Change.ADDED:
        return None if changes[-1] == Change.REPEALED else Fate.NEW
    if changes[-1] == Change.REPEALED:
        return Fate.REPEALED
    if Change.CHANGED in changes:
        return Fate.REWRITTEN
    return Fate.RENUMBERED if Change.RENUMBERED in changes else None

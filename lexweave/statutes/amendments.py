"""What an edition added, changed and repealed, against the law of the day before it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from lexweave.ml.text.redline import Edit, redline
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Change, Edition, Jurisdiction, Period, Provision, Wording


class Shown(NamedTuple):
    change: str
    provision: Provision
    before: Wording | None
    # As that edition worded it.
    after: Wording
    former_key: str
    edits: list[Edit]


def editions_of(jurisdiction: Jurisdiction) -> QuerySet[Edition]:
    """The latest import first, each with the number of its amendments."""

    def count(periods: QuerySet[Period], edition: str) -> Coalesce:
        of_edition = periods.filter(**{edition: OuterRef("pk")}).values(edition)
        return Coalesce(Subquery(of_edition.annotate(count=Count("*")).values("count")), 0)

    changes = count(Period.objects.exclude(change=""), "begun_by")
    repeals = count(Period.objects.filter(ends_in_repeal=True), "ended_by")
    imported = Edition.objects.imported().filter(code__jurisdiction=jurisdiction).select_related("code")
    return imported.annotate(amended=changes + repeals).order_by("-pk")


def amendments_of(edition: Edition, change: str = "") -> QuerySet[Period]:
    """The periods that it began with an amendment, and those that it ended by a repeal."""
    pk = edition.restates_id or edition.pk
    repealed = Q(ended_by=pk, ends_in_repeal=True)
    periods = Period.objects.filter(repealed | Q(begun_by=pk) & ~Q(change=""))
    periods = periods.annotate(kind=Case(When(repealed, then=Value(Change.REPEALED)), default=F("change")))
    periods = periods.filter(kind=change) if change else periods
    return periods.select_related("provision__jurisdiction", "wording").order_by("provision__position")


def counts_of(edition: Edition) -> dict[str, int]:
    counts = Counter(amendments_of(edition).order_by().values_list("kind", flat=True))  # type: ignore[misc]
    return {change: counts[change] for change in Change.values}


def with_redlines(amendments: Iterable[Period]) -> list[Shown]:
    """For periods from `amendments_of`."""
    amendments = list(amendments)
    preceding: dict[int, Period] = {}
    for chunk in chunks({period.provision_id for period in amendments}):
        periods = Period.objects.filter(provision__in=chunk).select_related("wording").order_by("provision", "pk")
        preceding |= {two.pk: one for one, two in pairwise(periods) if one.provision_id == two.provision_id}
    shown = []
    for period in amendments:
        change, provision = period.kind, period.provision  # type: ignore[attr-defined]
        previous = None if change == Change.REPEALED else preceding.get(period.pk)
        before = (previous.wording or provision) if previous else None
        after = period.wording or provision
        former_key = previous.key if previous and previous.key != period.key else ""
        edits = difference(before, after) if before and change == Change.CHANGED else []
        shown.append(Shown(change, provision, before, after, former_key, edits))
    return shown


def difference(before: Wording, after: Wording) -> list[Edit]:
    if before.heading == after.heading:
        return redline(before.text, after.text)
    return redline(f"{before.heading}\n{before.text}", f"{after.heading}\n{after.text}")

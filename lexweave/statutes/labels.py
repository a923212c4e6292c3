"""From a case's statute label, such as `刑法:133-1`, to the words that the provision had at the time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from lexweave.ml.text.spacing import visible
from lexweave.statutes.as_of import day_in_force
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Change, Code, Dating, EarlierWording, Edition, Period, Provision


@dataclass(frozen=True)
class Cited:
    provision: Provision
    wording: Provision | EarlierWording
    # From which that wording was law.
    edition: Edition
    # Editions differ under this number, and the case's date does not decide between them.
    editions_differ: bool
    # The first loaded edition that lacks it, if it has been repealed.
    repealed_in: Edition | None
    # False if it was no law under this number at the case's time or, where none is given, is none now.
    was_in_force: bool

    @property
    def url(self) -> str:
        earlier = f"?wording={self.wording.pk}" if isinstance(self.wording, EarlierWording) else ""
        return self.provision.get_absolute_url() + earlier


def resolve_labels(labels: Iterable[str], year: int | None = None, day: date | None = None) -> dict[str, Cited]:
    """Labels whose code is not loaded are left out. A code without a name answers to its jurisdiction's key."""
    numbers = defaultdict(set)
    for label in labels:
        code, _, number = label.partition(":")
        if code and number:
            numbers[code].add(number)
    candidates: dict[str, list[Period]] = defaultdict(list)
    for names in chunks(numbers):
        codes = Code.objects.filter(Q(name__in=names) | Q(name="", jurisdiction__key__in=names))
        for loaded in codes.select_related("jurisdiction"):
            name = loaded.name or loaded.jurisdiction.key
            for period in _periods_numbered(loaded, numbers[name]):
                candidates[f"{name}:{_wording(period).number}"].append(period)
    time = None
    if day or (not year and (day := day_in_force(None))):
        time = day, day
    elif year and date.min.year <= year <= date.max.year:
        time = date(year, 1, 1), date(year, 12, 31)
    repeals = _repeals(period.provision for periods in candidates.values() for period in periods)
    return {label: _choose(periods, time, repeals) for label, periods in candidates.items()}


def _periods_numbered(code: Code, numbers: Iterable[str]) -> Iterator[Period]:
    periods = Period.objects.select_related("provision", "wording", "begun_by", "ended_by").order_by("pk")
    for chunk in chunks(numbers):
        latest = Provision.objects.filter(code=code, number__in=chunk).values("pk")
        earlier = EarlierWording.objects.filter(provision__code=code, number__in=chunk).values("pk")
        yield from periods.filter(wording__in=earlier)
        yield from (period for period in periods.filter(provision__in=latest) if period.wording is None)


def _wording(period: Period) -> Provision | EarlierWording:
    return period.wording or period.provision


def _repeals(provisions: Iterable[Provision]) -> dict[int, Edition | None]:
    """By provision. One that was restored and repealed again has its latest."""
    repeals = Period.objects.filter(ends_in_repeal=True).select_related("ended_by").order_by("pk")
    repealed = {provision.pk for provision in provisions if provision.repealed}
    return {
        period.provision_id: period.ended_by
        for chunk in chunks(repealed)
        for period in repeals.filter(provision__in=chunk)
    }


def _choose(periods: Sequence[Period], time: tuple[date, date] | None, repeals: dict[int, Edition | None]) -> Cited:
    """`time` is the first and the last day on which the case may lie."""
    # Chapter 3 and article 3 share a number; a court cites the one with text.
    periods = [period for period in periods if _wording(period).text] or periods
    first, last = time or (date.max, date.max)
    begun = [period for period in periods if period.begun_by.starts <= last]
    possible = [period for period in begun if _may_last_until(period, first)]
    chosen = max(
        possible or begun or periods,
        key=lambda period: (period.covers(last), period.ended_by is None, period.begun_by.starts, period.begun_by_id),
    )
    if time and begun and all(period.begun_by.is_dated for period in periods):
        rivals = [period for period in possible if period.covers(first) or period.begun_by.starts > first]
    else:
        rivals = list(periods)
    editions_differ = len({visible(_wording(period).text) for period in rivals}) > 1
    # Before the earliest loaded edition it may well have been law, unless an amendment is known to have added it.
    was_in_force = bool(possible) or not (begun or all(period.change == Change.ADDED for period in periods[:1]))
    provision = chosen.provision
    return Cited(provision, _wording(chosen), chosen.begun_by, editions_differ, repeals.get(provision.pk), was_in_force)


def _may_last_until(period: Period, day: date) -> bool:
    """An edition of which only the year is known may have taken effect on its last day."""
    if (end := period.ended_by) is None:
        return True
    return day.year <= end.starts.year if end.dating == Dating.YEAR else day < end.starts

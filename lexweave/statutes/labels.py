"""From a case's statute label, such as `刑法:133-1`, to the words that the provision had at the time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from lexweave.ml.text.spacing import visible
from lexweave.statutes.as_of import day_in_force
from lexweave.statutes.label_periods import periods_by_citation, periods_by_code, wording_of
from lexweave.statutes.laws import Laws
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Change, Dating, EarlierWording, Edition, Period, Provision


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
    # It became law under this number only after that time.
    came_later: bool = False
    # No loaded edition is as old as the case, so the words may have been others, or no law at all.
    is_before_editions: bool = False

    @property
    def not_in_force(self) -> str:
        """Why it was no law at the case's time, or empty."""
        if self.was_in_force:
            return ""
        if self.came_later:
            return "not yet in force"
        return "repealed" if self.provision.repealed else "renumbered"

    @property
    def is_marked(self) -> bool:
        return self.provision.repealed or not self.was_in_force or self.is_before_editions

    @property
    def url(self) -> str:
        earlier = f"?wording={self.wording.pk}" if isinstance(self.wording, EarlierWording) else ""
        return self.provision.get_absolute_url() + earlier


class Labels:
    """Reads the law of these labels once, for cases of many dates. With `exact`, only `code:number` counts."""

    def __init__(self, labels: Iterable[str], exact: bool = False) -> None:
        wanted, laws = set(labels), Laws()
        # Of the labels whose law is loaded. A list is empty if that law never had the number.
        self.periods = periods_by_code(wanted)
        for label in () if exact else wanted:
            if not self.periods.get(label) and (periods := periods_by_citation(label, laws)) is not None:
                self.periods[label] = periods
        self._repeals = _repeals(period.provision for periods in self.periods.values() for period in periods)
        self._today = day_in_force(None)

    def is_absent(self, label: str) -> bool:
        """Its law is loaded, and had no such provision on any day."""
        return self.periods.get(label) == []

    def cited(self, label: str, year: int | None = None, day: date | None = None) -> Cited | None:
        if not (periods := self.periods.get(label)):
            return None
        time = None
        if day or (not year and (day := self._today)):
            time = day, day
        elif year and date.min.year <= year <= date.max.year:
            time = date(year, 1, 1), date(year, 12, 31)
        return _choose(periods, time, self._repeals)


def resolve_labels(
    labels: Iterable[str], year: int | None = None, day: date | None = None, exact: bool = False
) -> dict[str, Cited]:
    """A label is `code:number` or a citation. Those whose law is not loaded are left out."""
    found = Labels(labels, exact)
    return {label: cited for label in found.periods if (cited := found.cited(label, year, day))}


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
    periods = [period for period in periods if wording_of(period).text] or periods
    first, last = time or (date.max, date.max)
    begun = [period for period in periods if period.begun_by.starts <= last]
    possible = [period for period in begun if _may_last_until(period, first)]
    first_period = min(periods, key=lambda period: period.begun_by.starts)
    is_early = not begun and first_period.begun_by.is_dated
    chosen = max(
        possible or begun or periods,
        key=lambda period: (period.covers(last), period.ended_by is None, period.begun_by.starts, period.begun_by_id),
    )
    if time and begun and all(period.begun_by.is_dated for period in periods):
        rivals = [period for period in possible if period.covers(first) or period.begun_by.starts > first]
    else:
        rivals = list(periods)
    editions_differ = len({visible(wording_of(period).text) for period in rivals}) > 1
    # Before the earliest loaded edition it may well have been law, unless an amendment is known to have added it.
    came_later = not begun and first_period.change == Change.ADDED
    was_in_force = bool(possible) or not (begun or came_later)
    provision = chosen.provision
    repealed_in = repeals.get(provision.pk)
    return Cited(
        provision, wording_of(chosen), chosen.begun_by, editions_differ, repealed_in, was_in_force, came_later, is_early
    )


def _may_last_until(period: Period, day: date) -> bool:
    """An edition of which only the year is known may have taken effect on its last day."""
    if (end := period.ended_by) is None:
        return True
    return day.year <= end.starts.year if end.dating == Dating.YEAR else day < end.starts

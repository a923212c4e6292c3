"""A cell's periods for its page, and what a coder needs of one that an amendment has opened."""

from collections.abc import Sequence
from copy import copy
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from lexweave.ml.text.redline import Edit
from lexweave.statutes.amendments import difference
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.models import Provision
from lexweave.surveys.models import Cause, Cell, Decision, Support
from lexweave.surveys.period_names import period_name
from lexweave.surveys.periods import DAY, Period, answer_before, periods_from, periods_of


class Stretch(NamedTuple):
    """A period of a cell, or a gap between two."""

    name: str
    # The `as_of` that shows it.
    day: date
    # None for a gap.
    step: Decision | None
    is_shown: bool

    @property
    def decision(self) -> Decision | None:
        return self.step and (self.step.original or self.step)


class Redline(NamedTuple):
    # As it is in the opened period.
    provision: Provision
    quote: str
    # Empty if it is unchanged or repealed.
    edits: list[Edit]
    earlier_text: str


class Opening(NamedTuple):
    step: Decision
    name: str
    # The answer that the amendment ended, in the options that the question had then.
    earlier: Decision
    earlier_name: str
    redlines: list[Redline]

    @property
    def decision(self) -> Decision:
        return self.earlier.original or self.earlier


def timeline_of(cell: Cell, shown_day: date | None = None) -> list[Stretch]:
    """The earliest first. Without `shown_day` the last period is the one that is shown."""
    periods = periods_of([cell])[cell.pk]
    stretches = []
    for index, period in enumerate(periods):
        if index and not periods[index - 1].ends_before(period):
            gap = _between(periods[index - 1], period)
            is_shown = shown_day is not None and gap.holds_on(shown_day)
            stretches.append(Stretch(period_name(gap), gap.first_day, None, is_shown))
        is_shown = period.holds_on(shown_day) if shown_day else period is periods[-1]
        day = period.effective or period.until or timezone.localdate()
        stretches.append(Stretch(period_name(period), day, period.step, is_shown))
    return stretches


def opening_of(cell: Cell) -> Opening | None:
    """For a cell as it is `during` a period, such as an entry's. None unless an amendment opened that period."""
    step = cell.latest
    if step is None or cell.decision or step.cause != Cause.AMENDMENT:
        return None
    steps = list(cell.decisions.select_related("original").order_by("pk"))
    periods = periods_from(steps)
    # Of several amendments in a row an earlier one may have been coded since, and that answer is the nearest.
    before = next((period for period in periods if period.until and period.until + DAY == cell.effective), None)
    earlier = before.step if before and not before.is_open else answer_before(step, steps)
    if earlier is None:
        return None
    held = next((period for period in reversed(periods) if period.step == earlier), earlier)
    supports = list((earlier.original or earlier).supports.select_related("provision__edition", "edition"))
    return Opening(step, period_name(cell), earlier, period_name(held), _redlines(supports, _law_in(cell, step)))


def _between(before: Period, after: Period) -> Period:
    first, last = before.last_day + DAY, after.first_day - DAY
    return Period(first, last, before.step, before.until_dating, after.effective_dating)


def _law_in(cell: Cell, step: Decision) -> LawOnDay | None:
    if cell.until is None:
        return None
    return LawOnDay(step.edition.starts, step.edition.pk) if step.edition else LawOnDay(cell.until)


def _redlines(supports: Sequence[Support], law: LawOnDay | None) -> list[Redline]:
    redlines = []
    for support in supports:
        before, after = copy(support.provision), support.provision
        LawOnDay(support.edition.starts, support.edition_id).reword([before])
        if law:
            law.reword([after])
        is_reworded = (before.heading, before.text) != (after.heading, after.text)
        edits = difference(before, after) if is_reworded and not after.repealed else []
        redlines.append(Redline(after, support.quote, edits, before.text))
    return redlines

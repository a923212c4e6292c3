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
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.dates.dated import DatedRow, rows_of
from lexweave.surveys.dates.period_names import period_name
from lexweave.surveys.dates.periods import DAY, Period, answer_before, period_on, periods_from
from lexweave.surveys.models import Cause, Cell, Decision, Support


class Stretch(NamedTuple):
    """A period of a cell, a gap between two, or a time in which its question does not apply."""

    dates: DatedRow
    state: str
    # None for the last two.
    step: Decision | None
    is_shown: bool = False

    @property
    def name(self) -> str:
        return period_name(self.dates)

    @property
    def day(self) -> date:
        """The `as_of` that shows it."""
        until = self.dates.until
        return self.dates.effective or (until - DAY if until else timezone.localdate())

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
    grid = Grid(cell.question.survey, [cell.question], jurisdictions=[cell.jurisdiction], all_periods=True)
    stretches: list[Stretch] = []
    for row in rows_of(grid):
        (entry,) = row.entries
        if stretches and (gap := _between(stretches[-1].dates, row)):
            _extend(stretches, Stretch(gap, "unanswered", None))
        _extend(stretches, Stretch(row, "unanswered" if entry.is_open else entry.state, entry.cell.latest))
    if all(stretch.step is None and stretch.state == "unanswered" for stretch in stretches):
        return []
    if shown_day:
        shown = [stretch for stretch in stretches if _holds(stretch.dates, shown_day)]
    else:
        last_step = grid.entries[0].cell.latest
        shown = [stretch for stretch in stretches if stretch.step == last_step]
    return [stretch._replace(is_shown=bool(shown) and stretch is shown[-1]) for stretch in stretches]


def opening_of(cell: Cell) -> Opening | None:
    """For a cell as it is `during` a period, such as an entry's. None unless an amendment opened that period."""
    if cell.latest is None:
        return None
    return opening_on(list(cell.decisions.select_related("original").order_by("pk")), cell.effective or date.min)


def opening_on(steps: Sequence[Decision], day: date) -> Opening | None:
    """`steps` are a cell's, or one coder's of a cell, the earliest first."""
    periods = periods_from(steps)
    opened = period_on(periods, day)
    if opened is None or not opened.is_open or opened.step.cause != Cause.AMENDMENT:
        return None
    step = opened.step
    # Of several amendments in a row an earlier one may have been coded since, and that answer is the nearest.
    before = next((period for period in periods if period.until and period.until + DAY == opened.effective), None)
    earlier = before.step if before and not before.is_open else answer_before(step, steps)
    if earlier is None:
        return None
    held = next((period for period in reversed(periods) if period.step == earlier), earlier)
    supports = list((earlier.original or earlier).supports.select_related("provision__edition", "edition"))
    return Opening(step, period_name(opened), earlier, period_name(held), _redlines(supports, _law_in(opened)))


def _extend(stretches: list[Stretch], new: Stretch) -> None:
    """A parent's new period is none of the child's, unless the child begins or ceases to apply."""
    if stretches and (stretches[-1].state, stretches[-1].step) == (new.state, new.step):
        begun = stretches.pop().dates
        new = new._replace(dates=new.dates._replace(effective=begun.effective, effective_dating=begun.effective_dating))
    stretches.append(new)


def _between(before: DatedRow, after: DatedRow) -> DatedRow | None:
    if not before.until or not after.effective or after.effective - before.until <= DAY:
        return None
    first, last = before.until + DAY, after.effective - DAY
    return DatedRow(before.jurisdiction, first, last, [], before.until_dating, after.effective_dating)


def _holds(row: DatedRow, day: date) -> bool:
    return (row.effective or date.min) <= day <= (row.until or date.max)


def _law_in(period: Period) -> LawOnDay | None:
    if period.until is None:
        return None
    step = period.step
    return LawOnDay(step.edition.starts, step.edition.pk) if step.edition else LawOnDay(period.until)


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

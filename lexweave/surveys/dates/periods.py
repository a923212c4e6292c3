"""The periods for which a cell's answers hold. They follow from its steps, each overruling the days that it covers."""

from collections.abc import Iterable, Sequence
from copy import copy
from datetime import date, timedelta
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Dating
from lexweave.surveys.models import Action, Cause, Cell, Decision

DAY = timedelta(days=1)
UNDATED = {"effective": None, "until": None, "effective_dating": Dating.DAY, "until_dating": Dating.DAY}


class Period(NamedTuple):
    """`until` is the last day on which it holds. Either end is None where it is open."""

    effective: date | None
    until: date | None
    step: Decision
    # A `Dating`. Unless it is DAY, that end only orders the periods, and must not be shown as a day.
    effective_dating: str = Dating.DAY
    until_dating: str = Dating.DAY
    # It was said to end on the day on which the next period begins, which is the day after `until`.
    overlaps_next: bool = False

    @property
    def first_day(self) -> date:
        return self.effective or date.min

    @property
    def last_day(self) -> date:
        return self.until or date.max

    @property
    def is_open(self) -> bool:
        return self.step.action == Action.REOPENED

    @property
    def stated_until(self) -> date | None:
        return self.step.until if self.overlaps_next else self.until

    def holds_on(self, day: date) -> bool:
        return self.first_day <= day <= self.last_day

    def overlaps(self, other: "Period") -> bool:
        return self.first_day <= other.last_day and other.first_day <= self.last_day

    def ends_before(self, other: "Period") -> bool:
        """Whether the other begins on the day after its last."""
        return other.first_day - self.last_day == DAY


def whole_period(step: Decision) -> Period:
    return Period(step.effective, step.until, step, step.effective_dating, step.until_dating)


def outside(period: Period, other: Period) -> list[Period]:
    """What is left of `period` before and after `other`."""
    if not period.overlaps(other):
        return [period]
    left = []
    if period.first_day < other.first_day:
        left.append(period._replace(until=other.first_day - DAY, until_dating=other.effective_dating))
    if other.last_day < period.last_day:
        left.append(period._replace(effective=other.last_day + DAY, effective_dating=other.until_dating))
    return left


def periods_from(steps: Iterable[Decision]) -> list[Period]:
    """`steps` are one cell's, the earliest first. So are the periods."""
    periods: list[Period] = []
    for step in steps:
        if step.action == Action.MOVED:
            periods = [_moved(period, step) for period in periods]
            continue
        new = whole_period(step)
        if _ends_where_another_begins(step, periods):
            new = new._replace(until=new.last_day - DAY)
        periods = [part for period in periods for part in outside(period, new)]
        if step.action != Action.WITHDRAWN:
            periods.append(new)
    periods.sort(key=lambda period: period.first_day)
    return [*(_noting_overlap(period, following) for period, following in pairwise(periods)), *periods[-1:]]


def _moved(period: Period, step: Decision) -> Period:
    if step.effective and period.until and period.until + DAY == step.moved_from:
        return period._replace(until=step.effective - DAY, until_dating=step.effective_dating)
    if period.effective == step.moved_from:
        return period._replace(effective=step.effective, effective_dating=step.effective_dating)
    return period


def _ends_where_another_begins(step: Decision, periods: Sequence[Period]) -> bool:
    """LawAtlas may end a row on the day on which the next begins. The later holds, whichever was stored first."""
    if step.until in (None, step.effective) or step.action == Action.WITHDRAWN or step.cause == Cause.AMENDMENT:
        return False
    return any(period.effective == step.until for period in periods)


def _noting_overlap(period: Period, following: Period) -> Period:
    meets = period.step.until == following.effective == period.last_day + DAY
    return period._replace(overlaps_next=True) if meets and following.step.cause != Cause.AMENDMENT else period


def periods_of(cells: Iterable[Cell]) -> dict[int, list[Period]]:
    """By cell, the earliest first. Days that nobody has answered for are in none."""
    return {pk: periods_from(steps) for pk, steps in steps_of(cells).items()}


def steps_of(cells: Iterable[Cell]) -> dict[int, list[Decision]]:
    """By cell, the earliest first."""
    steps: dict[int, list[Decision]] = {cell.pk: [] for cell in cells}
    for chunk in chunks(steps):
        for step in Decision.objects.filter(cell__in=chunk).select_related("original").order_by("pk"):
            steps[step.cell_id].append(step)
    return steps


def answer_before(opening: Decision, steps: Sequence[Decision]) -> Decision | None:
    """The answer that held on the days which an amendment opened, before it or any earlier one did."""
    earlier = periods_from(takewhile(lambda step: step != opening, steps))
    period = period_on(earlier, opening.effective or date.min)
    if period is None or not period.is_open:
        return period and period.step
    return answer_before(period.step, steps) if period.step.cause == Cause.AMENDMENT else None


def period_on(periods: Sequence[Period], day: date) -> Period | None:
    return next((period for period in periods if period.holds_on(day)), None)


def during(cell: Cell, period: Period | None) -> Cell:
    """A copy whose `latest`, `decision`, `answer` and dates are that period's. None gives an unanswered one."""
    shown = copy(cell)
    show_period(shown, period)
    return shown


def show_period(cell: Cell, period: Period | None) -> None:
    cell.latest = period.step if period else None
    for name, value in (dates_of(period) if period else UNDATED).items():
        setattr(cell, name, value)


def dates_of(period: Period) -> dict[str, Any]:
    """The fields of a new step that covers just this period."""
    return {
        "effective": period.effective,
        "until": period.stated_until,
        "effective_dating": period.effective_dating,
        "until_dating": period.until_dating,
    }

"""The periods for which a cell's answers hold. They follow from its steps, each overruling the days that it covers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import date, timedelta
from itertools import pairwise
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

    def covers(self, other: "Period") -> bool:
        return self.first_day <= other.first_day and other.last_day <= self.last_day


def whole_period(step: Decision) -> Period:
    return Period(step.effective, step.until, step, step.effective_dating, step.until_dating)


def outside(period: Period, other: Period) -> list[Period]:
    """What is left of `period` before and after `other`."""
    if period.last_day < other.first_day or other.last_day < period.first_day:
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
        new = whole_period(step)
        if _ends_where_another_begins(step, periods):
            new = new._replace(until=new.last_day - DAY)
        periods = [part for period in periods for part in outside(period, new)]
        if step.action != Action.WITHDRAWN:
            periods.append(new)
    periods.sort(key=lambda period: period.first_day)
    return [*(_noting_overlap(period, following) for period, following in pairwise(periods)), *periods[-1:]]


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
    cell_pks = [cell.pk for cell in cells]
    steps = defaultdict(list)
    for chunk in chunks(cell_pks):
        for step in Decision.objects.filter(cell__in=chunk).select_related("original").order_by("pk"):
            steps[step.cell_id].append(step)
    return {pk: periods_from(steps[pk]) for pk in cell_pks}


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

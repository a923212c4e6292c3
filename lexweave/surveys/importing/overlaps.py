"""How the period of a file's row stands to those that its cell has."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from lexweave.formats.surveys import AnswerRow
from lexweave.surveys.dates.periods import DAY, Period
from lexweave.surveys.models import Cause


def ended_by_next(row: AnswerRow, periods: Sequence[Period]) -> AnswerRow:
    """A row with no last day ends where the cell's next period begins, so that files may come in any order."""
    following = next((period for period in periods if period.first_day > (row.effective or date.max)), None)
    if row.until or following is None:
        return row
    return replace(row, until=following.first_day - DAY, until_dating=following.effective_dating)


def overlapped(row: AnswerRow, periods: Sequence[Period]) -> list[Period]:
    """Two periods that only share the day on which one ends and the other begins do not overlap."""
    first, last = row.effective or date.min, row.until or date.max
    return [
        period
        for period in periods
        if period.first_day == first or (first < period.last_day and period.first_day < last)
    ]


def is_same_period(row: AnswerRow, period: Period) -> bool:
    return period.effective == row.effective and (row.until or date.max) <= (period.stated_until or date.max)


def last_days(rows: Sequence[AnswerRow]) -> set[date]:
    """Of one cell's rows, the earliest first: the days on which one ends and no other takes over."""
    followed = {row.until for row, later in pairwise(rows) if row.until and later.effective in _next_days(row.until)}
    return {row.until for row in rows if row.until and row.until not in followed}


def _next_days(until: date) -> tuple[date, date]:
    return until, until + DAY


def gives_way(period: Period, row: AnswerRow, file_runs_on: bool) -> bool:
    """Whether the row is a new period, and no contradiction. `file_runs_on` if the cell's last row has no end."""
    if period.is_open:
        return period.step.cause == Cause.AMENDMENT
    if period.effective is None and period.until is None:
        return True
    return period.until is None and period.first_day < (row.effective or date.min) and file_runs_on

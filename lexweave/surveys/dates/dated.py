"""A survey as LawAtlas's dated rows: one for each stretch of time in which none of a jurisdiction's answers changes."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lexweave.statutes.models import Dating, Jurisdiction
from lexweave.surveys.cells.entries import Entry
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.dates.periods import DAY, Period, period_on
from lexweave.surveys.models import Question, Survey


class DatedRow(NamedTuple):
    """`until` is as it was stated, so it may be the next row's `effective`. The next row holds on that day."""

    jurisdiction: Jurisdiction
    effective: date | None
    until: date | None
    # One for each question.
    entries: list[Entry]
    # A `Dating`. Unless it is DAY, that end comes from an edition with no known day, and must not be shown as one.
    effective_dating: str = Dating.DAY
    until_dating: str = Dating.DAY


def dated_rows(survey: Survey, quotes: bool = False, questions: Sequence[Question] | None = None) -> list[DatedRow]:
    return rows_of(Grid(survey, questions, quotes, all_periods=True))


def rows_of(grid: Grid) -> list[DatedRow]:
    """Of a grid with `all_periods`. A jurisdiction that nobody has answered for has one undated row."""
    rows = []
    for jurisdiction in grid.jurisdictions:
        dated = list(_rows(grid, jurisdiction, grid.timelines(jurisdiction)))
        rows += dated or [DatedRow(jurisdiction, None, None, grid.row(jurisdiction))]
    return rows


def _rows(grid: Grid, jurisdiction: Jurisdiction, timelines: Sequence[Sequence[Period]]) -> Iterator[DatedRow]:
    # How each day on which something changes is known. One answer that states it is enough.
    changes: dict[date, str] = {}
    for period in (period for timeline in timelines for period in timeline):
        ends = [(period.first_day, period.effective_dating)]
        if period.until:
            ends.append((period.until + DAY, period.until_dating))
        for day, dating in ends:
            if changes.get(day) != Dating.DAY:
                changes[day] = dating
    days = sorted(changes)
    for index, day in enumerate(days):
        holding = [found for timeline in timelines if (found := period_on(timeline, day))]
        if not holding:
            continue
        until, until_dating = None, str(Dating.DAY)
        if index + 1 < len(days):
            following = days[index + 1]
            overlaps = any(period.overlaps_next and period.stated_until == following for period in holding)
            until = following if overlaps else following - DAY
            until_dating = changes[following]
        effective = None if day == date.min else day
        yield DatedRow(jurisdiction, effective, until, grid.row_on(jurisdiction, day), changes[day], until_dating)

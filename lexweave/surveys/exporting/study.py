"""What every export is made from: a survey's dated rows, read once, and how its variables are coded."""

from datetime import date
from functools import cached_property

from lexweave.statutes.models import Dating
from lexweave.surveys.cells.entries import Entry
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.dates.dated import DatedRow, rows_of
from lexweave.surveys.layouts import spelling_of
from lexweave.surveys.models import Question, Survey, WorkbookLayout

MISSING = "."


class Study:
    def __init__(self, survey: Survey, as_of: date | None = None) -> None:
        self.survey = survey
        self.as_of = as_of
        self.grid = Grid(survey, quotes=True, all_periods=True)
        self.questions = self.grid.questions
        self.layout = WorkbookLayout.objects.filter(survey=survey).first()
        self.spellings = {question.pk: spelling_of(question, self.layout) for question in self.questions}
        self.rows = rows_of(self.grid)
        if as_of:
            self.rows = self._rows_on(as_of)

    @cached_property
    def is_dated(self) -> bool:
        return any(row.effective or row.until for row in self.rows)

    @cached_property
    def first_year(self) -> int | None:
        starts = (entry.cell for row in self.rows for entry in row.entries if entry.cell.decision)
        known = (cell.effective for cell in starts if cell.effective_dating in (Dating.DAY, Dating.YEAR))
        return min((day.year for day in known if day), default=None)

    @cached_property
    def periods(self) -> list[tuple[DatedRow, Entry]]:
        """Each period of each cell once, by question and jurisdiction, with dates of its own in the row."""
        by_cell: dict[int, list[tuple[DatedRow, Entry]]] = {entry.cell.pk: [] for entry in self.grid.entries}
        for row in self.rows:
            for entry in row.entries:
                _add_period(by_cell[entry.cell.pk], row, entry)
        return [period for periods in by_cell.values() for period in _without_gaps(periods)]

    def _rows_on(self, day: date) -> list[DatedRow]:
        # Of two rows that meet on the day, the later holds.
        holding = {row.jurisdiction: row for row in self.rows if (row.effective or day) <= day <= (row.until or day)}
        return [
            holding.get(jurisdiction, DatedRow(jurisdiction, None, None, []))._replace(
                entries=self.grid.row_on(jurisdiction, day)
            )
            for jurisdiction in self.grid.jurisdictions
        ]


def citations_of(entry: Entry) -> list[str]:
    """Of a decided cell: its provisions with their pinpoints, and then its outside sources."""
    if entry.is_open:
        return []
    return [*(cited.citation for cited in entry.cited), *(source.citation for source in entry.sources)]


def code_of(question: Question, option: str) -> int:
    return int(option.casefold() == "yes") if question.asked.is_yes_no else question.options.index(option) + 1


def _add_period(periods: list[tuple[DatedRow, Entry]], row: DatedRow, entry: Entry) -> None:
    if entry.cell.latest:
        if not any(known.cell.latest and known.effective == entry.effective for _, known in periods):
            periods.append((row._replace(**entry.cell.dates), entry))
    elif periods and periods[-1][1].state == entry.state and _meet(periods[-1][0], row):
        periods[-1] = periods[-1][0]._replace(until=row.until, until_dating=row.until_dating), entry
    else:
        periods.append((row, entry))


def _meet(earlier: DatedRow, later: DatedRow) -> bool:
    return bool(earlier.until and later.effective and (later.effective - earlier.until).days <= 1)


def _without_gaps(periods: list[tuple[DatedRow, Entry]]) -> list[tuple[DatedRow, Entry]]:
    """Days that nobody has answered for are no period, but a cell that has nothing else is listed once."""
    if told := [(row, entry) for row, entry in periods if entry.cell.latest or not entry.is_open]:
        return told
    row, entry = periods[-1]
    return [(DatedRow(row.jurisdiction, None, None, row.entries), entry)]

"""The dated rows of a workbook, with the cells that its two sheets have for each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from lexweave.errors import InvalidInput
from lexweave.formats.answer_periods import DAY
from lexweave.formats.day_columns import DayReader
from lexweave.formats.lawatlas.sheets import Line, Sheet, Value, is_missing
from lexweave.formats.lawatlas.spelling import STANDARD, STATISTICAL, STATUS, Cells
from lexweave.formats.record import clean_name

# What people write for a period that has not ended.
_OPEN_ENDS = ("present", "current", "ongoing")


@dataclass
class DatedLine:
    where: str
    jurisdiction: str
    effective: date | None
    until: date | None
    cells: Cells = field(default_factory=dict)


def by_role(sheets: Sequence[Sheet]) -> dict[str, Sheet]:
    """Of two sheets, the standard one has more texts. Their names differ from one data set to the next."""
    if len(sheets) > 2:
        names = ", ".join(sheet.name for sheet in sheets)
        raise InvalidInput(f"{names} all hold dated rows; keep one of statistical data and one of standard data.")
    if len(sheets) == 1:
        has_citations = any(column.startswith("_citation_") for column in sheets[0].columns)
        return {STANDARD if has_citations or "standard" in sheets[0].name.casefold() else STATISTICAL: sheets[0]}
    statistical, standard = sorted(sheets, key=lambda sheet: (_texts(sheet), "statist" not in sheet.name.casefold()))
    return {STATISTICAL: statistical, STANDARD: standard}


def dated_lines(sheets: Mapping[str, Sheet], days: DayReader) -> list[DatedLine]:
    """In the order of the file. A row that one sheet has, the other must have too."""
    rows: dict[tuple[str, date | None, date | None], DatedLine] = {}
    for role, sheet in sheets.items():
        leading = sheet.leading
        for line in sheet.lines:
            dated = _dated(line, leading, days)
            row = rows.setdefault((dated.jurisdiction.casefold(), dated.effective, dated.until), dated)
            cells = {name: value for name, value in line.cells.items() if name not in leading}
            if row.cells.setdefault(role, cells) != cells:
                raise InvalidInput(f"{line.where}: the same jurisdiction and dates as {row.where}, with other values.")
    if not rows:
        raise InvalidInput("There are no rows to read: the file has only a header.")
    for row in rows.values():
        if absent := [sheet.name for role, sheet in sheets.items() if role not in row.cells]:
            raise InvalidInput(f"{row.where}: {absent[0]} has no row for {row.jurisdiction} with these dates.")
    _refuse_footers(list(rows.values()), sheets)
    _end_and_check(list(rows.values()))
    return list(rows.values())


def _refuse_footers(rows: Sequence[DatedLine], sheets: Mapping[str, Sheet]) -> None:
    """A total or a footnote would become a jurisdiction. Only our own exports mix dated and undated rows."""
    if any(column.startswith(STATUS) for sheet in sheets.values() for column in sheet.columns):
        return
    undated = [row for row in rows if not (row.effective or row.until)]
    if undated and len(undated) < len(rows):
        where, name = undated[0].where, undated[0].jurisdiction
        raise InvalidInput(f"{where}: {name!r} has no dates, but other rows have. Date it, or delete the row.")


def _texts(sheet: Sheet) -> int:
    values = (value for line in sheet.lines for value in line.cells.values())
    return sum(isinstance(value, str) and not is_missing(value) for value in values)


def _dated(line: Line, leading: Sequence[str], days: DayReader) -> DatedLine:
    jurisdiction, *ends = (line.cells.get(column, "") for column in leading)
    try:
        effective, until = (_day(value, days) for value in ends)
        if not any(character.isalpha() for character in str(jurisdiction)):
            raise InvalidInput(f"{jurisdiction!r} is not the name of a jurisdiction.")
        name = clean_name(str(jurisdiction), "jurisdiction")
    except InvalidInput as error:
        advice = " Or say whether days or months come first." if "either of two" in str(error) else ""
        raise InvalidInput(f"{line.where}: {error}{advice}") from error
    if effective and until and until < effective:
        raise InvalidInput(f"{line.where}: it is valid through {until}, before it takes effect on {effective}.")
    # Databases write the last day there is for a period that has no end.
    return DatedLine(line.where, name, effective, None if until == date.max else until)


def _day(value: Value, days: DayReader) -> date | None:
    if is_missing(value) or str(value).strip().casefold() in _OPEN_ENDS:
        return None
    day = days.read(value)
    # Databases write "no end" as the last day that they can hold.
    return None if day.year == date.max.year else day


def _end_and_check(rows: Sequence[DatedLine]) -> None:
    """A row with no last day ends where the next begins. One may end on the day on which the next begins."""
    by_jurisdiction = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.effective or date.min):
        by_jurisdiction[row.jurisdiction.casefold()].append(row)
    for periods in by_jurisdiction.values():
        for earlier, later in pairwise(periods):
            begins = later.effective
            is_undated = earlier.effective is None and earlier.until is None
            if is_undated or not begins or begins == earlier.effective or (earlier.until or begins) > begins:
                raise InvalidInput(f"{later.where}: its period overlaps that of {earlier.where}.")
            earlier.until = earlier.until or begins - DAY

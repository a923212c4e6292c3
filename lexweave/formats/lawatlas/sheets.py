"""Finding the tables of data in a workbook or a CSV file, and reading their cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

from lexweave.errors import InvalidInput
from lexweave.formats.reading import decoded
from lexweave.formats.record import Record
from lexweave.formats.sources import Source
from lexweave.formats.tables import HEADER_WITHIN_ROWS, SEPARATORS, Row, csv_rows
from lexweave.formats.workbooks import read_sheets
from lexweave.formats.zips import ZIP_MAGIC

Value = str | int | float | date
MAX_ROWS, MAX_COLUMNS = 20_000, 5_000
# R writes NA, and Python NaN.
MISSING_MARKS = ("", ".", "NA", "NaN", "nan")
# As `title_of` gives them.
JURISDICTION = ("jurisdictions", "jurisdiction", "jurisdictionname", "state", "states", "country")
EFFECTIVE = ("effectivedate", "effective", "effectivefrom", "validfrom", "startdate")
UNTIL = ("validthroughdate", "validthrough", "throughdate", "throughto", "until", "enddate")
VARIABLE = ("variable", "variablename")
# LawAtlas writes texts as formulas, so that a spreadsheet leaves them alone.
_TEXT_FORMULA = re.compile(r'=\(?"(.*)"\)?', re.DOTALL)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[Ee][+-]\d\d?)?", re.ASCII)
# Much of the world writes 2500 so. It stays text, to be refused where a number is wanted.
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")


class Line(NamedTuple):
    where: str
    cells: dict[str, Value]


@dataclass
class Sheet:
    name: str
    columns: list[str]
    lines: list[Line] = field(default_factory=list)

    def column(self, titles: Sequence[str]) -> str:
        """The column with the first of the titles that it has, or empty."""
        return next((name for title in titles for name in self.columns if title_of(name) == title), "")

    @property
    def leading(self) -> list[str]:
        return [self.column(titles) for titles in (JURISDICTION, EFFECTIVE, UNTIL)]


def title_of(name: object) -> str:
    """So that "Effective Date" is also R's Effective.Date and Stata's effective_date."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def is_missing(value: Value) -> bool:
    return isinstance(value, str) and value.strip() in MISSING_MARKS


def sheets_in(source: Source) -> tuple[list[Sheet], list[Sheet], list[str]]:
    """The sheets of data, the codebooks, and the names of the sheets that are neither."""
    data = []
    codebooks = []
    others = []
    for name, rows in _tables(source):
        header = _header_index(rows)
        titles = set() if header is None else set(map(title_of, rows[header][1]))
        # Our own sheet of evidence has jurisdictions, dates and variables.
        if header is None or (titles & set(VARIABLE) and titles & set(JURISDICTION)):
            others += [name] if any(str(cell).strip() for _, cells in rows for cell in cells) else []
        elif titles & set(VARIABLE):
            codebooks.append(_sheet(name, rows[header:]))
        else:
            data.append(_sheet(name, rows[header:]))
    return data, codebooks, others


def _tables(source: Source) -> Iterator[tuple[str, list[Row]]]:
    content = source.read()
    if content.startswith(ZIP_MAGIC):
        for name, rows in read_sheets(source.name, content).items():
            yield name, [(f"{source.name}, {name}, row {number}", cells) for number, cells in rows]
        return
    text = decoded(source.name, content)
    for separator in SEPARATORS:
        top = list(islice(csv_rows(source.name, text, separator, strict=False), HEADER_WITHIN_ROWS))
        if _header_index(top) is not None:
            yield source.name, list(csv_rows(source.name, text, separator, strict=True))
            return
    yield source.name, [(source.name, [text[:100]])]


def _header_index(rows: Sequence[Row]) -> int | None:
    for index, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        titles = set(map(title_of, cells))
        is_codebook = titles & set(VARIABLE) and len(titles - {""}) > 1
        if is_codebook or (titles & set(JURISDICTION) and titles & set(EFFECTIVE)):
            return index
    return None


def _sheet(name: str, rows: Sequence[Row]) -> Sheet:
    where, header = rows[0]
    if len(rows) > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise InvalidInput(f"{name}: a sheet has at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns.")
    names = [str(_value(where, "header", cell)).strip() for cell in header]
    sheet = Sheet(name, list(dict.fromkeys(filter(None, names))))
    if repeated := next((column for column in sheet.columns if names.count(column) > 1), None):
        raise InvalidInput(f'{where}: two columns are called "{repeated}".')
    for where, cells in rows[1:]:
        filled = [index for index, cell in enumerate(cells) if str(cell).strip()]
        if not filled or list(cells) == list(header):
            continue
        # pandas and R number the rows in a first column without a name.
        if unnamed := next((index for index in filled if index and not "".join(names[index : index + 1])), 0):
            raise InvalidInput(f"{where}: column {unnamed + 1} has a value, but no name in the header.")
        values = {column: _value(where, column, cell) for column, cell in zip(names, cells, strict=False) if column}
        sheet.lines.append(Line(where, dict.fromkeys(sheet.columns, "") | values))
    return sheet


def _value(where: str, column: str, cell: object) -> Value:
    if isinstance(cell, date):
        return cell.date() if isinstance(cell, datetime) else cell
    if isinstance(cell, int | float):
        # A sum in a spreadsheet leaves noise beyond these digits.
        number = float(f"{cell:.15g}")
        return int(number) if number.is_integer() else number
    text = Record(where, {column: cell}, from_table=True).text(column)
    if formula := _TEXT_FORMULA.fullmatch(text):
        text = formula[1].replace('""', '"')
    if _NUMBER.fullmatch(text.strip()) and not _DOTTED_THOUSANDS.fullmatch(text.strip()):
        return _value(where, column, float(text))
    return text

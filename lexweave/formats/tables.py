"""CSV and xlsx as people save them: any common separator, empty rows, a title above the header."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from lexweave.errors import InvalidInput
from lexweave.formats.record import MAX_TEXT_LENGTH, Record, column_name
from lexweave.formats.sources import Source
from lexweave.formats.spreadsheets import unguarded
from lexweave.formats.workbooks import read_sheets

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 30
LONGEST_COLUMN_NAME = 20

Row = tuple[str, Sequence[object]]


class MissingColumns(InvalidInput):
    """No row near the top of the table has all the columns asked for."""


def csv_records(name: str, text: str, required: Collection[str]) -> Iterator[Record]:
    csv.field_size_limit(MAX_TEXT_LENGTH)
    for separator in SEPARATORS:
        # A wrong separator also makes the quoting look wrong, so the search for the header is lenient.
        if _has_header(csv_rows(name, text, separator, strict=False), required):
            return _records(csv_rows(name, text, separator, strict=True), required)
    raise _no_header(name, required, text.lstrip()[:1000].splitlines()[0] if text.strip() else "")


def xlsx_records(source: Source, content: bytes, required: Collection[str]) -> Iterator[Record]:
    tables = {
        sheet: [(f"{source.name}, row {number}", cells) for number, cells in rows]
        for sheet, rows in read_sheets(source.name, content).items()
    }
    fitting = [sheet for sheet, rows in tables.items() if _has_header(rows, required)]
    if not fitting:
        first = next((cells for rows in tables.values() for _, cells in rows if any(cells)), [])
        raise _no_header(source.name, required, ",".join(map(str, first)))
    if len(fitting) > 1:
        raise InvalidInput(f"{source.name}: the sheets {' and '.join(fitting)} all hold rows; save one to a file.")
    return _records(tables[fitting[0]], required)


def csv_rows(name: str, text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield f"{name}, line {line}", list(map(unguarded, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise InvalidInput(f"{name}, line {line}: a cell is longer than {MAX_TEXT_LENGTH:,} characters.") from error
        raise InvalidInput(f"{name}, line {line}: not valid CSV ({error}); check its quotation marks.") from error


def _is_header(cells: Sequence[object], required: Collection[str]) -> bool:
    return set(required) <= set(map(column_name, cells))


def _has_header(rows: Iterable[Row], required: Collection[str]) -> bool:
    return any(_is_header(cells, required) for _, cells in islice(rows, HEADER_WITHIN_ROWS))


def _no_header(name: str, required: Collection[str], first_row: str) -> InvalidInput:
    # A long cell is no column's name, and may be the confidential facts of a case.
    is_header = first_row and all(len(cell) <= LONGEST_COLUMN_NAME for cell in re.split(f"[{SEPARATORS}]", first_row))
    advice = f" It begins {first_row[:200]!r}; rename or map its columns." if is_header else ""
    return MissingColumns(
        f"{name}, line 1: neither JSON Lines nor a table with the columns {', '.join(required)}.{advice}"
    )


def _records(table: Iterable[Row], required: Collection[str]) -> Iterator[Record]:
    rows = iter(table)
    where, header = next(row for row in rows if _is_header(row[1], required))
    columns = [column_name(cell) for cell in header]
    if repeated := next((column for column in columns if column and columns.count(column) > 1), None):
        raise InvalidInput(f'{where}: two columns are called "{repeated}".')
    for where, cells in rows:
        filled = [index for index, cell in enumerate(cells) if str(cell).strip()]
        if not filled or list(cells) == list(header):
            continue
        if filled[-1] >= len(columns):
            raise InvalidInput(f"{where}: more cells than the header has; quote any text that holds the separator.")
        values = {column: cells[index] if index < len(cells) else "" for index, column in enumerate(columns)}
        yield Record(where, values, from_table=True)

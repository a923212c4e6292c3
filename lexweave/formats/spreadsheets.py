"""Tables that a spreadsheet opens without running any of their text."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

import xlsxwriter

from lexweave.errors import InvalidInput

Table = Iterable[Sequence[object]]

# A workbook has no earlier dates, so those are written as text.
FIRST_EXCEL_YEAR = 1901
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_lines(rows: Table, for_excel: bool = True) -> Iterator[str]:
    """Text that would be read as a formula gets a leading apostrophe, which `unguarded` takes off again."""
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    if for_excel:
        yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
        yield line.getvalue()


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def xlsx_bytes(sheets: Mapping[str, Table], wrapped: Container[str] = ()) -> bytes:
    """The `wrapped` sheets are for reading, so their cells are wide and show all their lines."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            if name in wrapped:
                sheet.set_column(0, 60, 50, workbook.add_format({"text_wrap": True, "valign": "top"}))
            else:
                sheet.set_column(0, 30, 22)
            _fill(sheet, rows)
    return content.getvalue()


def _fill(sheet: Any, rows: Table) -> None:
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if isinstance(cell, date) and cell.year < FIRST_EXCEL_YEAR:
                cell = cell.isoformat()
            # XlsxWriter's own choice of type would make formulas and links of text.
            write = sheet.write_string if isinstance(cell, str) else sheet.write
            if write(number, column, cell):
                raise InvalidInput(f"Row {number + 1:,} does not fit in a workbook; export it as CSV.")

"""The filled rows of a workbook's sheets, in memory that is in proportion to their cells."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

from python_calamine import CalamineError, CalamineWorkbook
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from lexweave.errors import InvalidInput
from lexweave.formats.zips import open_zip, read_part

MAX_CELLS = 20_000_000
# Each row comes with its number in the sheet.
Sheet = list[tuple[int, Sequence[object]]]

_ADDRESS = re.compile(
    rb"""(?P<opening> <(?:\w+:)?c \s (?:[^<>]*\s)? r \s*=\s* ["'] )
        (?P<column> [A-Za-z]{1,7} ) (?P<row> \d{1,10} )""",
    re.VERBOSE,
)
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(?P<name>row|c)(?=[\s/>])(?P<attributes>[^<>]*)")
_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["'](\d{1,10})""")
_CELL_WITHOUT_ADDRESS = re.compile(rb"<(?:\w+:)?c(?=[\s/>])(?![^<>]*\sr\s*=)")
_CELL_WITHOUT_VALUE = re.compile(rb"<(?:\w+:)?c\s[^<>]*/>")
_ERROR_TYPE = re.compile(rb"""(<(?:\w+:)?c\s(?:[^<>]*\s)?t=["'])e(?=["'])""")


def read_sheets(name: str, content: bytes) -> dict[str, Sheet]:
    """calamine fills the rectangle around all of a sheet's cells, so the gaps between them are closed first."""
    archive = open_zip(name, content)
    parts = {part.filename: read_part(name, archive, part) for part in archive.infolist()}
    worksheets = {
        path: _CELL_WITHOUT_VALUE.sub(b"", _with_addresses(xml))
        for path, xml in parts.items()
        if path.endswith(".xml") and b"sheetData" in xml
    }
    grid = _Grid(name, worksheets.values())
    # calamine would read an error such as #N/A as an empty cell.
    parts |= {path: _ERROR_TYPE.sub(rb"\1str", grid.without_gaps(xml)) for path, xml in worksheets.items()}
    try:
        workbook = CalamineWorkbook.from_filelike(_zipped(parts))
        return {
            sheet: grid.numbered(workbook.get_sheet_by_name(sheet).to_python(skip_empty_area=False))
            for sheet in workbook.sheet_names
        }
    except (CalamineError, OverflowError, ValueError) as error:
        raise InvalidInput(f"{name}: not a workbook that can be read ({error}).") from error


def _with_addresses(xml: bytes) -> bytes:
    """A cell need not state its address if it follows the one before it."""
    row = column = 0

    def addressed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        if tag["name"] == b"row":
            number = _ROW_NUMBER.search(tag["attributes"])
            row = int(number[1]) if number else row + 1
            column = 0
        elif stated := _ADDRESS.match(tag[0]):
            column = xl_cell_to_rowcol(f"{stated['column'].decode().upper()[:3]}1")[1] + 1
        else:
            address = f' r="{xl_col_to_name(column)}{row}"'.encode()
            column += 1
            return tag[0].removesuffix(tag["attributes"]) + address + tag["attributes"]
        return tag[0]

    return _ROW_OR_CELL.sub(addressed, xml) if _CELL_WITHOUT_ADDRESS.search(xml) else xml


class _Grid:
    """The rows and columns in which any sheet has a value."""

    def __init__(self, name: str, worksheets: Iterable[bytes]) -> None:
        used = [_rows_and_columns(xml) for xml in worksheets]
        self._row_numbers = sorted({row for rows, _ in used for row in rows})
        letters = sorted({column for _, columns in used for column in columns}, key=lambda text: (len(text), text))
        self._rows = {row: index for index, row in enumerate(self._row_numbers, start=1)}
        widths = {column: index for index, column in enumerate(letters, start=1)}
        areas = (self._rows[max(rows)] * max(widths[column] for column in columns) for rows, columns in used if rows)
        if sum(areas) > MAX_CELLS:
            raise InvalidInput(f"{name}: its rows and columns span more than {MAX_CELLS:,} cells; save it as CSV.")
        self._columns = {column: xl_col_to_name(width - 1).encode() for column, width in widths.items()}

    def without_gaps(self, xml: bytes) -> bytes:
        def moved(cell: re.Match[bytes]) -> bytes:
            return b"%b%b%d" % (cell["opening"], self._columns[cell["column"].upper()], self._rows[int(cell["row"])])

        return _ADDRESS.sub(moved, xml)

    def numbered(self, rows: Iterable[Sequence[object]]) -> Sheet:
        """A workbook in another format than xlsx has had no gaps closed."""
        return [
            (self._row_numbers[index] if index < len(self._row_numbers) else index + 1, cells)
            for index, cells in enumerate(rows)
        ]


def _rows_and_columns(xml: bytes) -> tuple[set[int], set[bytes]]:
    rows, columns = set(), set()
    for cell in _ADDRESS.finditer(xml):
        rows.add(int(cell["row"]))
        columns.add(cell["column"].upper())
    return rows, columns


def _zipped(parts: Mapping[str, bytes]) -> io.BytesIO:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, part in parts.items():
            archive.writestr(path, part)
    content.seek(0)
    return content

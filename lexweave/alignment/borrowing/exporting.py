"""A search for borrowed text as a file."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.translation import gettext

from lexweave.alignment.borrowing.reading import matrix_of, pair_rows
from lexweave.alignment.models import BorrowingSearch
from lexweave.errors import InvalidInput
from lexweave.formats.spreadsheets import xlsx_bytes
from lexweave.pages.downloads import csv_download, download, json_lines_download

FORMATS = ("jsonl", "csv", "xlsx")
COLUMNS = (
    *("jurisdiction", "id", "citation", "other", "counterpart", "counterpart_citation"),
    *("words", "distinctive", "share", "counterpart_share", "family", "changed", "counterpart_changed"),
)


def search_download(search: BorrowingSearch, format: str = "jsonl") -> StreamingHttpResponse:
    if format not in FORMATS:
        raise InvalidInput(gettext("The format must be one of {formats}.").format(formats=", ".join(FORMATS)))
    rows, name = pair_rows(search), f"borrowed-text-{search.pk}"
    if format == "jsonl":
        return json_lines_download(rows, name)
    table = [COLUMNS, *([row.get(column) for column in COLUMNS] for row in rows)]
    if format == "csv":
        return csv_download(table, name)
    return download([xlsx_bytes({"Pairs": table, "Share of words": _matrix(search)})], name, format)


def _matrix(search: BorrowingSearch) -> Iterator[list[object]]:
    matrix = matrix_of(search)
    yield ["jurisdiction", *(str(jurisdiction) for jurisdiction, _ in matrix)]
    for jurisdiction, cells in matrix:
        yield [str(jurisdiction), *(None if cell.other == jurisdiction else round(cell.share, 4) for cell in cells)]

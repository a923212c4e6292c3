"""Rows as a file to save."""

from collections.abc import Iterable, Mapping, Sequence

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import csv_lines

JSON_LINES = "application/x-ndjson"
CONTENT_TYPES = {
    "jsonl": f"{JSON_LINES}; charset=utf-8",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "dta": "application/x-stata-dta",
    "xml": "application/xml",
    "png": "image/png",
    "svg": "image/svg+xml",
}


def file_name(name: str, suffix: str) -> str:
    return f"{slugify(name, allow_unicode=True) or 'export'}.{suffix}"


def download(content: Iterable[str | bytes], name: str, suffix: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, file_name(name, suffix))
    return StreamingHttpResponse(
        content, content_type=CONTENT_TYPES[suffix], headers={"Content-Disposition": disposition}
    )


def json_lines_download(rows: Iterable[Mapping[str, object]], name: str) -> StreamingHttpResponse:
    return download(map(json_line, rows), name, "jsonl")


def csv_download(rows: Iterable[Sequence[object]], name: str) -> StreamingHttpResponse:
    return download(csv_lines(rows), name, "csv")

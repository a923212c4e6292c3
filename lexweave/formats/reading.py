"""The one way in for rows: JSON Lines, JSON, CSV or xlsx, gzipped or not."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol, TypeVar

import chardet

from lexweave.errors import InvalidInput
from lexweave.formats.json_rows import json_records
from lexweave.formats.record import Record, column_name
from lexweave.formats.sources import MAX_FILE_BYTES, Source
from lexweave.formats.tables import csv_records, xlsx_records
from lexweave.formats.zips import ZIP_MAGIC

# From a field to what the file calls it.
Columns = Mapping[str, str]
# What Windows and spreadsheets write in the languages that Lexweave reads.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030"]
# Rows that were copied from a chat or a README come between these.
_OPENING_FENCE = re.compile(r"\A(\s*)(?:`{3,}|~{3,})[ \t]*\w*[ \t]*(?=[\r\n])")
_CLOSING_FENCE = re.compile(r"(?<=[\r\n])(?:`{3,}|~{3,})\s*\Z")


def read_records(source: Source, columns: Collection[str]) -> Iterator[Record]:
    """`columns` are those by which the header of a table is recognised."""
    content = source.read()
    if content.startswith(ZIP_MAGIC):
        return xlsx_records(source, content, columns)
    text = _without_fences(decoded(source.name, content))
    if text.lstrip()[:1] in "{[" or ".json" in source.name.lower():
        return json_records(source.name, text)
    return csv_records(source.name, text, columns)


def _without_fences(text: str) -> str:
    """The lines keep their numbers."""
    closing = _CLOSING_FENCE.search(text, max(0, len(text) - 100))
    return _OPENING_FENCE.sub(r"\1", text[: closing.start()] if closing else text)


def decoded(name: str, content: bytes) -> str:
    # A file's first accent may come after the 200,000 bytes that chardet looks at by default.
    encoding = chardet.detect(content, max_bytes=MAX_FILE_BYTES, include_encodings=ENCODINGS)["encoding"]
    with suppress(UnicodeDecodeError):
        if encoding:
            return content.decode(encoding)
    raise InvalidInput(f"{name}: not text in a known encoding; save it as UTF-8.")


def mapped_records(
    source: Source, fields: Sequence[str], required: Sequence[str], columns: Columns
) -> Iterator[Record]:
    if unknown := set(columns) - set(fields):
        raise InvalidInput(f"A column can be mapped to {', '.join(fields)}; not to {min(unknown)!r}.")
    names = {name: column_name(title) for name, title in columns.items() if title.strip()}
    seen: set[str] = set()
    for record in read_records(source, [names.get(name, name) for name in required]):
        seen.update(record.values)
        if names:
            renamed = {name: record.values[title] for name, title in names.items() if title in record.values}
            record = replace(record, values={**{k: v for k, v in record.values.items() if k not in names}, **renamed})
        yield record
    if absent := set(names.values()) - seen:
        raise InvalidInput(f"{source.name}: there is no column {min(absent)!r}; it has {', '.join(sorted(seen))}.")


class Located(Protocol):
    @property
    def where(self) -> str: ...


T = TypeVar("T")
R = TypeVar("R", bound=Located)


def without_repeats(rows: Iterable[R], identity: Callable[[R], Hashable], noun: str) -> tuple[list[R], int]:
    """Returns the rows and how many repeats were dropped. Two different rows for one thing are ambiguous."""
    first: dict[Hashable, R] = {}
    repeats = 0
    for row in rows:
        earlier = first.setdefault(identity(row), row)
        if earlier != row:
            raise InvalidInput(f"{row.where}: the same {noun} as {earlier.where}, with other content.")
        repeats += earlier is not row
    return require_rows(list(first.values())), repeats


def require_rows(rows: list[T]) -> list[T]:
    if not rows:
        raise InvalidInput("There are no rows to read: the file is empty.")
    return rows

"""Rows of judgments, of links and of a codebook, and judgments as a table."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexweave.formats.reading import read_records
from lexweave.formats.record import LIST_SEPARATOR, Record, cell_entries
from lexweave.formats.sources import Source

MAX_NOTE_LENGTH = 10_000
MAX_PASSAGES = 20
MAX_QUOTE_LENGTH = 1000
# What a judgment may have besides its tags, and the value that means it has none.
EXTRAS: Mapping[str, Any] = {"flagged": False, "note": "", "passages": [], "suggestions_visible": False}
# What an exported row may say about its judgment.
MARKS = ("unread", "adjudicated", "amended", "repealed")


@dataclass(frozen=True, slots=True)
class JudgmentRow:
    where: str = field(compare=False)
    # Both are empty where another tool's file has only the provision's `text`.
    jurisdiction: str
    id: str
    user: str
    # None for a provision that is unread, and has only a flag or a note.
    tags: list[str] | None
    # Those of EXTRAS that the row has.
    extras: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""
    # What a row of the gold says of itself, if anything.
    adjudicated: bool | None = None
    # It was made on words that had been amended by the time of its export.
    amended: bool = False


@dataclass(frozen=True, slots=True)
class DefinitionRow:
    where: str = field(compare=False)
    tag: str
    # Those of the definition, the examples and the parent that the row has.
    fields: Mapping[str, str]
    in_codebook: bool = True


@dataclass(frozen=True, slots=True)
class LinkRow:
    where: str = field(compare=False)
    jurisdiction: str
    id: str
    other: str
    # Empty for "it has no counterpart there".
    counterpart: str
    user: str


def judgment_from(record: Record) -> JudgmentRow:
    tags = record.names("tags", required=True)
    return JudgmentRow(
        where=record.where,
        jurisdiction=record.name("jurisdiction", required=True),
        id=record.identifier("id", required=True),
        user=record.name("user"),
        tags=None if not tags and record.flag("unread") else tags,
        extras=extras_from(record),
        **marks_from(record),
    )


def marks_from(record: Record) -> dict[str, Any]:
    return {"adjudicated": _stated(record, "adjudicated"), "amended": record.flag("amended")}


def _stated(record: Record, name: str) -> bool | None:
    """An empty cell says nothing."""
    value = record.values.get(name)
    return None if value is None or not str(value).strip() else record.flag(name)


def extras_from(record: Record) -> dict[str, Any]:
    extras = {
        "flagged": record.flag("flagged"),
        "note": record.text("note", limit=MAX_NOTE_LENGTH).strip(),
        "passages": _passages(record),
        "suggestions_visible": record.flag("suggestions_visible"),
    }
    return {name: value for name, value in extras.items() if name in record.values}


def _passages(record: Record) -> list[dict[str, str]]:
    listed = record.values.get("passages") or []
    listed = cell_entries(listed) if isinstance(listed, str) else listed
    if not isinstance(listed, list) or len(listed) > MAX_PASSAGES or not all(isinstance(p, dict) for p in listed):
        raise record.error(f'"passages" must be a list of at most {MAX_PASSAGES} like {{"tag": …, "quote": …}}.')
    return [
        {
            "tag": passage_record.name("tag", required=True),
            "quote": passage_record.name("quote", required=True, limit=MAX_QUOTE_LENGTH),
        }
        for passage_record in (Record(record.where, passage) for passage in listed)
    ]


def judgment_table(rows: Sequence[Mapping[str, Any]]) -> Iterator[list[object]]:
    """The contract's four columns, and any other that a row has."""
    others = [name for name in (*EXTRAS, *MARKS, "citation") if any(name in row for row in rows)]
    columns = ["jurisdiction", "id", "tags", "user", *others]
    yield list(columns)
    yield from ([_cell(row.get(column, "")) for column in columns] for row in rows)


def _cell(value: object) -> object:
    if not isinstance(value, list):
        return value
    joined = LIST_SEPARATOR.join(map(str, value))
    return joined if not value or cell_entries(joined) == value else json.dumps(value, ensure_ascii=False)


def read_definitions(source: Source) -> Iterator[DefinitionRow]:
    for record in read_records(source, ["tag", "definition"]):
        yield definition_from(record)


def definition_from(record: Record) -> DefinitionRow:
    given = [name for name in ("definition", "examples", "parent") if name in record.values]
    fields = {name: record.text(name, limit=MAX_NOTE_LENGTH).strip() for name in given}
    in_codebook = _stated(record, "in_codebook") is not False
    return DefinitionRow(record.where, record.name("tag", required=True), fields, in_codebook)


def read_links(source: Source, user: str = "") -> Iterable[LinkRow]:
    for record in read_records(source, ["jurisdiction", "id", "other", "counterpart"]):
        if "counterpart" not in record.values:
            raise record.error('"counterpart" is missing; leave it empty to say that there is none.')
        yield LinkRow(
            record.where,
            record.name("jurisdiction", required=True),
            record.identifier("id", required=True),
            record.name("other", required=True),
            record.identifier("counterpart"),
            record.name("user", required=not user) or user,
        )

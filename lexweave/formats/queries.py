"""Rows of questions or facts to find the law for."""

from collections.abc import Iterator
from dataclasses import dataclass

from lexweave.formats.reading import Columns, mapped_records
from lexweave.formats.sources import Source

FIELDS = ("id", "jurisdiction", "query")


@dataclass(frozen=True, slots=True)
class QueryRow:
    where: str
    id: str | int
    jurisdiction: str
    query: str


def read_queries(source: Source, longest: int, columns: Columns | None = None) -> Iterator[QueryRow]:
    """`longest` is the most characters that a query may have."""
    for record in mapped_records(source, FIELDS, FIELDS, columns or {}):
        yield QueryRow(
            record.where,
            record.identifier_as_given("id"),
            record.name("jurisdiction", required=True),
            record.text("query", required=True, limit=longest),
        )

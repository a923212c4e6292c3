"""Rows of a code."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from lexweave.errors import InvalidInput
from lexweave.formats.reading import Columns, mapped_records, read_records
from lexweave.formats.record import Record
from lexweave.formats.sources import Source
from lexweave.formats.tables import MissingColumns

MAX_DEPTH = 32
FIELDS = ("id", "parent", "level", "number", "heading", "text", "jurisdiction", "code", "edition", "history")
OPTIONAL = frozenset(["parent", "level", "number", "heading", "text"])


@dataclass(frozen=True, slots=True)
class ProvisionRow:
    where: str = field(compare=False)
    source: str = field(compare=False)
    jurisdiction: str
    code: str
    edition: str
    id: str
    parent: str
    level: str
    number: str
    heading: str
    text: str
    # Fields that the row does not have, as opposed to has empty.
    absent: frozenset[str] = frozenset()
    # The day from which the file says that this is law, as 2021-07-01.
    effective: str = ""
    # The publisher's history notes and source credits, one to a line.
    history: str = field(default="", compare=False)
    # `edition` is the day on which the file was made or released, which says only in which year it was law.
    is_edition_a_timestamp: bool = False
    # The file in which it begins and its page there, if that file has pages.
    file: str = field(default="", compare=False)
    page: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Reference:
    """A row that only points at a provision."""

    where: str = field(compare=False)
    jurisdiction: str
    id: str


def provision_from(record: Record, source: str, jurisdiction: str, code: str, edition: str) -> ProvisionRow:
    """The last three fill what the record leaves out."""
    return ProvisionRow(
        where=record.where,
        source=source,
        jurisdiction=record.name("jurisdiction") or jurisdiction,
        code=record.name("code") or code,
        edition=record.name("edition") or edition,
        id=record.identifier("id", required=True),
        parent=record.identifier("parent"),
        # Spreadsheets capitalise what is typed, and citations look for "section".
        level=record.name("level").lower() if record.from_table else record.name("level"),
        number=record.name("number"),
        heading=record.text("heading"),
        text=record.text("text"),
        absent=OPTIONAL.difference(record.values),
        history=_history(record),
    )


def _history(record: Record) -> str:
    """Text or a list of texts. Anything else under that name is ignored, as other columns are."""
    value = record.values.get("history")
    notes = value if isinstance(value, list) else [value]
    text = "\n".join(note for note in notes if isinstance(note, str))
    lines = replace(record, values={"history": text}).text("history").splitlines() if text else []
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def read_provisions(
    source: Source, jurisdiction: str = "", code: str = "", edition: str = "", columns: Columns | None = None
) -> Iterator[ProvisionRow]:
    textless = None
    for record in _records(source, jurisdiction, code, columns or {}):
        textless = textless is not False and "text" not in record.values
        row = provision_from(record, source.name, jurisdiction, code, edition)
        if "text" not in record.values and "heading" not in record.values:
            raise record.error('there is neither "heading" nor "text"; is this a file of provisions?')
        if not row.jurisdiction:
            raise record.error('"jurisdiction" is missing; add it to the rows or give one for the whole import.')
        yield row
    if textless:
        raise InvalidInput(f'{source.name}: no row has "text"; what does this file call the words of a provision?')


def _records(source: Source, jurisdiction: str, code: str, columns: Columns) -> Iterator[Record]:
    """In a file without ids, the numbers stand for them."""
    records = mapped_records(source, FIELDS, ["id", "text"], columns)
    try:
        first = list(islice(records, 1))
    except MissingColumns as without_ids:
        records = mapped_records(source, FIELDS, ["number", "text"], columns)
        try:
            first = list(islice(records, 1))
        except MissingColumns:
            raise without_ids from None
    if first and "id" not in first[0].values and "number" in first[0].values:
        return _numbers_as_ids(chain(first, records), jurisdiction, code)
    return chain(first, records)


def _numbers_as_ids(records: Iterable[Record], jurisdiction: str, code: str) -> Iterator[Record]:
    seen: dict[tuple[str, str], Record] = {}
    for record in records:
        if record.identifier("id"):
            raise record.error('this row has an "id" and the first has none; give one to all rows or to none.')
        prefix = record.name("code") or code or record.name("jurisdiction") or jurisdiction
        identifier = f"{prefix}/{record.name('number', required=True)}"
        if seen.setdefault((record.name("jurisdiction").casefold(), identifier), record).values != record.values:
            raise record.error('this number stands twice, so the table needs a column "id".')
        values = {"level": "section", **record.values, "id": identifier}
        if parent := record.identifier("parent"):
            values["parent"] = f"{prefix}/{parent}"
        yield replace(record, values=values)


def read_references(source: Source) -> Iterator[Reference]:
    for record in read_records(source, ["jurisdiction", "id"]):
        yield Reference(
            record.where, record.name("jurisdiction", required=True), record.identifier("id", required=True)
        )

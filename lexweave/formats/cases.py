"""Rows of decided cases, and of facts to predict for."""

import datetime
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lexweave.errors import InvalidInput
from lexweave.formats.case_labels import labels_among
from lexweave.formats.charges import split_charges
from lexweave.formats.days import read_day
from lexweave.formats.reading import Columns, mapped_records
from lexweave.formats.record import MAX_LIST_LENGTH, MAX_NAME_LENGTH, Record, cell_entries
from lexweave.formats.sources import Source

FIELDS = ("id", "fact", "statutes", "charges", "year", "date")
SPLITS = {"": "", "train": "train", "valid": "valid", "validation": "valid", "dev": "valid", "test": "test"}
MAX_STATUTES_LENGTH = MAX_LIST_LENGTH * MAX_NAME_LENGTH
# A date's cell that has lost its format shows the days since this one. Five digits reach from 1927 to 2091.
_SERIAL_ORIGIN = datetime.date(1899, 12, 30)
_SERIAL_DAY = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")


@dataclass(frozen=True, slots=True)
class CaseRow:
    where: str = field(compare=False)
    id: str
    fact: str
    statutes: list[str]
    charges: list[str]
    year: int | None
    split: str = ""
    date: datetime.date | None = None
    # What its statutes say that gave no law and number.
    unread: tuple[str, ...] = field(default=(), compare=False)
    # Its date, if that is neither one certain day nor a year.
    unread_date: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class FactRow:
    id: str | int | None
    fact: str
    # As 2021-07-01, or a year alone, or empty.
    date: str = ""


def read_cases(
    source: Source, columns: Columns | None = None, stored: frozenset[str] = frozenset()
) -> Iterator[CaseRow]:
    """`stored` are the labels that the data set has already."""
    for record in _records(source, ("id", "fact", "statutes"), columns or {}):
        yield case_from(record, stored)


def case_from(record: Record, stored: frozenset[str] = frozenset()) -> CaseRow:
    identifier, fact = record.identifier("id", required=True), record.text("fact", required=True)
    statutes, unread = _statutes(record, stored)
    year, day, unread_date = _date(record)
    return CaseRow(
        where=record.where,
        id=identifier,
        fact=fact,
        statutes=statutes,
        charges=_charges(record),
        year=record.year("year") or year,
        split=_split(record),
        date=day,
        unread=unread,
        unread_date=unread_date,
    )


def read_facts(source: Source, columns: Columns | None = None) -> Iterator[FactRow]:
    for record in _records(source, ("id", "fact"), columns or {}):
        identifier = record.identifier_as_given("id")
        if "fact" not in record.values:
            raise record.error('"fact" is missing.')
        year, day, _ = _date(record)
        yield FactRow(identifier, record.text("fact"), str(day or year or ""))


def _records(source: Source, required: tuple[str, ...], columns: Columns) -> Iterator[Record]:
    return map(_from_cail, mapped_records(source, FIELDS, required, columns))


def _from_cail(record: Record) -> Record:
    """CAIL2018 has no ids, numbers the articles of the Criminal Law alone, and brackets the parts of some charges."""
    meta = record.values.get("meta")
    if not isinstance(meta, dict) or "relevant_articles" not in meta:
        return record
    inner = Record(record.where, meta)
    converted = {
        "id": hashlib.sha256((record.text("fact") + repr(sorted(meta.items()))).encode(errors="replace")).hexdigest()[
            :16
        ],
        "statutes": [f"刑法:{article}" for article in inner.names("relevant_articles")],
        "charges": [charge.replace("[", "").replace("]", "") for charge in inner.names("accusation")],
    }
    return replace(record, values={**converted, **record.values})


def _split(record: Record) -> str:
    if (split := SPLITS.get(record.name("split").lower())) is None:
        raise record.error('"split" must be train, valid or test.')
    return split


class _Dated(NamedTuple):
    year: int | None = None
    day: datetime.date | None = None
    unread: str = ""


def _date(record: Record) -> _Dated:
    """Files may use this column for anything, so what is no certain day gives at most its year, and is not refused."""
    value = record.values.get("date")
    if isinstance(value, datetime.date):
        return _Dated(value.year, value.date() if isinstance(value, datetime.datetime) else value)
    written = "" if value is None else str(value).strip()[:MAX_NAME_LENGTH]
    if serial := _SERIAL_DAY.fullmatch(written):
        day = _SERIAL_ORIGIN + datetime.timedelta(days=int(serial[1]))
        return _Dated(day.year, day)
    with suppress(InvalidInput):
        day = read_day(written.removesuffix(".0"))
        return _Dated(day.year, day)
    years = {int(year) for year in _YEAR.findall(written)}
    is_read = re.fullmatch(r"(?:\d{4}(?:[.,]0+)?)?", written)
    return _Dated(years.pop() if len(years) == 1 else None, None, "" if is_read else written)


def _charges(record: Record) -> list[str]:
    entries = record.names("charges")
    if record.from_table and not record.text("charges").lstrip().startswith("["):
        entries = [part for entry in entries for part in entry.split(";")]
    charges = (charge.strip() for entry in entries for charge in split_charges(entry))
    return list(dict.fromkeys(filter(None, charges)))


def _statutes(record: Record, stored: frozenset[str]) -> tuple[list[str], tuple[str, ...]]:
    written = record.values.get("statutes")
    if record.from_table and written is not None:
        written = cell_entries(record.text("statutes", limit=MAX_STATUTES_LENGTH))
    elif isinstance(written, str) and "《" in written:
        written = cell_entries(written)
    if not isinstance(written, list):
        return record.names("statutes", required=True), ()
    entries = [Record(record.where, {"statutes": entry}).text("statutes") for entry in written]
    if sum(map(len, entries)) > MAX_STATUTES_LENGTH:
        raise record.error(f'"statutes" is longer than {MAX_STATUTES_LENGTH:,} characters.')
    readings = [labels_among(entry, stored) for entry in entries]
    for entry, reading in zip(entries, readings, strict=True):
        if "《" in entry and reading.labels == reading.unread and reading.labels[0] not in stored:
            raise record.error(f"no article can be read from the citation {entry[:60]!r}.")
    labels = Record(record.where, {"statutes": [label for reading in readings for label in reading.labels]})
    return labels.names("statutes"), tuple(words for reading in readings for words in reading.unread)

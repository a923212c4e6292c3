"""Rows of decided cases, and of facts to predict for."""

import datetime
import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lexweave.errors import InvalidInput
from lexweave.formats.case_details import DETAILS, columns_for, read_details
from lexweave.formats.case_labels import labels_among
from lexweave.formats.charges import split_charges
from lexweave.formats.days import read_day
from lexweave.formats.reading import Columns, mapped_records
from lexweave.formats.record import MAX_LIST_LENGTH, MAX_NAME_LENGTH, Record, cell_entries, column_name
from lexweave.formats.sources import Source

FIELDS = ("id", "fact", "statutes", "charges", "year", "date")
CASE_FIELDS = (*FIELDS, *DETAILS)
SPLITS = {"": "", "train": "train", "valid": "valid", "validation": "valid", "dev": "valid", "test": "test"}
MAX_STATUTES_LENGTH = MAX_LIST_LENGTH * MAX_NAME_LENGTH
# A date's cell that has lost its format shows the days since this one. Five digits reach from 1927 to 2091.
_SERIAL_ORIGIN = datetime.date(1899, 12, 30)
_SERIAL_DAY = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")


class Dated(NamedTuple):
    year: int | None = None
    day: datetime.date | None = None
    unread: str = ""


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
    # Those of its name, court, link and outcome for which it has a column. A repeated row may differ in them.
    details: Mapping[str, str] = field(default_factory=dict, compare=False)
    # From a column such as "decision date", where it has no "date".
    decided: Dated | None = field(default=None, compare=False)
    # Which of "year" and "date" it has a column for, under any name.
    time_columns: frozenset[str] = field(default=frozenset(["year", "date"]), compare=False)
    # Why a detail or the day of the decision was left out.
    left_out: tuple[str, ...] = field(default=(), compare=False)

    @property
    def time(self) -> tuple[int | None, datetime.date | None]:
        """Its year and its day, from whichever columns have them."""
        return (self.year or self.decided.year, self.decided.day) if self.decided else (self.year, self.date)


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
    mapped = {name: column_name(title) for name, title in (columns or {}).items() if title.strip()}
    for record in _records(source, CASE_FIELDS, ("id", "fact", "statutes"), columns or {}):
        yield _with_details(case_from(record, stored), record, mapped)


def _with_details(row: CaseRow, record: Record, mapped: Columns) -> CaseRow:
    details, left_out = read_details(record, mapped)
    time_columns, decided = {"year", "date"}.intersection(record.values), None
    titles = () if row.date or row.unread_date or "date" in mapped else columns_for("date", record, mapped)
    if titles:
        readings = {title: _date(record, title) for title in titles}
        title = next((title for title in titles if any(readings[title])), titles[0])
        if row.year and readings[title].year not in (None, row.year):
            # The year may be that of the events, and a day would overrule it in choosing the statutes' wording.
            left_out.append(f'"{title}" is not in the case\'s year, {row.year}; map it to "date" if it should count.')
        else:
            decided = readings[title]
            time_columns.add("date")
    return replace(
        row,
        details=details,
        decided=decided,
        time_columns=frozenset(time_columns),
        left_out=tuple(left_out),
        unread_date=decided.unread if decided else row.unread_date,
    )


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
    for record in _records(source, FIELDS, ("id", "fact"), columns or {}):
        identifier = record.identifier_as_given("id")
        if "fact" not in record.values:
            raise record.error('"fact" is missing.')
        year, day, _ = _date(record)
        yield FactRow(identifier, record.text("fact"), str(day or year or ""))


def _records(source: Source, fields: tuple[str, ...], required: tuple[str, ...], columns: Columns) -> Iterator[Record]:
    return map(_from_cail, mapped_records(source, fields, required, columns))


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


def _date(record: Record, column: str = "date") -> Dated:
    """Files may use this column for anything, so what is no certain day gives at most its year, and is not refused."""
    value = record.values.get(column)
    if isinstance(value, datetime.date):
        return Dated(value.year, value.date() if isinstance(value, datetime.datetime) else value)
    written = "" if value is None else str(value).strip()[:MAX_NAME_LENGTH]
    if serial := _SERIAL_DAY.fullmatch(written):
        day = _SERIAL_ORIGIN + datetime.timedelta(days=int(serial[1]))
        return Dated(day.year, day)
    with suppress(InvalidInput):
        day = read_day(written.removesuffix(".0"))
        return Dated(day.year, day)
    years = {int(year) for year in _YEAR.findall(written)}
    is_read = re.fullmatch(r"(?:\d{4}(?:[.,]0+)?)?", written)
    return Dated(years.pop() if len(years) == 1 else None, None, "" if is_read else written)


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

"""The values in a row of answers: the answer of any kind, its period, and its outside sources."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from lexweave.errors import InvalidInput
from lexweave.formats.day_columns import DayReader
from lexweave.formats.record import MAX_LIST_LENGTH, Record, cell_entries

MAX_VALUE_LENGTH = 20_000
# Our names come first, and LawAtlas's after them.
_EFFECTIVE = ("effective", "effective date", "effective_date")
_UNTIL = ("until", "valid through date", "valid_through_date", "valid through")
_NO_DAY = ("", ".")
# Of the letters of two names. One letter that is dropped or doubled passes, and "effective_dating" does not.
_MISSPELT = 0.88


class SourceRow(NamedTuple):
    """A regulation, a case, or law that is not loaded."""

    citation: str
    url: str = ""
    quote: str = ""


def as_written(value: object) -> object:
    """A number, a date or a truth value as an answer spells it. Anything else is left as it is."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, int | float):
        return f"{Decimal(str(value)).normalize():f}"
    if isinstance(value, datetime):
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date) else value


def answer_of(record: Record) -> tuple[tuple[str, ...], str]:
    """Its entries, and a table's cell as a whole. A single entry needs no list around it."""
    value = as_written(record.values.get("answer"))
    written = ""
    if record.from_table:
        written = _text(record, "answer", value)
        value = cell_entries(written)
        if written.startswith("[") and value != [written] and len(value) <= 1:
            written = ""
    entries = value if isinstance(value, list) else [value]
    if len(entries) > MAX_LIST_LENGTH:
        raise record.error(f'"answer" has more than {MAX_LIST_LENGTH} entries.')
    tidied = (" ".join(_text(record, "answer", as_written(entry)).split()) for entry in entries)
    return tuple(dict.fromkeys(filter(None, tidied))), written


def written_dates(records: Iterable[Record]) -> Iterator[object]:
    return (record.values.get(name) for record in records for name in (*_EFFECTIVE, *_UNTIL))


def period_of(record: Record, days: DayReader) -> tuple[date | None, date | None]:
    for name in record.values:
        if meant := _date_meant_by(name):
            raise record.error(f'"{name}" is not read. If it is a date of the period, spell it "{meant}".')
    effective, until = _day(record, _EFFECTIVE, days), _day(record, _UNTIL, days)
    if effective and until and until < effective:
        raise record.error(f'"until" ({until}) is before "effective" ({effective}).')
    # Databases write the last day there is for a period that has no end.
    return effective, None if until == date.max else until


def dating_of(record: Record, end: str) -> str:
    """What is known of the day at that end of the period."""
    return str(_stand_in(record, end).get("dating", "day"))


def sources_of(record: Record) -> tuple[SourceRow, ...]:
    """Each is a citation, or has "citation", "url" and "quote"."""
    entries = record.values.get("sources") or []
    if record.from_table:
        entries = [entry for entry in cell_entries(record.text("sources")) if str(entry).strip()]
    if not isinstance(entries, list):
        entries = [entries]
    if len(entries) > MAX_LIST_LENGTH:
        raise record.error(f'"sources" has more than {MAX_LIST_LENGTH} entries.')
    sources = []
    for entry in entries:
        source = Record(f'{record.where}, "sources"', entry if isinstance(entry, dict) else {"citation": entry})
        if unknown := set(source.values) - set(SourceRow._fields):
            raise source.error(f'a source has "citation", "url" and "quote", not "{min(map(str, unknown))}".')
        source.text("citation", required=True)
        sources.append(SourceRow(*(source.name(name, limit=MAX_VALUE_LENGTH) for name in SourceRow._fields)))
    return tuple(sources)


def _text(record: Record, field: str, value: object) -> str:
    return Record(record.where, {field: value}, record.from_table).name(field, limit=MAX_VALUE_LENGTH)


def _stand_in(record: Record, end: str) -> dict[str, object]:
    """The day by which an export orders a period whose true day is unknown. A day that the row states goes first."""
    stand_ins = record.values.get("stand_ins") or {}
    if record.values.get(end) or (isinstance(stand_ins, dict) and end not in stand_ins):
        return {}
    stand_in = stand_ins[end] if isinstance(stand_ins, dict) else None
    if not isinstance(stand_in, dict) or stand_in.get("dating") not in ("year", "import", "unknown"):
        raise record.error('"stand_ins" must be as the JSON export of a survey writes it.')
    return stand_in


@lru_cache(maxsize=256)
def _date_meant_by(name: str) -> str:
    """Other unknown fields are ignored, but without this one an answer would hold for days that nobody coded."""
    names = (*_EFFECTIVE, *_UNTIL)
    return "" if name in names else "".join(get_close_matches(name.casefold(), names, 1, _MISSPELT))


def _day(record: Record, names: Iterable[str], days: DayReader) -> date | None:
    for name in names:
        value = _stand_in(record, name).get("day", record.values.get(name))
        if value is not None and str(value).strip() not in _NO_DAY:
            try:
                return days.read(as_written(value))
            except InvalidInput as error:
                raise record.error(f'"{name}": {error}') from error
    return None

"""JSON Lines in and out. A JSON list of rows, or rows spread over several lines, are read as well."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from lexweave.errors import InvalidInput
from lexweave.formats.record import Record, column_name

_VALUE_START = re.compile(r"[^\s\ufeff]")


def json_line(row: Mapping[str, object]) -> str:
    return json.dumps(row, ensure_ascii=False) + "\n"


def json_records(name: str, text: str) -> Iterator[Record]:
    for where, value in _values(name, text):
        rows: Iterable[tuple[str, object]] = [(where, value)]
        if isinstance(value, list):
            rows = ((f"{where}, item {number}", item) for number, item in enumerate(value, start=1))
        for place, row in rows:
            if not isinstance(row, dict):
                raise InvalidInput(f'{place}: a row must be a JSON object, such as {{"id": …}}.')
            yield Record(place, {column_name(key): value for key, value in row.items()})


def _values(name: str, text: str) -> Iterator[tuple[str, object]]:
    decoder = json.JSONDecoder()
    line = 1
    counted = 0
    end = 0
    while start := _VALUE_START.search(text, end):
        passed = text[counted : start.start()]
        line += passed.count("\n") + passed.count("\r") - passed.count("\r\n")
        counted, where = start.start(), f"{name}, line {line}"
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            # A row that was cut short fails where the next begins; only a list's own line number would mislead.
            where = f"{name}, line {error.lineno}" if start[0] == "[" else where
            raise InvalidInput(f"{where}: not valid JSON ({error.msg.removesuffix(' at')}).") from error
        except (RecursionError, ValueError) as error:
            raise InvalidInput(f"{where}: the JSON is nested too deeply or holds too long a number.") from error
        yield where, value

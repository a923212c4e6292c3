"""One row of a user's file, with the checks that its values must pass."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from lexweave.errors import InvalidInput

MAX_NAME_LENGTH = 200
MAX_ID_LENGTH = 500
MAX_TEXT_LENGTH = 2_000_000
MAX_LIST_LENGTH = 200
LIST_SEPARATOR = "|"
_YES_OR_NO = dict.fromkeys(["true", "yes", "1", "1.0", "x"], True) | dict.fromkeys(
    ["false", "no", "0", "0.0", ""], False
)
_FORMULA_ERRORS = frozenset(["#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"])
# Neither database can store these.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def column_name(title: object) -> str:
    return " ".join(str(title).split()).casefold()


def clean_name(name: str, what: str) -> str:
    """A name as it is stored, with its white space tidied."""
    name = " ".join(name.split())
    if not name:
        raise InvalidInput(f"The {what} is empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise InvalidInput(f"The {what} is longer than {MAX_NAME_LENGTH} characters.")
    if _UNSTORABLE.search(name):
        raise InvalidInput(f"The {what} holds a character that is not text.")
    return name


def optional_name(name: str, what: str) -> str:
    return clean_name(name, what) if name.strip() else ""


def cell_entries(cell: str) -> list:
    """A list in a cell has separators, or is written as JSON or pandas would write it."""
    if cell.lstrip().startswith("[") and len(cell) <= MAX_LIST_LENGTH * MAX_NAME_LENGTH:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            if isinstance(entries := ast.literal_eval(cell.strip()), list):
                return entries
    return cell.split(LIST_SEPARATOR)


@dataclass(frozen=True, slots=True)
class Record:
    where: str
    values: Mapping[str, object]
    # In a table every value is a cell, so a list is one text with separators.
    from_table: bool = False

    def error(self, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.where}: {cause}")

    def text(self, field: str, *, required: bool = False, limit: int = MAX_TEXT_LENGTH) -> str:
        text = self._as_text(field, self.values.get(field), limit)
        if required and not text.strip():
            raise self.error(f'"{field}" is {"empty" if field in self.values else "missing"}.')
        return text

    def name(self, field: str, *, required: bool = False, limit: int = MAX_NAME_LENGTH) -> str:
        return self.text(field, required=required, limit=limit).strip()

    def identifier(self, field: str, *, required: bool = False) -> str:
        return self.name(field, required=required, limit=MAX_ID_LENGTH)

    def identifier_as_given(self, field: str) -> str | int:
        """A numeric id goes back out as a number, so that the answers join to the user's own rows."""
        identifier, given = self.identifier(field, required=True), self.values[field]
        if isinstance(given, float) and given.is_integer() and not self.from_table:
            given = int(given)
        return given if isinstance(given, int) else identifier

    def names(self, field: str, *, required: bool = False) -> list[str]:
        """`required` asks for the list to be there; it may still be empty."""
        value = self.values.get(field)
        if value is None:
            if required:
                raise self.error(f'"{field}" is missing.')
            return []
        if self.from_table:
            value = cell_entries(self.text(field))
        if not isinstance(value, list):
            raise self.error(f'"{field}" must be a list, such as ["first", "second"].')
        if len(value) > MAX_LIST_LENGTH:
            raise self.error(f'"{field}" has more than {MAX_LIST_LENGTH} entries.')
        tidied = (" ".join(self._as_text(field, entry, MAX_NAME_LENGTH).split()) for entry in value)
        return list(dict.fromkeys(filter(None, tidied)))

    def flag(self, field: str) -> bool:
        value = self.values.get(field)
        if (answer := _YES_OR_NO.get("" if value is None else str(value).strip().lower())) is None:
            raise self.error(f'"{field}" must be true or false.')
        return answer

    def year(self, field: str) -> int | None:
        text = self.name(field)
        if not text:
            return None
        if not (match := re.fullmatch(r"([12]\d{3})(?:[.,]0+)?", text)):
            raise self.error(f'"{field}" must be a year of four digits, not {text!r}.')
        return int(match[1])

    def _as_text(self, field: str, value: object, limit: int) -> str:
        if value is None:
            return ""
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            if self.from_table:
                raise self.error(f'the spreadsheet turned "{field}" into {value}; format that column as text.')
            raise self.error(f'"{field}" must be text.')
        text = str(value)
        if self.from_table and text in _FORMULA_ERRORS:
            raise self.error(f'"{field}" holds the spreadsheet\'s error {text}; mend or empty that cell.')
        if len(text) > limit:
            raise self.error(f'"{field}" is longer than {limit:,} characters.')
        if "\0" in text or (not text.isascii() and _UNSTORABLE.search(text)):
            raise self.error(f'"{field}" holds a NUL or half of a surrogate pair, which is not text.')
        return text

"""A survey's questions as rows: the one check of a row, and files of them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lexweave.errors import InvalidInput
from lexweave.formats.reading import read_records, without_repeats
from lexweave.formats.record import LIST_SEPARATOR, Record, cell_entries, clean_name, optional_name
from lexweave.formats.sources import Source

MAX_QUESTION_LENGTH = 1000
MAX_DEFINITION_LENGTH = 5000
MAX_OPTIONS = 100
CHOICE_KINDS = ("single", "multi")
VALUE_KINDS = ("number", "date", "text")
YES_NO = ("Yes", "No")
LEADING_COLUMNS = ("Jurisdictions", "Effective Date", "Valid Through Date")
MAPS_TO = "=>"
OPTIONAL_FIELDS = ("unit", "definition", "parent", "applies_after", "exclusive")
_YES_NO_KINDS = ("yes-no", "yes/no", "yes_no", "binary")


@dataclass(frozen=True)
class QuestionRow:
    id: str
    question: str
    kind: str
    options: tuple[str, ...]
    where: str = field(default="", compare=False)
    # For a question that has answers: that it still means the same, and the new words of its old options. The
    # answers of an option that maps to None are reopened.
    same_meaning: bool = False
    mapping: Mapping[str, str | None] | None = field(default=None, hash=False)
    unit: str = ""
    definition: str = ""
    # The id of the question whose answer decides whether this one applies, and the words of the options that do.
    parent: str = ""
    applies_after: tuple[str, ...] = ()
    # The options that cannot be chosen together with another.
    exclusive: tuple[str, ...] = ()
    # Those of OPTIONAL_FIELDS that the row says nothing of. A stored question keeps what it has there.
    left_out: frozenset[str] = field(default=frozenset(), compare=False)

    def as_row(self) -> dict[str, Any]:
        """Without the optional fields that are empty."""
        row = {"id": self.id, "question": self.question, "kind": self.kind, "options": list(self.options)}
        optional = {name: getattr(self, name) for name in OPTIONAL_FIELDS}
        return row | {
            name: value if isinstance(value, str) else list(value) for name, value in optional.items() if value
        }


def checked_question(
    id: str,
    question: str,
    kind: str,
    options: Sequence[str] = (),
    unit: str = "",
    definition: str = "",
    parent: str = "",
    applies_after: Sequence[str] = (),
    exclusive: Sequence[str] = (),
) -> QuestionRow:
    """A yes/no question is a single choice between those two. Only the survey can tell whether `parent` fits."""
    kind, options = _checked_options(kind.strip().casefold(), _options(options))
    if not 0 < len(question := " ".join(question.split())) <= MAX_QUESTION_LENGTH:
        raise InvalidInput(f"A question has 1 to {MAX_QUESTION_LENGTH:,} characters.")
    if (id := clean_name(id, "question's id")).startswith("_") or id.casefold() in map(str.casefold, LEADING_COLUMNS):
        raise InvalidInput(f"Exports have a column like {id!r} of their own; choose another id.")
    if (unit := optional_name(unit, "unit")) and kind != "number":
        raise InvalidInput("Only a number question has a unit.")
    if len(definition := "\n".join(definition.strip().splitlines())) > MAX_DEFINITION_LENGTH:
        raise InvalidInput(f"A definition has at most {MAX_DEFINITION_LENGTH:,} characters.")
    if (exclusive := _options(exclusive)) and kind != "multi":
        raise InvalidInput("Only in a question of the kind multi can an option exclude the others.")
    parent = optional_name(parent, "parent's id")
    if bool(parent) != bool(applies_after := _options(applies_after)):
        raise InvalidInput("A child question needs both its parent and the parent's answers after which it applies.")
    return QuestionRow(
        id,
        question,
        kind,
        tuple(options),
        unit=unit,
        definition=definition,
        parent=parent,
        applies_after=tuple(applies_after),
        exclusive=among(exclusive, options),
    )


def patched(stored: QuestionRow, given: Mapping[str, Any]) -> QuestionRow:
    """`stored` with the given fields in place of its own, less whatever has no meaning beside them."""
    kept = stored.as_row()
    kind = given.get("kind", stored.kind).strip().casefold()
    if kind in VALUE_KINDS:
        kept["options"] = []
    if kind != "number":
        kept["unit"] = ""
    if not given.get("parent", stored.parent):
        kept["applies_after"] = []
    fields: dict[str, Any] = {**kept, "exclusive": [], **given}
    row = checked_question(**fields)
    if "exclusive" in given or kind != "multi":
        return row
    still_exclusive = {option.casefold() for option in stored.exclusive}
    return replace(row, exclusive=tuple(option for option in row.options if option.casefold() in still_exclusive))


def among(named: Iterable[str], options: Sequence[str]) -> tuple[str, ...]:
    """The named options, as `options` spells and orders them."""
    known = {option.casefold() for option in options}
    wanted = {name.casefold(): name for name in named}
    for folded, name in wanted.items():
        if folded not in known:
            raise InvalidInput(f"{name!r} is not one of the options: {'; '.join(options)}.")
    return tuple(option for option in options if option.casefold() in wanted)


def read_questions(source: Source) -> list[QuestionRow]:
    rows = map(_question, read_records(source, ["id", "question", "kind"]))
    return without_repeats(rows, lambda row: row.id.casefold(), "id")[0]


def question_table(rows: Iterable[QuestionRow]) -> Iterator[list[object]]:
    """For a CSV file or a sheet, which `read_questions` takes back."""
    columns = ["id", "question", "kind", "options", *OPTIONAL_FIELDS]
    yield [*columns]
    for row in rows:
        values = [getattr(row, column) for column in columns]
        yield [value if isinstance(value, str) else _list_cell(value) for value in values]


def _list_cell(entries: Sequence[str]) -> str:
    joined = f" {LIST_SEPARATOR} ".join(entries)
    if not entries or [str(entry).strip() for entry in cell_entries(joined)] == list(entries):
        return joined
    # An entry holds the separator.
    return json.dumps(list(entries), ensure_ascii=False)


def _options(typed: Iterable[str]) -> list[str]:
    return [clean_name(option, "option") for option in typed if option.strip()]


def _checked_options(kind: str, options: list[str]) -> tuple[str, list[str]]:
    if kind in _YES_NO_KINDS:
        if {option.casefold() for option in options} - {"yes", "no"}:
            raise InvalidInput("A yes/no question has no other options.")
        return "single", list(YES_NO)
    if kind not in (*CHOICE_KINDS, *VALUE_KINDS):
        raise InvalidInput(f"The kind is single, multi, yes-no, number, date or text, not {kind!r}.")
    if kind in VALUE_KINDS and options:
        raise InvalidInput(f"A {kind} question has no options.")
    if kind in CHOICE_KINDS and not 2 <= len(options) <= MAX_OPTIONS:
        raise InvalidInput(f"A question has 2 to {MAX_OPTIONS} options, not {len(options)}.")
    if len({option.casefold() for option in options}) < len(options):
        raise InvalidInput("Two of the options are the same.")
    return kind, options


def _question(record: Record) -> QuestionRow:
    record = replace(record, values={name.replace(" ", "_"): value for name, value in record.values.items()})
    fields: dict[str, Any] = {
        "id": record.name("id", required=True),
        "question": record.text("question", required=True),
        "kind": record.name("kind", required=True),
        "options": record.names("options"),
        "unit": record.name("unit"),
        "definition": record.text("definition"),
        "parent": record.name("parent"),
        "applies_after": _one_or_more(record, "applies_after"),
        "exclusive": _one_or_more(record, "exclusive"),
    }
    try:
        row = checked_question(**fields)
    except InvalidInput as error:
        raise record.error(str(error)) from error
    return replace(
        row,
        where=record.where,
        same_meaning=record.flag("same_meaning"),
        mapping=_mapping(record),
        left_out=frozenset(OPTIONAL_FIELDS) - set(record.values),
    )


def _one_or_more(record: Record, field: str) -> list[str]:
    if not record.from_table and isinstance(record.values.get(field), str):
        return [record.name(field)]
    return record.names(field)


def _mapping(record: Record) -> dict[str, str | None] | None:
    if not (pairs := record.values.get("mapping")):
        return None
    if record.from_table:
        entries = [entry.partition(MAPS_TO) for entry in record.names("mapping")]
        if not all(arrow for _, arrow, _ in entries):
            raise record.error(f'"mapping" must be like "Old words {MAPS_TO} New words | Dropped option {MAPS_TO}".')
        mapping = {old.strip(): new.strip() or None for old, _, new in entries}
        if len(mapping) < len(entries):
            raise record.error('"mapping" names an option twice.')
        return mapping
    if not isinstance(pairs, dict):
        raise record.error('"mapping" must be like {"Old words": "New words", "Dropped option": null}.')
    return {old: Record(record.where, pairs).name(old) or None for old in pairs}

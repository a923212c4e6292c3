"""Files of a survey's questions, and of answers that people have confirmed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from lexweave.errors import InvalidInput
from lexweave.formats.answer_cells import SourceRow, answer_of, period_of, sources_of, written_dates
from lexweave.formats.answer_periods import in_sequence
from lexweave.formats.day_columns import DayReader
from lexweave.formats.reading import read_records, require_rows, without_repeats
from lexweave.formats.record import MAX_LIST_LENGTH, Record, cell_entries, clean_name
from lexweave.formats.sources import Source

MAX_QUESTION_LENGTH, MAX_NOTE_LENGTH = 1000, 5000
MAX_DEFINITION_LENGTH = 5000
MAX_TEXT_ANSWER_LENGTH = 2000
MAX_OPTIONS = 26
CHOICE_KINDS = ("single", "multi")
VALUE_KINDS = ("number", "date", "text")
YES_NO = ("Yes", "No")
LEADING_COLUMNS = ("Jurisdictions", "Effective Date", "Valid Through Date")
MAPS_TO = "=>"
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


@dataclass(frozen=True)
class AnswerStep:
    """An answer in the words that the question had when `user` gave it, or mapped it."""

    user: str
    question: str
    answer: tuple[str, ...]


@dataclass(frozen=True)
class AnswerRow:
    question: str
    jurisdiction: str
    # Confirmed or silent. A row in any other state holds nobody's decision.
    state: str
    answer: tuple[str, ...]
    evidence: tuple[str, ...]
    quotes: tuple[str, ...]
    note: str
    user: str
    edition: str
    where: str = field(compare=False)
    # For each of `evidence`, if the file says so: who ticked it, and who picked its quotation.
    cited_by: tuple[str, ...] = ()
    quoted_by: tuple[str, ...] = ()
    # What the reviewer was asked and answered, if the file says so, and each editor's mapping of that since.
    given: AnswerStep | None = None
    mappings: tuple[AnswerStep, ...] = ()
    # The first and the last day on which it holds.
    effective: date | None = None
    until: date | None = None
    sources: tuple[SourceRow, ...] = ()
    # For each of `evidence`, if the file says so: the subsection, such as "(c)(2)".
    pinpoints: tuple[str, ...] = ()
    # None unless the row says that the code has no such law. Then it lists what was searched.
    searched: tuple[str, ...] | None = None
    # A table's cell before it was split into options, which is the answer to a question without options.
    written: str = field(default="", compare=False)

    def answer_for(self, has_options: bool) -> tuple[str, ...]:
        return self.answer if has_options or not self.written else (self.written,)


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
    """A yes/no question is a single choice between those two."""
    kind, options = kind.strip().casefold(), [clean_name(own, "option") for own in options if own.strip()]
    if kind in _YES_NO_KINDS:
        if {own.casefold() for own in options} - {"yes", "no"}:
            raise InvalidInput("A yes/no question has no other options.")
        kind, options = "single", list(YES_NO)
    if kind not in (*CHOICE_KINDS, *VALUE_KINDS):
        raise InvalidInput(f"The kind is single, multi, yes-no, number, date or text, not {kind!r}.")
    if kind in VALUE_KINDS and options:
        raise InvalidInput(f"A {kind} question has no options.")
    if kind in CHOICE_KINDS and not 2 <= len(options) <= MAX_OPTIONS:
        raise InvalidInput(f"A question has 2 to {MAX_OPTIONS} options, not {len(options)}.")
    if len({own.casefold() for own in options}) < len(options):
        raise InvalidInput("Two of the options are the same.")
    if not 0 < len(question := " ".join(question.split())) <= MAX_QUESTION_LENGTH:
        raise InvalidInput(f"A question has 1 to {MAX_QUESTION_LENGTH:,} characters.")
    if (id := clean_name(id, "question's id")).startswith("_") or id.casefold() in map(str.casefold, LEADING_COLUMNS):
        raise InvalidInput(f"Exports have a column like {id!r} of their own; choose another id.")
    return QuestionRow(
        id,
        question,
        kind,
        tuple(options),
        unit=unit,
        definition=definition,
        parent=parent,
        applies_after=tuple(applies_after),
        exclusive=tuple(exclusive),
    )


def read_questions(source: Source) -> list[QuestionRow]:
    rows = map(_question, read_records(source, ["id", "question", "kind"]))
    return without_repeats(rows, lambda row: row.id.casefold(), "id")[0]


def read_answers(source: Source, by_user: bool = False) -> list[AnswerRow]:
    """A cell's periods come together, the earliest first. With `by_user`, each user may answer the same cell."""
    cells: dict[tuple[str, str, str], list[AnswerRow]] = defaultdict(list)
    for row in require_rows(list(dict.fromkeys(_answers(source)))):
        cells[row.question.casefold(), row.jurisdiction.casefold(), row.user.casefold() if by_user else ""].append(row)
    return [row for rows in cells.values() for row in in_sequence(rows)]


def _question(record: Record) -> QuestionRow:
    id, question = record.name("id", required=True), record.text("question", required=True)
    kind, options = record.name("kind", required=True), record.names("options")
    try:
        row = checked_question(id, question, kind, options)
    except InvalidInput as error:
        raise record.error(str(error)) from error
    same_meaning = record.flag("same_meaning") or record.flag("same meaning")
    return replace(row, where=record.where, same_meaning=same_meaning, mapping=_mapping(record))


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


def _answers(source: Source) -> Iterator[AnswerRow]:
    records = list(read_records(source, ["question", "jurisdiction", "answer"]))
    days = DayReader(written_dates(records))
    for record in records:
        answer, written = answer_of(record)
        effective, until = period_of(record, days)
        quotes = record.values.get("quotes")
        yield AnswerRow(
            record.name("question", required=True),
            record.name("jurisdiction", required=True),
            record.name("state").casefold() or ("confirmed" if answer else "unanswered"),
            tuple(answer),
            tuple(record.names("evidence")),
            tuple(map(str, quotes)) if isinstance(quotes, list) else (),
            record.text("note", limit=MAX_NOTE_LENGTH),
            record.name("user"),
            record.name("edition", limit=MAX_NOTE_LENGTH),
            record.where,
            _choosers(record, "cited_by"),
            _choosers(record, "quoted_by"),
            _step(record, "given", record.values["given"]) if record.values.get("given") else None,
            tuple(_step(record, "mappings", step) for step in _listed(record, "mappings")),
            effective=effective,
            until=until,
            sources=sources_of(record),
            pinpoints=tuple(str(pinpoint or "").strip() for pinpoint in _listed(record, "pinpoints")),
            searched=_searched(record),
            written=written,
        )


def _listed(record: Record, field: str) -> list[object]:
    if not (entries := record.values.get(field)):
        return []
    if record.from_table:
        entries = cell_entries(record.text(field))
    if not isinstance(entries, list) or len(entries) > MAX_LIST_LENGTH:
        raise record.error(f'"{field}" must be a list of at most {MAX_LIST_LENGTH} entries.')
    return entries


def _searched(record: Record) -> tuple[str, ...] | None:
    if record.values.get("searched") in (None, ""):
        return None
    return tuple(str(search).strip() for search in _listed(record, "searched"))


def _choosers(record: Record, field: str) -> tuple[str, ...]:
    return tuple(str(entry or "").strip().casefold() for entry in _listed(record, field))


def _step(record: Record, field: str, values: object) -> AnswerStep:
    if not isinstance(values, dict):
        raise record.error(f'"{field}" must be as the JSON export of a survey writes it.')
    step = Record(f'{record.where}, "{field}"', values)
    question = step.name("question", required=True, limit=MAX_QUESTION_LENGTH)
    return AnswerStep(step.name("user", required=field == "mappings"), question, answer_of(step)[0])

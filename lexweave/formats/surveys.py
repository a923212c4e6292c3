"""Files of answers that people have confirmed. Programs import the readers of questions from here too."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from lexweave.formats.answer_cells import SourceRow, answer_of, dating_of, period_of, sources_of, written_dates
from lexweave.formats.answer_periods import in_sequence
from lexweave.formats.day_columns import DayReader
from lexweave.formats.questions import (
    CHOICE_KINDS,
    LEADING_COLUMNS,
    MAPS_TO,
    MAX_OPTIONS,
    MAX_QUESTION_LENGTH,
    VALUE_KINDS,
    YES_NO,
    QuestionRow,
    checked_question,
    read_questions,
)
from lexweave.formats.reading import read_records, require_rows
from lexweave.formats.record import MAX_LIST_LENGTH, Record, cell_entries
from lexweave.formats.sources import Source

__all__ = [
    "CHOICE_KINDS",
    "LEADING_COLUMNS",
    "MAPS_TO",
    "MAX_NOTE_LENGTH",
    "MAX_OPTIONS",
    "MAX_QUESTION_LENGTH",
    "MAX_TEXT_ANSWER_LENGTH",
    "VALUE_KINDS",
    "YES_NO",
    "AnswerRow",
    "AnswerStep",
    "QuestionRow",
    "checked_question",
    "read_answers",
    "read_questions",
]

MAX_NOTE_LENGTH = 5000
MAX_TEXT_ANSWER_LENGTH = 2000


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
    # "day", unless an export says that this end only stands in for a day that is not known.
    effective_dating: str = "day"
    until_dating: str = "day"

    @property
    def is_decided(self) -> bool:
        return self.state not in ("proposed", "unanswered", "not-applicable")

    def answer_for(self, has_options: bool) -> tuple[str, ...]:
        return self.answer if has_options or not self.written else (self.written,)


def read_answers(source: Source, by_user: bool = False) -> list[AnswerRow]:
    """A cell's periods come together, the earliest first. With `by_user`, each user may answer the same cell."""
    cells: dict[tuple[str, str, str], list[AnswerRow]] = defaultdict(list)
    rows = require_rows(list(dict.fromkeys(_answers(source))))
    for row in (row for row in rows if row.is_decided):
        cells[row.question.casefold(), row.jurisdiction.casefold(), row.user.casefold() if by_user else ""].append(row)
    return [row for periods in cells.values() for row in in_sequence(periods)] + [
        row for row in rows if not row.is_decided
    ]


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
            effective_dating=dating_of(record, "effective"),
            until_dating=dating_of(record, "until"),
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

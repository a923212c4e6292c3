"""The typed tables of a data package."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from lexweave.formats.stata import Column, with_valid_names
from lexweave.publishing.comparing import periods_by_cell
from lexweave.publishing.content import Answer, Content, Dated, Question
from lexweave.publishing.freezing.exports import Exports

STATES = "confirmed, silent (the law does not answer the question), not-applicable or unanswered"


class Table(NamedTuple):
    name: str
    description: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]


def _text(name: str, label: str) -> Column:
    return Column(name, label, "text")


JURISDICTION = _text("jurisdiction", "The jurisdiction's key")
QUESTION = _text("question", "The question's id")
DATES = [
    Column("effective", "The first day. Empty if it is open or not known", "date"),
    Column("until", "The last day, unless the next row begins on it. Empty if it is open or not known", "date"),
    _text("period", "What is known of both days, in words"),
]
SCORES = [
    Column("cells", "The answers that were compared", "integer"),
    Column("divergence", "The share of them that differed", "number"),
    Column("kappa", "Cohen's kappa. Empty where it is undefined", "number"),
]


def tables_of(content: Content, exports: Exports) -> list[Table]:
    """Those that have rows."""
    of_panel = f"A row for each jurisdiction and year, with the answers {exports.panel_rule}."
    tables = [
        _dated_rows(content),
        Table("panel", of_panel, exports.panel_columns, exports.panel_rows),
        _evidence(content),
        _codebook(content),
        _laws(content),
        _scores("pair", [_text("a", "One coder"), _text("b", "The other")], content.reliability.pairs),
        _scores("question", [QUESTION], content.reliability.questions),
        _gaps(content),
        _changes(content),
    ]
    return [table for table in tables if table.rows]


def _dates(dated: Dated) -> list[object]:
    effective = dated.effective if dated.effective_dating == "day" else None
    return [effective, dated.until if dated.until_dating == "day" else None, dated.period]


def _variables(question: Question) -> list[Column]:
    if question.kind == "multi":
        return [
            Column(f"{question.key}_{option}", f"{option}: {question.text}", "integer", {0: "No", 1: "Yes"})
            for option in question.options
        ]
    label = f"{question.text} ({question.unit})" if question.unit else question.text
    return [Column(question.key, label, question.kind if question.kind in ("number", "date") else "text")]


def _values(question: Question, answer: Answer) -> list[object]:
    is_known = answer.state == "confirmed"
    if question.kind == "multi":
        return [int(option in answer.answer) if is_known else None for option in question.options]
    if not is_known:
        return [None]
    if question.kind == "number":
        return [Decimal(answer.answer[0])]
    return [date.fromisoformat(answer.answer[0]) if question.kind == "date" else answer.answer[0]]


def _dated_rows(content: Content) -> Table:
    questions = content.questions
    columns = [
        JURISDICTION,
        _text("name", "The jurisdiction's name"),
        *DATES,
        *(column for question in questions for column in _variables(question)),
        *(_text(f"status_{question.key}", f"Of {question.key}: {STATES}") for question in questions),
    ]
    names = {jurisdiction.key: jurisdiction.name for jurisdiction in content.jurisdictions}
    rows = [
        [
            row.jurisdiction,
            names[row.jurisdiction],
            *_dates(row),
            *(value for question in questions for value in _values(question, row.answers[question.key])),
            *(_status(row, row.answers[question.key]) for question in questions),
        ]
        for row in content.rows
    ]
    description = "A row for each stretch of time in which none of a jurisdiction's answers changes."
    return Table("answers", description, with_valid_names(columns), rows)


def _status(row: Dated, answer: Answer) -> str:
    """An answer that nobody dated is no evidence of the law on the dates that other answers give to its row."""
    is_undated = answer.state in ("confirmed", "silent") and answer.effective is None and row.effective is not None
    return f"{answer.state}, undated" if is_undated else answer.state


def _evidence(content: Content) -> Table:
    columns = [
        JURISDICTION,
        QUESTION,
        *DATES,
        _text("status", "confirmed, or silent if the law does not answer the question"),
        _text("answer", "The answer. Several options are joined by semicolons"),
        _text("decided_by", "Who settled it"),
        _text("note", "Their note"),
        _text("caveat", "A warning about the cited law"),
        _text("no_such_law", "If the finding is that the code has no such law: what was searched"),
        _text("citation", "A provision with its pinpoint, or an outside source"),
        _text("quotation", "The words relied on"),
        _text("edition", "The edition that was cited"),
        Column("law", "The cited wording's number in the table law", "integer"),
        _text("url", "The address of an outside source"),
    ]
    return Table("evidence", "A row for each citation of each settled answer.", columns, list(_evidence_rows(content)))


def _evidence_rows(content: Content) -> Iterator[list[object]]:
    for cell, periods in periods_by_cell(content).items():
        for answer in periods:
            searched = "" if answer.searched is None else " | ".join(answer.searched) or "not stated"
            given = [answer.state, "; ".join(answer.answer), answer.decided_by, answer.note, answer.caveat, searched]
            grounds: list[list[object]] = [
                [cited.citation, cited.quote, cited.edition, None if cited.law is None else cited.law + 1, cited.url]
                for cited in answer.citations
            ]
            for ground in grounds or [[None] * 5]:
                yield [*cell, *_dates(answer), *given, *ground]


def _codebook(content: Content) -> Table:
    columns = [
        QUESTION,
        _text("text", "The question"),
        _text("kind", "single, multi, number, date or text"),
        _text("options", "Its options, joined by bars"),
        _text("exclusive", "The options that exclude the others"),
        _text("unit", "The unit of a number"),
        _text("definition", "What coders were told that it means"),
        _text("parent", "The question whose answer decides whether this one applies"),
        _text("applies_after", "The parent's options after which it applies"),
    ]
    rows = [
        [
            *(question.key, question.text, question.kind, " | ".join(question.options)),
            *(" | ".join(question.exclusive), question.unit, question.definition),
            *(question.parent, " | ".join(question.applies_after)),
        ]
        for question in content.questions
    ]
    return Table("codebook", "The questions.", columns, rows)


def _laws(content: Content) -> Table:
    columns = [
        Column("law", "Its number, by which the table evidence names it", "integer"),
        JURISDICTION,
        _text("id", "The provision's id"),
        _text("citation", "Its citation"),
        _text("heading", "Its heading"),
        _text("edition", "The edition that has this wording"),
        _text("file", "The file that holds its text"),
    ]
    rows = [
        [number, law.jurisdiction, law.id, law.citation, law.heading, law.edition, law_path(number)]
        for number, law in enumerate(content.laws, start=1)
    ]
    return Table("law", "The cited provisions, once for each wording.", columns, rows)


def law_path(number: int) -> str:
    """A text is a file of its own, since readers of CSV limit the length of a value."""
    return f"law/{number:05}.txt"


def _scores(grouping: str, leading: Sequence[Column], rows: Sequence[dict[str, object]]) -> Table:
    columns = [*leading, *SCORES]
    description = f"How far the independent codings agreed before they were reconciled, by {grouping}."
    values = [[row[column.name] for column in columns] for row in rows]
    return Table(f"reliability-by-{grouping}", description, columns, values)


def _gaps(content: Content) -> Table:
    columns = [JURISDICTION, QUESTION, _text("reason", "unanswered, unreconciled, or amended and not answered again")]
    rows = [[gap.jurisdiction, gap.question, gap.reason] for gap in content.gaps]
    return Table("gaps", "The cells that were not settled for some or all days.", columns, rows)


def _changes(content: Content) -> Table:
    columns = [
        _text("kind", "protocol, jurisdiction, question, answer or evidence"),
        JURISDICTION,
        QUESTION,
        _text("before", "In the previous version. Empty if it is new"),
        _text("after", "In this version. Empty if it is gone"),
    ]
    rows = [[getattr(change, column.name) for column in columns] for change in content.changes]
    return Table("changes", "What has changed since the previous version.", columns, rows)

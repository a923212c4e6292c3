"""A survey in the shape of LawAtlas's data files. Only confirmed answers stand in the columns of the variables."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Any

from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import Table, csv_lines, xlsx_bytes
from lexweave.formats.surveys import LEADING_COLUMNS
from lexweave.surveys.grid import Entry, Grid
from lexweave.surveys.models import Question, Survey

Columns = Callable[[Entry], list[tuple[str, object]]]
MISSING = "."
NOTES = [
    ("Every variable", MISSING, "No confirmed answer. The _status_ column says why."),
    ("Both dates", MISSING, "Left for the researcher: an edition does not say when a law took effect."),
    ("_status_…", "confirmed", "A person checked the answer against the cited provisions."),
    ("_status_…", "silent", "A person found that the code does not answer the question."),
    ("_status_…", "proposed", "A program's guess that nobody has checked. It stands in the _proposed_ column alone."),
    ("_status_…", "unanswered", "Nobody has answered."),
    ("_citation_…", "", "The provisions that the answer rests on. The _cited_by_ column says who chose each."),
    ("_caution_…", "", "The reviewer's note."),
    ("_reviewer_…", "", "Who confirmed the answer, or found the code silent."),
    ("_cited_by_…", "reviewer", "The reviewer chose the provision."),
    ("_cited_by_…", "program", "A program chose it, and the reviewer left it ticked."),
    ("_cited_by_…", "colleague", "An earlier reviewer chose it."),
    ("_cited_by_…", "unknown", "It was not recorded who chose it."),
    ("_given_…", "", "The answer in the reviewer's words, if the question has been edited since."),
    ("_mapped_by_…", "", "Who said that the edited question means the same, and mapped the answer to its options."),
    ("_outdated_…", "", "The law has changed since the last answer was given, or that is of another edition."),
]


class Format(StrEnum):
    XLSX = "xlsx"
    STANDARD = "standard"
    STATISTICAL = "statistical"
    CODEBOOK = "codebook"
    CELLS = "jsonl"
    QUESTIONS = "questions"


def export_file(survey: Survey, format: Format) -> tuple[Iterable[str | bytes], str]:
    """Its content and its suffix."""
    grid = Grid(survey, quotes=True)
    if format == Format.CELLS:
        return (json_line(entry.as_row()) for entry in grid.entries), "jsonl"
    if format == Format.QUESTIONS:
        return map(json_line, map(question_row, grid.questions)), "jsonl"
    if format == Format.XLSX:
        sheets = {"Statistical Data": _statistical, "Standard Data": _standard, "Codebook": _codebook}
        return [xlsx_bytes({name: table(grid) for name, table in (sheets | {"Evidence": _evidence}).items()})], "xlsx"
    tables = {Format.STANDARD: _standard, Format.STATISTICAL: _statistical, Format.CODEBOOK: _codebook}
    return csv_lines(tables[format](grid)), "csv"


def question_row(question: Question) -> dict[str, Any]:
    return {"id": question.key, "question": question.text, "kind": question.kind, "options": question.options}


def _code(question: Question, option: str) -> int:
    return int(option.casefold() == "yes") if question.asked.is_yes_no else question.options.index(option) + 1


def _by_jurisdiction(grid: Grid, main: Columns, trailing: Columns) -> Iterator[list[object]]:
    """Every question's `main` columns come before any that trail, since scripts may count on their positions."""
    for index, (jurisdiction, _, entries) in enumerate(grid.rows):
        named = [column for columns in (main, trailing) for entry in entries for column in columns(entry)]
        if index == 0:
            yield [*LEADING_COLUMNS, *(name for name, _ in named)]
        yield [jurisdiction.key, MISSING, MISSING, *(value for _, value in named)]


def _caveats(entry: Entry) -> list[tuple[str, object]]:
    key = entry.cell.question.key
    return [(f"_mapped_by_{key}", entry.mapped_by), (f"_outdated_{key}", entry.outdated)]


def _authorship(entry: Entry) -> list[tuple[str, object]]:
    key = entry.cell.question.key
    decision = entry.cell.decision
    return [
        (f"_reviewer_{key}", str(decision.made_by) if decision else ""),
        (f"_cited_by_{key}", "; ".join(cited.cited_by for cited in entry.cited) if decision else ""),
        (f"_given_{key}", "; ".join(decision.answer) if decision and entry.mappings else ""),
        *_caveats(entry),
    ]


def _standing(entry: Entry) -> list[tuple[str, object]]:
    key = entry.cell.question.key
    return [(f"_status_{key}", entry.state), (f"_edition_{key}", entry.edition)]


def _statistical(grid: Grid) -> Table:
    def columns(entry: Entry) -> list[tuple[str, object]]:
        question, is_confirmed = entry.cell.question, entry.state == "confirmed"
        values: list[tuple[str, object]] = [
            (question.key, _code(question, entry.answer[0]) if is_confirmed else MISSING)
        ]
        if question.asked.is_multi:
            values = [
                (f"{question.key}_{option}", int(option in entry.answer) if is_confirmed else MISSING)
                for option in question.options
            ]
        return values + _standing(entry)

    return _by_jurisdiction(grid, columns, _caveats)


def _standard(grid: Grid) -> Table:
    def columns(entry: Entry) -> list[tuple[str, object]]:
        question, answer, decision = entry.cell.question, "; ".join(entry.answer), entry.cell.decision
        value = _code(question, answer) if question.asked.is_yes_no and answer else answer
        cited = [] if entry.is_open else entry.cited
        return [
            (question.key, value if entry.state == "confirmed" else MISSING),
            (f"_citation_{question.key}", "; ".join(evidence.citation for evidence in cited)),
            (f"_caution_{question.key}", decision.note if decision else ""),
            *_standing(entry),
            (f"_proposed_{question.key}", answer if entry.is_open else ""),
        ]

    return _by_jurisdiction(grid, columns, _authorship)


def _codebook(grid: Grid) -> Iterator[list[object]]:
    yield ["Variable", "Question", "Type", "Value", "Meaning"]
    for question in grid.questions:
        asked = question.asked
        kind = "Binary" if asked.is_yes_no else "Categorical"
        for option in question.options:
            if asked.is_multi:
                yield [f"{question.key}_{option}", asked.text, "Categorical, check all that apply", 1, option]
                yield [f"{question.key}_{option}", asked.text, "Categorical, check all that apply", 0, f"Not: {option}"]
            else:
                yield [question.key, asked.text, f"{kind}, mutually exclusive", _code(question, option), option]
    for variable, value, meaning in NOTES:
        yield [variable, "", "", value, meaning]
    for place, edition, _ in grid.rows:
        yield ["_edition_…", "", "", edition, f"The edition that was searched in {place.key}."]


def _evidence(grid: Grid) -> Iterator[list[object]]:
    """A row for each cited provision, and one for a cell that has something to say without any."""
    yield [
        *("Jurisdiction", "Variable", "Status", "Answer", "Citation", "Id", "Quotation", "Edition", "By", "On"),
        *(
            "Provision chosen by",
            "Quotation chosen by",
            "Question as asked",
            "Answer as given",
            "Mapped by",
            "Outdated",
            "Heading",
            "Jurisdiction name",
        ),
    ]
    for entry in grid.entries:
        cell = entry.cell
        standing = [cell.jurisdiction.key, cell.question.key, entry.state, "; ".join(entry.answer)]
        who = [entry.proposer, ""]
        given = ["", ""]
        if decision := cell.decision:
            who = [str(decision.made_by), f"{decision.made_at:%Y-%m-%d}"]
            given = [decision.question, "; ".join(decision.answer)]
        since = [*given, entry.mapped_by, entry.outdated]
        for cited in entry.cited:
            provision = cited.provision
            edition = decision.other_edition if decision and decision.other_edition else str(provision.edition)
            names = [provision.heading, str(cell.jurisdiction)]
            choosers = [str(cited.cited_by), str(cited.quoted_by) if cited.quote else ""]
            yield [*standing, cited.citation, provision.key, cited.quote, edition, *who, *choosers, *since, *names]
        if not entry.cited and (decision or entry.outdated):
            yield [*standing, "", "", "", entry.edition, *who, "", "", *since, "", str(cell.jurisdiction)]

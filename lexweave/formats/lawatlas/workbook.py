"""A LawAtlas workbook as questions and dated answers, with what is needed to write it out as it came."""

import re
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexweave.errors import InvalidInput
from lexweave.formats.answer_cells import SourceRow
from lexweave.formats.day_columns import DayReader
from lexweave.formats.lawatlas.codebook import Description, descriptions_in
from lexweave.formats.lawatlas.columns import Columns, Table, variables_in
from lexweave.formats.lawatlas.rows import DatedLine, by_role, dated_lines
from lexweave.formats.lawatlas.sheets import Sheet, Value, is_missing, sheets_in
from lexweave.formats.lawatlas.spelling import (
    CAUTION,
    CITATION,
    DEFAULT_MISSING,
    STANDARD,
    STATISTICAL,
    STATUS,
    Spelling,
)
from lexweave.formats.lawatlas.variables import Answer, Variable, VariableReader, tidy
from lexweave.formats.questions import QuestionRow, checked_question
from lexweave.formats.sources import Source
from lexweave.formats.surveys import MAX_NOTE_LENGTH, AnswerRow

MAX_SOURCES, MAX_CITATION_LENGTH = 20, 500
_OUR_COLUMNS = re.compile(r"_(status|edition|proposed|reviewer|cited_by|given|mapped_by|outdated|undated|links)_")


@dataclass
class Workbook:
    rows: list[DatedLine]
    # By sheet: the names of the leading columns, all the others, and its mark for a missing value.
    leading: dict[str, list[str]]
    columns: dict[str, list[str]]
    missing: dict[str, str]
    questions: list[QuestionRow] = field(default_factory=list)
    spellings: list[Spelling] = field(default_factory=list)
    # For each question, what it has in each row. Where that is no answer, its state is unanswered.
    answers: list[list[AnswerRow]] = field(default_factory=list)
    # What was guessed or left out.
    notes: list[str] = field(default_factory=list)

    @property
    def is_our_export(self) -> bool:
        return any(column.startswith(STATUS) for columns in self.columns.values() for column in columns)


def read_workbook(sources: Sequence[Source], day_first: bool | None = None) -> Workbook:
    """The sheets may be in one workbook or in a file each. `day_first` says how to read 03/04/2021."""
    found = [sheets_in(source) for source in sources]
    if not (data := [sheet for sheets, _, _ in found for sheet in sheets]):
        names = ", ".join(source.name for source in sources)
        raise InvalidInput(f'{names}: no table has the columns "Jurisdictions" and "Effective Date".')
    sheets = by_role(data)
    days = DayReader((value for sheet in data for line in sheet.lines for value in line.cells.values()), day_first)
    rows = dated_lines(sheets, days)
    columns = {role: list(rows[0].cells[role]) for role in sheets}
    missing = DEFAULT_MISSING | {role: _missing_mark(role, sheet) for role, sheet in sheets.items()}
    workbook = Workbook(rows, {role: sheet.leading for role, sheet in sheets.items()}, columns, missing)
    workbook.notes = [f"The sheet {name} was not read." for _, _, others in found for name in others]
    described = descriptions_in(sheet for _, codebooks, _ in found for sheet in codebooks)
    tables = [
        {name: [row.cells[role][name] for row in rows] for name in columns[role] if not name.startswith("_")}
        for role in sheets
    ]
    words = tables[1] if len(tables) == 2 else {}
    for variable_columns in variables_in(tables[0], list(words), described):
        description = _description(variable_columns, described)
        reader = VariableReader(variable_columns.name, [row.where for row in rows], description, days)
        _add(workbook, _variable(reader, variable_columns, tables[0], words), description)
    if not workbook.questions:
        raise InvalidInput(f"{data[0].name}: there is no variable beside the jurisdiction and the dates.")
    _note_what_is_unknown(workbook, has_words=bool(words or described))
    return workbook


def _missing_mark(role: str, sheet: Sheet) -> str:
    variables = [name for name in sheet.columns if not name.startswith("_") and name not in sheet.leading]
    marks = Counter(str(line.cells[name]) for line in sheet.lines for name in variables if is_missing(line.cells[name]))
    return max(marks, key=lambda mark: marks[mark], default=DEFAULT_MISSING[role])


def _description(columns: Columns, described: Mapping[str, Description]) -> Description:
    """A codebook may describe a multiple choice once, or once for each option."""
    descriptions = [described[name] for name in (columns.name, *columns.ticks.values()) if name in described]
    description = descriptions[0] if descriptions else Description()
    description.exclusive = [option for each in descriptions for option in each.exclusive]
    return description


def _variable(reader: VariableReader, columns: Columns, numbers: Table, words: Table) -> Variable:
    blank: Sequence[Value] = [""] * len(reader.wheres)
    if columns.ticks:
        return reader.ticked(columns.ticks, numbers, words.get(columns.name, blank))
    return reader.plain(numbers.get(columns.name, blank), words.get(columns.name, blank))


def _add(workbook: Workbook, variable: Variable, description: Description) -> None:
    spelling = variable.spelling
    try:
        question = checked_question(
            spelling.name,
            description.question or spelling.name,
            spelling.kind,
            list(spelling.codes),
            unit=description.unit if spelling.kind == "number" else "",
            definition=description.definition,
            parent=description.parent,
            applies_after=description.applies_after,
            exclusive=description.exclusive,
        )
        if any(question.id.casefold() == other.id.casefold() for other in workbook.questions):
            raise InvalidInput("Another variable differs from it only in capitals.")
    except InvalidInput as error:
        raise InvalidInput(f'The variable "{spelling.name}": {error}') from error
    workbook.questions.append(question)
    workbook.spellings.append(spelling)
    pairs = zip(workbook.rows, variable.answers, strict=True)
    workbook.answers.append([_answer_row(workbook, spelling.name, row, answer) for row, answer in pairs])
    if variable.doubt:
        workbook.notes.append(f"{spelling.name}: {variable.doubt}.")


def _answer_row(workbook: Workbook, name: str, row: DatedLine, answer: Answer) -> AnswerRow:
    cells = row.cells.get(STATISTICAL, {}) | row.cells.get(STANDARD, {})
    where = f'{row.where}, "{name}"'
    state = (
        "confirmed" if answer else "silent" if answer == () or cells.get(STATUS + name) == "silent" else "unanswered"
    )
    citations = _citations(tidy(cells.get(CITATION + name, "")))
    caution = cells.get(CAUTION + name, "")
    note = "" if is_missing(caution) else str(caution).strip()
    if len(citations) > MAX_SOURCES or len(note) > MAX_NOTE_LENGTH:
        workbook.notes.append(f"{where}: pages show only the beginning of its long citation or caution.")
    # In our exports, an undated answer stands in every row of its jurisdiction.
    is_undated = cells.get(f"_undated_{name}") == 1
    return AnswerRow(
        name,
        row.jurisdiction,
        state,
        answer or (),
        evidence=(),
        quotes=(),
        note=note[:MAX_NOTE_LENGTH].strip(),
        user="",
        edition="",
        where=where,
        effective=None if is_undated else row.effective,
        until=None if is_undated else row.until,
        sources=tuple(map(SourceRow, citations[:MAX_SOURCES])),
    )


def _citations(cell: str) -> list[str]:
    """A semicolon parts two citations. A comma may stand inside one."""
    listed = list(dict.fromkeys(filter(None, map(str.strip, cell.split("; ")))))
    pieces = [piece for citation in listed for piece in textwrap.wrap(citation, MAX_CITATION_LENGTH)]
    return pieces if len(pieces) <= MAX_SOURCES else textwrap.wrap("; ".join(listed), MAX_CITATION_LENGTH)


def _note_what_is_unknown(workbook: Workbook, has_words: bool) -> None:
    read = {prefix + spelling.name for spelling in workbook.spellings for prefix in (CITATION, CAUTION)}
    marked = dict.fromkeys(name for names in workbook.columns.values() for name in names if name.startswith("_"))
    if unread := [name for name in marked if name not in read and not _OUR_COLUMNS.match(name)]:
        workbook.notes.append(f"These columns belong to no variable, and were not read: {', '.join(unread)}.")
    if not has_words and any(spelling.standard_has_codes for spelling in workbook.spellings):
        workbook.notes.append("With no second sheet or codebook, 1 is read as Yes. Some variables code it as No.")

"""A survey's questions and cells as the rows that can be imported again."""

from collections.abc import Iterator
from typing import Any

from lexweave.surveys.cells.answers import exported_answer
from lexweave.surveys.dates.period_names import dates_row, stand_ins_row
from lexweave.surveys.exporting.study import Study
from lexweave.surveys.models import Question


def question_row(question: Question) -> dict[str, Any]:
    """What a question does not have is left out."""
    return question.row.as_row()


def cell_rows(study: Study) -> Iterator[dict[str, Any]]:
    """One for each period of each cell."""
    for dated, entry in study.periods:
        row = entry.as_row() | dates_row(dated) | stand_ins_row(dated)
        yield row | {"answer": exported_answer(entry.cell.question, entry.answer)}

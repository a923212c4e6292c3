"""How far a person has come, and which cell is next."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.answering.desks import Desk
from lexweave.surveys.cells.answers import ancestors, applies, with_parents
from lexweave.surveys.models import Cell, Question


class Line(NamedTuple):
    """A cell in its last period."""

    cell_pk: int
    question: Question
    # None while it is open, and empty where the code is silent.
    answer: list[str] | None
    is_reopened: bool
    # None while a parent is unanswered.
    applies: bool | None

    @property
    def is_open(self) -> bool:
        return self.answer is None and self.applies is not False

    @property
    def depth(self) -> int:
        return len(ancestors(self.question))


class Neighbours(NamedTuple):
    previous: Line | None
    next: Line | None
    next_open: Line | None


def lines_of(desk: Desk, jurisdictions: Sequence[Jurisdiction]) -> list[Line]:
    """Question by question, since each confirmed cell helps with the rest of its question."""
    last_answers = desk.last_answers(jurisdictions)
    cells = Cell.objects.filter(question__survey=desk.survey, jurisdiction__in=jurisdictions)
    by_question = defaultdict(list)
    answers: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for pk, question_pk, jurisdiction_pk in cells.order_by("jurisdiction__key").values_list(
        "pk", "question", "jurisdiction"
    ):
        by_question[question_pk].append((pk, jurisdiction_pk))
        if (answer := last_answers.get(pk)) is not None:
            answers[jurisdiction_pk][question_pk] = answer
    return [
        Line(
            pk,
            question,
            answer=last_answers.get(pk),
            is_reopened=pk in last_answers and last_answers[pk] is None,
            applies=applies(question, answers[jurisdiction_pk]),
        )
        for question in with_parents(desk.survey.questions.filter(retired=False))
        for pk, jurisdiction_pk in by_question[question.pk]
    ]


def neighbours(lines: Sequence[Line], cell_pk: int) -> Neighbours:
    """Questions that do not apply are skipped."""
    index = next((index for index, line in enumerate(lines) if line.cell_pk == cell_pk), len(lines))
    before = [line for line in lines[:index] if line.applies is not False]
    after = [line for line in lines[index + 1 :] if line.applies is not False]
    still_open = next((line for line in after + before if line.is_open), None)
    return Neighbours(before[-1] if before else None, after[0] if after else None, still_open)

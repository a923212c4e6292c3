"""The codings of a survey, read together, and how far each coder has come."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from lexweave.accounts.models import User
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.answers import ancestors, applies, with_parents
from lexweave.surveys.coding.codings import Coded
from lexweave.surveys.models import Cell, Coding, Question, Survey


@dataclass
class Progress:
    """One coder's, in one jurisdiction. Questions that their own answers rule out are not counted."""

    coder: User
    jurisdiction: Jurisdiction
    questions: int = 0
    coded: int = 0
    flagged: int = 0
    next_cell: Cell | None = None

    @property
    def is_finished(self) -> bool:
        return self.coded == self.questions

    def as_row(self) -> dict[str, str | int]:
        counts = {"questions": self.questions, "coded": self.coded, "flagged": self.flagged}
        return {"jurisdiction": self.jurisdiction.key, "coder": self.coder.username, **counts}


class Work:
    """`coder` and `jurisdictions` narrow it. `independent` leaves out what was changed after reconciliation."""

    def __init__(
        self,
        survey: Survey,
        coder: User | None = None,
        jurisdictions: Sequence[Jurisdiction] | None = None,
        independent: bool = False,
        with_proposals: bool = False,
    ) -> None:
        self.survey = survey
        self.jurisdictions = survey.selection.jurisdictions if jurisdictions is None else list(jurisdictions)
        self.questions = with_parents(survey.questions.filter(retired=False))
        self._cells = self._read_cells(with_proposals)
        codings = Coding.objects.filter(cell__question__in=self.questions, cell__jurisdiction__in=self.jurisdictions)
        assignments = survey.assignments.filter(jurisdiction__in=self.jurisdictions)
        if coder:
            codings = codings.filter(coder=coder)
            assignments = assignments.filter(coder=coder)
        if independent:
            codings = codings.filter(after_reconciliation=False)
        self.assigned: dict[int, list[User]] = defaultdict(list)
        for assignment in assignments.select_related("coder").order_by("coder__key"):
            self.assigned[assignment.jurisdiction_id].append(assignment.coder)
        self._coded = self._by_cell_and_coder(list(codings))

    def cells(self, jurisdiction: Jurisdiction) -> list[Cell]:
        return [cell for question in self.questions if (cell := self._cells.get((question.pk, jurisdiction.pk)))]

    @property
    def coded_cells(self) -> list[Cell]:
        return [cell for row in map(self.cells, self.jurisdictions) for cell in row if cell.pk in self._coded]

    def coded(self, cell: Cell) -> dict[User, Coded]:
        """In order of the coders' names."""
        return self._coded.get(cell.pk, {})

    def is_ruled_out(self, cell: Cell, coder: User, day: date = date.max) -> bool:
        """By what this coder answered to the question's parents for that day."""
        answers = {}
        for parent in ancestors(cell.question):
            parent_cell = self._cells.get((parent.pk, cell.jurisdiction_id))
            coded = self.coded(parent_cell).get(coder) if parent_cell else None
            if coded and (step := coded.step_on(day)) and step.is_answered:
                answers[parent.pk] = step.mapped_answer or []
        return applies(cell.question, answers) is False

    def progress(self, jurisdiction: Jurisdiction, coder: User) -> Progress:
        progress = Progress(coder, jurisdiction)
        for cell in self.cells(jurisdiction):
            if self.is_ruled_out(cell, coder):
                continue
            coded = self.coded(cell).get(coder)
            progress.questions += 1
            if coded and coded.coding and not coded.flag:
                progress.coded += 1
                continue
            progress.flagged += bool(coded and coded.flag)
            progress.next_cell = progress.next_cell or cell
        return progress

    def all_progress(self) -> list[Progress]:
        """One for each assignment."""
        return [
            self.progress(jurisdiction, coder)
            for jurisdiction in self.jurisdictions
            for coder in self.assigned[jurisdiction.pk]
        ]

    def _read_cells(self, with_proposals: bool) -> dict[tuple[int, int], Cell]:
        questions: dict[int, Question] = {question.pk: question for question in self.questions}
        jurisdictions = {jurisdiction.pk: jurisdiction for jurisdiction in self.jurisdictions}
        cells = Cell.objects.filter(question__in=self.questions, jurisdiction__in=self.jurisdictions)
        cells = cells.defer("found") if with_proposals else cells.defer("found", "proposals")
        by_key = {(cell.question_id, cell.jurisdiction_id): cell for cell in cells}
        for (question_pk, jurisdiction_pk), cell in by_key.items():
            cell.question = questions[question_pk]
            cell.jurisdiction = jurisdictions[jurisdiction_pk]
        return by_key

    @staticmethod
    def _by_cell_and_coder(steps: Sequence[Coding]) -> dict[int, dict[User, Coded]]:
        coders = User.objects.in_bulk({step.coder_id for step in steps})
        coded: dict[int, dict[User, Coded]] = defaultdict(dict)
        for step in sorted(steps, key=lambda step: coders[step.coder_id].username):
            step.coder = coders[step.coder_id]
            coded[step.cell_id].setdefault(step.coder, Coded([])).steps.append(step)
        return dict(coded)


def progress_of(user: User, survey: Survey) -> list[Progress]:
    pks = set(survey.assignments.filter(coder=user).values_list("jurisdiction", flat=True))
    jurisdictions = [jurisdiction for jurisdiction in survey.selection.jurisdictions if jurisdiction.pk in pks]
    return Work(survey, user, jurisdictions).all_progress() if jurisdictions else []


def open_to(user: User | None, survey: Survey) -> list[Jurisdiction]:
    """Where a supervisor may read everyone's codings: not where they are a coder who has yet to finish."""
    unfinished = [row.jurisdiction for row in progress_of(user, survey) if not row.is_finished] if user else []
    return [jurisdiction for jurisdiction in survey.selection.jurisdictions if jurisdiction not in unfinished]


def totals(rows: Iterable[Progress]) -> dict[str, int]:
    listed = list(rows)
    return {
        "jurisdictions": len(listed),
        "questions": sum(row.questions for row in listed),
        "coded": sum(row.coded for row in listed),
        "flagged": sum(row.flagged for row in listed),
    }

"""Whose work a page reads and writes: a reviewer's, which settles a cell, or a coder's, which is independent."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import NotFound
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.deciding import decide, what_changed
from lexweave.surveys.cells.history import version_of
from lexweave.surveys.coding import codings
from lexweave.surveys.coding.assignments import assigned, may_see_proposals
from lexweave.surveys.coding.periods import coded_periods
from lexweave.surveys.dates.period_names import HasDates
from lexweave.surveys.dates.periods import during, periods_of
from lexweave.surveys.evidence.orders import learn_from
from lexweave.surveys.models import Action, Cause, Cell, Coding, Decision, Draft, Survey

Step = Decision | Coding


class PeriodAnswer(NamedTuple):
    """One period of a cell. `given` is the person's step that answers it, and `answer` is in today's options."""

    dates: HasDates
    given: Step | None
    answer: list[str]
    # Why it has to be answered again, if that is known.
    flag: str = ""

    @property
    def first_day(self) -> date:
        return self.dates.effective or date.min

    def holds_on(self, day: date) -> bool:
        return self.first_day <= day <= (self.dates.until or date.max)


class Desk(ABC):
    is_coder: ClassVar[bool]
    cell_route: ClassVar[str]
    jurisdiction_route: ClassVar[str]

    def __init__(self, survey_pk: int, user: User) -> None:
        self.survey = get_object_or_404(Survey, pk=survey_pk)
        self.user = user

    @cached_property
    def jurisdictions(self) -> list[Jurisdiction]:
        return list(self.survey.selection.jurisdictions)

    @property
    def drafts(self) -> QuerySet[Draft]:
        return Draft.objects.filter(user=self.user, as_coder=self.is_coder)

    def cell_or_404(self, cell_pk: int) -> Cell:
        cells = Cell.objects.select_related("question__survey", "jurisdiction", "latest")
        return get_object_or_404(cells, question__survey=self.survey, jurisdiction__in=self.jurisdictions, pk=cell_pk)

    def cell_url(self, cell_pk: int) -> str:
        return reverse(self.cell_route, args=[self.survey.pk, cell_pk])

    def jurisdiction_url(self, jurisdiction_pk: int) -> str:
        return reverse(self.jurisdiction_route, args=[self.survey.pk, jurisdiction_pk])

    @abstractmethod
    def history(self, cell: Cell) -> QuerySet[Any]:
        """The latest step first."""

    @abstractmethod
    def periods(self, cell: Cell) -> list[PeriodAnswer]: ...

    @abstractmethod
    def last_answers(self, jurisdictions: Sequence[Jurisdiction]) -> dict[int, list[str] | None]:
        """By cell, the answer of its last period: empty where the code is silent, and None where it was reopened."""

    @abstractmethod
    def version(self, cell: Cell) -> str: ...

    @abstractmethod
    def what_changed(self, cell: Cell, seen: str) -> str: ...

    @abstractmethod
    def save(self, cell: Cell, action: str, **fields: Any) -> None:
        """`fields` are those of `decide`."""


class Reviewer(Desk):
    is_coder = False
    cell_route = "cell"
    jurisdiction_route = "review-jurisdiction"

    def history(self, cell: Cell) -> QuerySet[Decision]:
        return cell.decisions.select_related("made_by", "original__made_by")

    def periods(self, cell: Cell) -> list[PeriodAnswer]:
        return [
            PeriodAnswer(period, None if period.is_open else period.step.original or period.step, period.step.answer)
            for period in periods_of([cell])[cell.pk]
        ]

    def last_answers(self, jurisdictions: Sequence[Jurisdiction]) -> dict[int, list[str] | None]:
        cells = Cell.objects.filter(question__survey=self.survey, jurisdiction__in=jurisdictions).exclude(latest=None)
        rows = cells.values_list("pk", "latest__action", "latest__answer")
        return {pk: None if action == Action.REOPENED else answer for pk, action, answer in rows}

    def version(self, cell: Cell) -> str:
        return version_of(cell)

    def what_changed(self, cell: Cell, seen: str) -> str:
        return what_changed(cell, seen)

    def save(self, cell: Cell, action: str, **fields: Any) -> None:
        decide(cell, self.user, action, **fields)
        learn_from(cell.question, self.user)


class Coder(Desk):
    """Nothing here reads a decision or a colleague's coding."""

    is_coder = True
    cell_route = "code-cell"
    jurisdiction_route = "code-jurisdiction"

    @cached_property
    def jurisdictions(self) -> list[Jurisdiction]:
        return assigned(self.user, self.survey)

    def cell_or_404(self, cell_pk: int) -> Cell:
        """A page may be older than the assignments, and its coder has to learn why nothing is saved."""
        elsewhere = Cell.objects.filter(question__survey=self.survey).exclude(jurisdiction__in=self.jurisdictions)
        if cell := elsewhere.filter(pk=cell_pk).first():
            raise NotFound(codings.not_assigned(cell.jurisdiction))
        return super().cell_or_404(cell_pk)

    def visible(self, cell: Cell) -> Cell:
        """What is found is ranked by the answers confirmed elsewhere, so it is hidden together with the proposals."""
        shown = during(cell, None)
        if not may_see_proposals(self.user, self.survey):
            shown.found, shown.proposals = [], []
        return shown

    def history(self, cell: Cell) -> QuerySet[Coding]:
        return cell.codings.filter(coder=self.user).order_by("-pk")

    def periods(self, cell: Cell) -> list[PeriodAnswer]:
        return [
            PeriodAnswer(period, period.step, period.step.mapped_answer or [])
            if period.step.is_answered
            else PeriodAnswer(period, None, [], _flag(period.step))
            for period in coded_periods(self.history(cell).reverse())
        ]

    def last_answers(self, jurisdictions: Sequence[Jurisdiction]) -> dict[int, list[str] | None]:
        steps = defaultdict(list)
        in_scope = Coding.objects.filter(cell__question__survey=self.survey, cell__jurisdiction__in=jurisdictions)
        for step in in_scope.filter(coder=self.user).defer("answer", "question", "note", "sources", "searched"):
            steps[step.cell_id].append(step)
        last_steps = {pk: periods[-1].step for pk, made in steps.items() if (periods := coded_periods(made))}
        return {pk: step.mapped_answer if step.is_answered else None for pk, step in last_steps.items()}

    def version(self, cell: Cell) -> str:
        return codings.coding_version(cell, codings.codings_of(self.user, [cell]).get(cell.pk))

    def what_changed(self, cell: Cell, seen: str) -> str:
        return codings.what_changed(codings.codings_of(self.user, [cell]).get(cell.pk), seen)

    def save(self, cell: Cell, action: str, **fields: Any) -> None:
        codings.save_coding(cell, self.user, action, **fields)


def _flag(step: Coding) -> str:
    if step.mapped_answer is None:
        return gettext("The question was changed.")
    return step.note if step.cause == Cause.AMENDMENT else ""

"""The state of every cell of a survey, without its evidence. It is for pages that only count, and is quick."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from lexweave.surveys.cells.answers import applies, with_parents
from lexweave.surveys.cells.entries import NOT_APPLICABLE, counts_by_state
from lexweave.surveys.dates.editions import ScopeEditions
from lexweave.surveys.dates.periods import period_on, periods_from
from lexweave.surveys.evidence.records import Records, records_of, shown_proposal
from lexweave.surveys.models import Action, Cause, Cell, Decision, Survey

# What `periods_from` reads of a step.
PERIOD_COLUMNS = ("action", "cause", "effective", "until", "effective_dating", "until_dating", "moved_from")
OPEN_STATES = ("proposed", "unanswered")
IS_OPEN = Q(latest=None) | Q(latest__action=Action.REOPENED)


class CellState(NamedTuple):
    pk: int
    question_pk: int
    jurisdiction_pk: int
    state: str
    is_waiting: bool
    is_outdated: bool


class _Standing(NamedTuple):
    """What the step of a period says."""

    step_pk: int | None
    action: str | None
    cause: str | None
    original_action: str | None
    other_edition: str | None
    original_other_edition: str | None

    @property
    def is_open(self) -> bool:
        return self.action in (None, Action.REOPENED)

    @property
    def is_outdated(self) -> bool:
        return self.cause == Cause.AMENDMENT or bool(self.other_edition or self.original_other_edition)


STANDING_COLUMNS = ("id", "action", "cause", "original__action", "other_edition", "original__other_edition")
NO_STEP = _Standing(None, None, None, None, None, None)


class Progress:
    """Its states are those of a `Grid` of the same day, and are in the same order."""

    def __init__(self, survey: Survey, as_of: date | None = None) -> None:
        self.survey = survey
        self.as_of = as_of
        self.jurisdictions = survey.selection.jurisdictions
        self._all_questions = with_parents(survey.questions.all())
        self.questions = [question for question in self._all_questions if not question.retired]
        self._cells = Cell.objects.filter(question__survey=survey, jurisdiction__in=self.jurisdictions)

    @cached_property
    def records(self) -> Records:
        return records_of(self.survey)

    @cached_property
    def cells(self) -> list[CellState]:
        proposed = self._proposed()
        return [
            cell._replace(state="proposed") if cell.pk in proposed and cell.state == "unanswered" else cell
            for cell in self._states
        ]

    @property
    def counts(self) -> dict[str, int]:
        return counts_by_state(cell.state for cell in self.cells)

    @property
    def first_open(self) -> CellState | None:
        """Its state does not say whether an answer is proposed."""
        return next((cell for cell in self._states if cell.state in OPEN_STATES), None)

    @property
    def has_open(self) -> bool:
        """Only a child question's cell needs a look at the others, so most surveys answer from the database."""
        if self.as_of is None:
            unanswered = self._cells.filter(IS_OPEN, question__retired=False)
            if unanswered.filter(question__parent=None).exists():
                return True
            if not unanswered.exists():
                return False
        return self.first_open is not None

    @property
    def has_fallen_back(self) -> bool:
        """Whether an open cell was searched by words alone although the survey asks for models."""
        by_words = self._cells.filter(IS_OPEN, question__retired=False, found__0__words_alone=True)
        return not self.survey.words_alone and by_words.exists()

    @cached_property
    def _standings(self) -> dict[tuple[int, int], tuple[int, bool, _Standing]]:
        """By question and jurisdiction: the cell's primary key, whether it was searched, and its step."""
        columns = ("pk", "question", "jurisdiction", "searched_by", *(f"latest__{name}" for name in STANDING_COLUMNS))
        earlier = dict(self._earlier_standings(self.as_of)) if self.as_of else {}
        return {
            (question, jurisdiction): (pk, searched_by is not None, earlier.get(pk) or _Standing(*latest))
            for pk, question, jurisdiction, searched_by, *latest in self._cells.values_list(*columns)
        }

    @cached_property
    def _states(self) -> list[CellState]:
        answers = self._parents_answers()
        states = []
        for question in self.questions:
            for jurisdiction in self.jurisdictions:
                pk, is_searched, step = self._standings[question.pk, jurisdiction.pk]
                if question.parent_id and applies(question, answers[jurisdiction.pk]) is False:
                    states.append(CellState(pk, question.pk, jurisdiction.pk, NOT_APPLICABLE, False, False))
                    continue
                state = "unanswered" if step.is_open else str(step.original_action or step.action)
                is_waiting = step.is_open and not is_searched
                states.append(CellState(pk, question.pk, jurisdiction.pk, state, is_waiting, step.is_outdated))
        return states

    def _earlier_standings(self, day: date) -> Iterator[tuple[int, _Standing]]:
        """Of the cells whose last period does not hold on that day."""
        elsewhen = self._cells.filter(Q(effective__gt=day) | Q(until__lt=day))
        columns = dict.fromkeys(("cell", *PERIOD_COLUMNS, *STANDING_COLUMNS))
        histories: dict[int, list[Any]] = defaultdict(list)
        for step in Decision.objects.filter(cell__in=elsewhen).order_by("pk").values_list(*columns, named=True):
            histories[step.cell].append(step)
        for pk, steps in histories.items():
            period = period_on(periods_from(steps), day)
            yield pk, _Standing(*(getattr(period.step, name) for name in STANDING_COLUMNS)) if period else NO_STEP

    def _parents_answers(self) -> dict[int, dict[int, list[str]]]:
        """By jurisdiction, and then by question."""
        parents = {question.parent_id for question in self._all_questions} - {None}
        answers: dict[int, dict[int, list[str]]] = defaultdict(dict)
        steps: QuerySet[Decision] = Decision.objects.filter(cell__question__in=parents)
        given = dict(steps.values_list("pk", "answer"))
        for (question, jurisdiction), (_, _, step) in self._standings.items():
            if question in parents and step.step_pk and not step.is_open:
                answers[jurisdiction][question] = given[step.step_pk]
        return answers

    def _proposed(self) -> set[int]:
        """The open cells with a proposal that is shown. None is for a time before the law that was searched."""
        if self.first_open is None:
            return set()
        latest_since = ScopeEditions(self.survey).latest_since
        cells = self._cells.exclude(proposals=[])
        if self.as_of is None:
            cells = cells.filter(IS_OPEN)
        proposed = set()
        columns = ("pk", "question", "jurisdiction", "until", "proposals")
        for pk, question, jurisdiction, until, proposals in cells.values_list(*columns):
            is_latest_law = (self.as_of or until or date.max) >= latest_since.get(jurisdiction, date.min)
            if is_latest_law and shown_proposal(self.records, proposals, question):
                proposed.add(pk)
        return proposed

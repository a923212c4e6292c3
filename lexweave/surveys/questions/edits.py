"""What an edit of a question does to its answers: those of every period, and each coder's own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from lexweave.accounts.models import User
from lexweave.formats.questions import QuestionRow
from lexweave.surveys.cells.history import new_step, record, settled
from lexweave.surveys.coding.periods import coded_periods
from lexweave.surveys.mapping import OptionMap, mapped_answer, option_map, value_map
from lexweave.surveys.models import Action, Cause, Cell, Coding, Decision, Question


class Edit:
    """Make it under the survey's lock, while the question is still as it was."""

    def __init__(self, question: Question, row: QuestionRow) -> None:
        self.question = question
        self.row = row
        before = question.row
        self.changes_answers = (before.kind, before.options, before.unit) != (row.kind, row.options, row.unit)
        self.changes_meaning = self.changes_answers or before.question != row.question
        # A definition is refined all through a study, so it reopens nothing. An open page must still show it.
        is_refined = (before.definition, before.exclusive) != (row.definition, row.exclusive)
        self.changes_what_is_read = self.changes_meaning or is_refined
        self.keeps_answers = not self.changes_meaning or row.same_meaning or bool(row.mapping)
        self.cells: list[Cell] = []
        self.codings: list[Coding] = []
        if self.changes_what_is_read:
            self.cells = list(settled(question.cells.all()))
            self.codings = list(Coding.objects.filter(cell__question=question))
        self.old = list(before.options) or self._values()
        self.mapping = self._mapping()

    @cached_property
    def answers(self) -> list[list[str]]:
        """All that stand. One is empty where the code is silent."""
        steps = defaultdict(list)
        for coding in self.codings:
            steps[coding.cell_id, coding.coder_id].append(coding)
        steps_in_force = (period.step for listed in steps.values() for period in coded_periods(listed))
        coded = [coding.mapped_answer or [] for coding in steps_in_force if coding.is_answered]
        return [*(cell.answer for cell in self.cells), *coded]

    @property
    def counts(self) -> Counter[str]:
        return Counter(option for answer in self.answers for option in answer)

    @property
    def needs_editor(self) -> bool:
        return self.changes_meaning and self.keeps_answers and bool(self.answers)

    def carried(self, answer: Sequence[str]) -> list[str] | None:
        """None if the answer is reopened."""
        return mapped_answer(answer, self.mapping, self.row) if self.keeps_answers else None

    def carry_answers(self, editor: User | None) -> None:
        """Call it once the question is saved. What a reviewer or a coder gave is left as it is."""
        record([step for cell in self.cells if (step := self._next_step(cell, editor))])
        changed = []
        for coding in self.codings:
            if not coding.is_answered:
                continue
            if (answer := self.carried(coding.mapped_answer or [])) != coding.mapped_answer:
                coding.mapped_answer = answer
                changed.append(coding)
        Coding.objects.bulk_update(changed, ["mapped_answer"], batch_size=200)

    def _next_step(self, cell: Cell, editor: User | None) -> Decision | None:
        """The cell is shown during one of its periods, whose dates the step takes."""
        fields = {"question": self.row.question, "cause": Cause.EDIT, "made_by": editor}
        answer = self.carried(cell.answer)
        if answer is None or cell.latest is None:
            return new_step(cell, Action.REOPENED, note="The question was changed.", **fields)
        if not self.changes_meaning:
            return None
        proposed = {
            proposer: [self.mapping.get(option) or option for option in options]
            for proposer, options in cell.latest.proposed.items()
        }
        return new_step(cell, Action.MAPPED, answer=answer, proposed=proposed, original=cell.decision, **fields)

    def _values(self) -> list[str]:
        answers = [*(cell.answer for cell in self.cells), *(coding.mapped_answer or [] for coding in self.codings)]
        values = {value for answer in answers for value in answer}
        return sorted(values, key=float) if self.question.kind == "number" else sorted(values)

    def _mapping(self) -> OptionMap:
        # A mapping belongs to one edit. Sent again, it would move the answers that it has moved already.
        if not self.changes_meaning:
            return {option: option for option in self.old}
        if not self.row.options:
            return value_map(self.old, self.question, self.row)
        return option_map(self.old, self.row.options, self.row.mapping)

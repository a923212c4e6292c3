"""Keeping, through an export and an import, what each person was asked and said."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import AnswerRow
from lexweave.surveys.cells.history import new_step
from lexweave.surveys.models import Action, Cause, Decision


def words_of(answer: Sequence[str]) -> set[str]:
    return {option.casefold() for option in answer}


def keep_as_given(decision: Decision, row: AnswerRow) -> None:
    """An export says what its reviewer was asked and answered, and nothing else may be put into their name."""
    if row.given is None:
        if row.mappings:
            raise InvalidInput(gettext('A row with "mappings" must say what was "given".'))
        return
    last = [row.given, *row.mappings][-1]
    if last.question != decision.question:
        raise Conflict(
            gettext("The answer was given to another wording of the question ({question}). Leave the row out.").format(
                question=last.question
            )
        )
    if row.mappings:
        if words_of(last.answer) != words_of(decision.answer):
            raise InvalidInput(gettext('The answer is not the one that the last of its "mappings" gave.'))
        decision.question = row.given.question
        decision.answer = list(row.given.answer)


def mapping_steps(original: Decision, row: AnswerRow, users: Mapping[str, User]) -> list[Decision]:
    steps = [
        new_step(
            original.cell,
            Action.MAPPED,
            question=step.question,
            answer=list(step.answer),
            proposed=original.proposed,
            original=original,
            cause=Cause.FILE,
            made_by=users[step.user],
            **original.dates,
        )
        for step in row.mappings
    ]
    if steps and original.cell.question.has_options:
        # Everything else reads the latest step, so it must spell the options as the question does.
        chosen = words_of(steps[-1].answer)
        steps[-1].answer = [option for option in original.cell.question.options if option.casefold() in chosen]
    return steps

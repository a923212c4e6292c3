"""Adding, changing, retiring and deleting a survey's questions."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, LexweaveError, NotFound
from lexweave.formats.counts import Counts
from lexweave.formats.surveys import QuestionRow
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.revisions import Shown, require_unchanged, revision_of
from lexweave.surveys.editing import UNSEARCHED, add_cells, current_survey, require_unreviewed
from lexweave.surveys.history import changing, settled
from lexweave.surveys.mapping import (
    answer_counts,
    give_options,
    map_answers,
    mapped_answer,
    named,
    option_map,
    reopen_answers,
)
from lexweave.surveys.models import Question, Survey

MAX_QUESTIONS = 200


def question_shown(question: Question) -> Shown:
    return {
        gettext("Id"): question.key,
        gettext("Question"): question.text,
        gettext("Kind"): question.kind,
        gettext("Options"): question.options,
        gettext("Retired"): question.retired,
    }


def question_revision(question: Question) -> str:
    return revision_of(question_shown(question))


def add_question(survey: Survey, row: QuestionRow) -> Question:
    with changing(survey.pk):
        return _add(current_survey(survey.pk), row)


def change_question(question: Question, row: QuestionRow, editor: User | None, seen: str | None = None) -> Question:
    """A change reopens the confirmed cells. If the row means the same, only those whose answer is not mapped."""
    with changing(question.survey_id):
        question = _current(question, seen)
        _require_free_id(question.survey, row, but=question.pk)
        is_changed = not _asks(question, row)
        # A mapping belongs to one edit. Sent again, it would move the answers that it has moved already.
        mapping = option_map(question.options, row.options, row.mapping) if is_changed and _keeps_answers(row) else {}
        question.key = row.id
        question.text = row.question
        question.kind = row.kind
        give_options(question, row.options, mapping)
        question.revision += is_changed
        question.save()
        if not is_changed:
            return question
        question.cells.update(**UNSEARCHED)
        cells = list(settled(question.cells.all()))
        if not _keeps_answers(row):
            reopen_answers(cells, editor)
        elif cells and editor is None:
            raise InvalidInput(gettext("Say which user vouches that the question still means the same."))
        else:
            map_answers(question, cells, mapping, editor)
    return question


def retire_question(question: Question, retired: bool, seen: str | None = None) -> Question:
    with changing(question.survey_id):
        question = _current(question, seen)
        question.retired = retired
        question.save(update_fields=["retired"])
    return question


def delete_question(question: Question, user: User | None, seen: str | None = None) -> None:
    with changing(question.survey_id):
        question = _current(question, seen)
        require_unreviewed(Question.objects.filter(pk=question.pk), user, gettext("; retire it instead"))
        question.delete()


class CheckedRow(NamedTuple):
    row: QuestionRow
    # As it was when the row was checked.
    question: Question | None


def check_questions(survey: Survey, rows: Sequence[QuestionRow], has_editor: bool) -> list[CheckedRow]:
    """A file reopens only the answers of an option that it maps to nothing. The survey need not be saved yet."""
    known = {question.key.casefold(): question for question in survey.questions.all()} if survey.pk else {}
    if len({*known, *(row.id.casefold() for row in rows)}) > MAX_QUESTIONS:
        raise _too_many()
    checked = [CheckedRow(row, known.get(row.id.casefold())) for row in rows]
    for row, question in checked:
        if question and not _asks(question, row):
            try:
                _require_mapped(question, row, has_editor)
            except LexweaveError as error:
                raise type(error)(f"{row.where}: {error}") from error
    return checked


def import_questions(
    survey: Survey, rows: Sequence[QuestionRow], editor: User | None = None, monitor: Monitor = SILENT
) -> Counts:
    """A row is skipped if someone changes or answers its question while the file is imported."""

    def write(batch: Sequence[CheckedRow]) -> Counts:
        counts = Counts()
        with changing(survey.pk):
            current = current_survey(survey.pk)
            for row, question in batch:
                try:
                    counts += _import(current, row, question, editor)
                except LexweaveError as error:
                    monitor.log(f"{row.where}: skipped. {error}")
                    counts.skipped += 1
        return counts

    total = Counts()
    for counts in write_in_batches(check_questions(survey, rows, editor is not None), write, monitor):
        total += counts
    return total


def _import(survey: Survey, row: QuestionRow, checked: Question | None, editor: User | None) -> Counts:
    if checked is None:
        _add(survey, row)
        return Counts(added=1)
    question = _current(checked, question_revision(checked))
    counts = Counts(unchanged=1)
    if not _asks(question, row):
        _require_mapped(question, row, editor is not None)
        change_question(question, row, editor)
        counts = Counts(changed=1)
    if question.retired:
        retire_question(question, False)
    return counts


def _require_mapped(question: Question, row: QuestionRow, has_editor: bool) -> None:
    mapping = option_map(question.options, row.options, row.mapping)
    if not (cells := list(settled(question.cells.all()))):
        return
    dropped = {named(option, question.options) for option, target in (row.mapping or {}).items() if not target}
    would_reopen = any(
        mapped_answer(cell.answer, mapping, row.options, row.kind == "multi") is None
        for cell in cells
        if dropped.isdisjoint(cell.answer)
    )
    if would_reopen or not _keeps_answers(row):
        counts = answer_counts(cells)
        pairs = "; ".join(f"{old} ({counts[old]}) → {new or '?'}" for old, new in mapping.items())
        raise Conflict(
            gettext(
                "{survey} has confirmed answers to another wording of {id!r}. Edit the question there, give this one "
                'another id, or add "same_meaning" and a "mapping" that carries every answer: {pairs}.'
            ).format(survey=question.survey, id=row.id, pairs=pairs)
        )
    if not has_editor:
        raise InvalidInput(gettext("Say which user vouches that the question still means the same."))


def _add(survey: Survey, row: QuestionRow) -> Question:
    _require_free_id(survey, row)
    if survey.questions.count() >= MAX_QUESTIONS:
        raise _too_many()
    question = Question(survey=survey, key=row.id, text=row.question, kind=row.kind)
    give_options(question, row.options, {})
    question.unit = row.unit
    question.definition = row.definition
    question.exclusive_ids = question.ids_of(row.exclusive)
    if row.parent:
        question.parent = survey.questions.get(key=row.parent)
        question.applies_after = question.parent.ids_of(row.applies_after)
    question.save()
    add_cells(survey.questions.filter(pk=question.pk), survey.selection.jurisdictions)
    return question


def _current(question: Question, seen: str | None) -> Question:
    if (current := Question.objects.select_related("survey").filter(pk=question.pk).first()) is None:
        raise NotFound(gettext("The question was deleted."))
    require_unchanged(seen, question_shown(current))
    return current


def _asks(question: Question, row: QuestionRow) -> bool:
    return (question.text, question.kind, tuple(question.options)) == (row.question, row.kind, row.options)


def _keeps_answers(row: QuestionRow) -> bool:
    return row.same_meaning or bool(row.mapping)


def _require_free_id(survey: Survey, row: QuestionRow, but: int | None = None) -> None:
    taken = {key.casefold() for pk, key in survey.questions.values_list("pk", "key") if pk != but}
    if row.id.casefold() in taken:
        raise Conflict(gettext("{survey} has a question with the id {id!r} already.").format(survey=survey, id=row.id))


def _too_many() -> InvalidInput:
    return InvalidInput(gettext("A survey has at most {max_questions} questions.").format(max_questions=MAX_QUESTIONS))

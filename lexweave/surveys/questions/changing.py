"""Adding, changing, retiring and deleting a survey's questions."""

from collections.abc import Collection

from django.db.models import Max
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.questions import QuestionRow
from lexweave.pages.revisions import Shown, require_unchanged, revision_of
from lexweave.surveys.cells.answers import ancestors
from lexweave.surveys.cells.history import changing
from lexweave.surveys.editing import UNSEARCHED, add_cells, current_survey, require_unreviewed
from lexweave.surveys.mapping import give_options
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.questions.children import descendants, follow_parent, give_parent, put_in_order
from lexweave.surveys.questions.edits import Edit

MAX_QUESTIONS = 200


def question_shown(question: Question) -> Shown:
    return {
        gettext("Id"): question.key,
        gettext("Question"): question.text,
        gettext("Kind"): question.kind,
        gettext("Options"): question.options,
        gettext("Retired"): question.retired,
        gettext("Unit"): question.unit,
        gettext("Definition"): question.definition,
        gettext("Options that exclude the others"): question.exclusive_options,
        gettext("Applies only after"): [
            f"{question.parent.key}: {option}" for option in question.parent_options if question.parent
        ],
    }


def question_revision(question: Question) -> str:
    return revision_of(question_shown(question))


def add_question(survey: Survey, row: QuestionRow) -> Question:
    with changing(survey.pk):
        survey = current_survey(survey.pk)
        _require_free_id(survey, row)
        if survey.questions.count() >= MAX_QUESTIONS:
            raise too_many()
        question = Question(survey=survey, options=[])
        question.position = (survey.questions.aggregate(last=Max("position"))["last"] or 0) + 1
        give_options(question, row.options, {})
        _store(question, row)
        add_cells(survey.questions.filter(pk=question.pk), survey.selection.jurisdictions)
    return question


def change_question(
    question: Question,
    row: QuestionRow,
    editor: User | None,
    seen: str | None = None,
    restated: Collection[str] = (),
) -> Question:
    """A change of meaning reopens every answer. If the row means the same, only those that are not mapped.

    `restated` has the ids of children whose own rows follow, and say anew when they apply.
    """
    with changing(question.survey_id):
        question = current_question(question, seen)
        _require_free_id(question.survey, row, but=question.pk)
        edit = Edit(question, row)
        if edit.needs_editor and editor is None:
            raise InvalidInput(gettext("Say which user vouches that the question still means the same."))
        old_options = question.options_by_id
        give_options(question, row.options, edit.mapping if edit.keeps_answers else {})
        follow_parent(question, old_options, edit.mapping, restated)
        question.revision += edit.changes_what_is_read
        _store(question, row)
        if edit.changes_what_is_read:
            question.cells.update(**UNSEARCHED)
            edit.carry_answers(editor)
    return question


def retire_question(question: Question, retired: bool, seen: str | None = None) -> Question:
    """Its children are retired with it, and its parents are restored with it."""
    with changing(question.survey_id):
        question = current_question(question, seen)
        relatives = descendants(question) if retired else ancestors(question)
        Question.objects.filter(pk__in=[other.pk for other in (question, *relatives)]).update(retired=retired)
        question.retired = retired
    return question


def delete_question(question: Question, user: User | None, seen: str | None = None) -> None:
    with changing(question.survey_id):
        question = current_question(question, seen)
        if child := question.children.first():
            raise Conflict(
                gettext("The question {child!r} depends on this one. Change or delete that one first.").format(
                    child=child.key
                )
            )
        require_unreviewed(Question.objects.filter(pk=question.pk), user, gettext("; retire it instead"))
        question.delete()


def current_question(question: Question, seen: str | None = None) -> Question:
    if (current := Question.objects.select_related("survey", "parent").filter(pk=question.pk).first()) is None:
        raise NotFound(gettext("The question was deleted."))
    require_unchanged(seen, question_shown(current))
    return current


def too_many() -> InvalidInput:
    return InvalidInput(gettext("A survey has at most {max_questions} questions.").format(max_questions=MAX_QUESTIONS))


def _store(question: Question, row: QuestionRow) -> None:
    """The question has the row's options already."""
    old_parent = question.parent_id
    give_parent(question, row)
    question.key = row.id
    question.text = row.question
    question.kind = row.kind
    question.unit = row.unit
    question.definition = row.definition
    question.exclusive_ids = question.ids_of(row.exclusive)
    question.save()
    if question.parent_id != old_parent:
        put_in_order(question.survey)
        question.refresh_from_db(fields=["position"])


def _require_free_id(survey: Survey, row: QuestionRow, but: int | None = None) -> None:
    taken = {key.casefold() for pk, key in survey.questions.values_list("pk", "key") if pk != but}
    if row.id.casefold() in taken:
        raise Conflict(gettext("{survey} has a question with the id {id!r} already.").format(survey=survey, id=row.id))

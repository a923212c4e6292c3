"""Making, changing and deleting surveys."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.models import Tag
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.record import clean_name
from lexweave.jobs.batches import write_in_batches
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.history import changing
from lexweave.surveys.models import AnswerServer, Cell, Coding, Decision, Draft, Question, Survey

UNSEARCHED: dict[str, Any] = {"searched_by": None, "found": [], "proposals": [], "server_asked": "", "server_note": ""}


def find_survey(name: str) -> Survey:
    if survey := Survey.objects.filter(name=clean_name(name, "survey's name")).first():
        return survey
    raise NotFound(gettext("There is no survey {name!r}.").format(name=name))


def current_survey(pk: int) -> Survey:
    if survey := Survey.objects.filter(pk=pk).first():
        return survey
    raise NotFound(gettext("The survey was deleted."))


def survey_shown(survey: Survey) -> Shown:
    parts = survey.selection.parts
    return {
        gettext("Name"): survey.name,
        gettext("Where to look"): [
            f"{part.jurisdiction.key} {part.root.key if part.root else ''}".strip() for part in parts
        ],
        gettext("Only provisions with these tags"): sorted(tag.name for tag in survey.tags.all()),
        gettext("Search by words alone"): survey.words_alone,
        gettext("Ask the answer server too"): survey.ask_server,
        gettext("Only the finds of a screening"): survey.screening,
    }


def questions_shown(survey: Survey) -> Shown:
    return {gettext("Questions"): list(survey.questions.values_list("text", flat=True))}


def save_survey(
    survey: Survey,
    selection: Selection | None = None,
    tags: Iterable[Tag] | None = None,
    seen: str | None = None,
    **fields: Any,
) -> Survey:
    """A jurisdiction that is left out keeps its decisions, and has them again when it is put back."""
    jurisdictions = selection.jurisdictions if selection else []
    if survey.pk and jurisdictions:
        # There may be thousands of new cells. Nothing shows them until the survey covers their jurisdictions.
        _with_settings(survey, seen, fields)
        write_in_batches(list(survey.questions.all()), lambda batch: _prepare_cells(survey, batch, jurisdictions))
    with transaction.atomic():
        _lock_with(survey, jurisdictions)
        survey = _with_settings(survey, seen, fields)
        stored = Survey.objects.filter(pk=survey.pk)
        is_other_screening = stored.exclude(screening=survey.screening, only_finds=survey.only_finds).exists()
        survey.save()
        cells = Cell.objects.filter(question__survey=survey).exclude(searched_by=None, found=[])
        if is_other_screening:
            cells.update(**UNSEARCHED)
        if tags is not None and set(tags := list(tags)) != set(survey.tags.all()):
            survey.tags.set(tags)
            cells.update(**UNSEARCHED)
        if selection is not None:
            rescoped = {part.jurisdiction for part in set(selection.parts) ^ set(survey.selection.parts)}
            cells.filter(jurisdiction__in=rescoped).update(**UNSEARCHED)
            survey.jurisdictions.set(part.jurisdiction for part in selection.parts if part.root is None)
            survey.subtrees.set(part.root for part in selection.parts if part.root)
            survey.selection = selection
            add_cells(survey.questions.all(), jurisdictions)
    return survey


def add_cells(questions: QuerySet[Question], jurisdictions: Sequence[Jurisdiction]) -> None:
    there = set(Cell.objects.filter(question__in=questions).values_list("question", "jurisdiction"))
    Cell.objects.bulk_create(
        Cell(question_id=question, jurisdiction_id=jurisdiction.pk)
        for question in questions.values_list("pk", flat=True)
        for jurisdiction in jurisdictions
        if (question, jurisdiction.pk) not in there
    )


def delete_survey(
    survey: Survey, user: User | None = None, seen: str | None = None, seen_questions: str | None = None
) -> None:
    with changing(survey.pk):
        survey = current_survey(survey.pk)
        require_unchanged(seen, survey_shown(survey))
        require_unchanged(seen_questions, questions_shown(survey))
        require_unreviewed(survey.questions.all(), user)
        questions = list(survey.questions.values_list("pk", flat=True))

    def delete_some(batch: Sequence[int]) -> None:
        lock(Lock.SURVEY, survey.pk)
        require_unreviewed(survey.questions.all(), user)
        survey.questions.filter(pk__in=batch).delete()

    # There may be thousands of cells. If someone reviews one meanwhile, the deletion stops there.
    write_in_batches(questions, delete_some)
    with changing(survey.pk):
        require_unreviewed(survey.questions.all(), user)
        survey.delete()


def require_unreviewed(questions: QuerySet[Question], user: User | None, advice: str = "") -> None:
    """Whoever deletes may give up their own drafts, but nobody else's."""
    if any(model.objects.filter(cell__question__in=questions).exists() for model in (Decision, Coding)):
        refusal = gettext("People have reviewed answers here, so it cannot be deleted{advice}.")
        raise Conflict(refusal.format(advice=advice))
    if Draft.objects.filter(cell__question__in=questions, user__is_active=True).exclude(user=user).exists():
        raise Conflict(gettext("Someone has a draft here, so it cannot be deleted{advice}.").format(advice=advice))


def _lock_with(survey: Survey, jurisdictions: Sequence[Jurisdiction]) -> None:
    """An import looks for the cells that it must reopen before it commits, so none may appear behind its back."""
    if jurisdictions:
        lock(Lock.JURISDICTION, *(jurisdiction.pk for jurisdiction in jurisdictions), shared=True)
    # New surveys share a number, so that two of one name are refused in words.
    lock(Lock.SURVEY, survey.pk or 0)


def _prepare_cells(survey: Survey, questions: Sequence[Question], jurisdictions: Sequence[Jurisdiction]) -> None:
    _lock_with(survey, jurisdictions)
    add_cells(survey.questions.filter(pk__in=[question.pk for question in questions]), jurisdictions)


def _with_settings(survey: Survey, seen: str | None, fields: dict[str, Any]) -> Survey:
    """The survey as it is stored now, with the fields set and checked but not saved."""
    if survey.pk:
        survey = current_survey(survey.pk)
        require_unchanged(seen, survey_shown(survey))
    if fields.get("ask_server") and not survey.ask_server and not AnswerServer.objects.exists():
        raise InvalidInput(gettext("No answer server is set up. An admin can add one."))
    for field, value in fields.items():
        setattr(survey, field, value)
    if "screening" in fields:
        survey.only_finds = survey.screening is not None
    survey.name = clean_name(survey.name, "survey's name")
    if Survey.objects.filter(name=survey.name).exclude(pk=survey.pk).exists():
        raise Conflict(gettext("A survey called {name!r} exists already.").format(name=survey.name))
    return survey

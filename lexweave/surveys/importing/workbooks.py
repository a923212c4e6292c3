"""Making a survey of a LawAtlas workbook. It needs no loaded law."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as replaced
from typing import Any

from django.core.files import File
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.answer_periods import in_sequence
from lexweave.formats.counts import Counts
from lexweave.formats.lawatlas import Workbook, read_workbook
from lexweave.formats.record import clean_name, optional_name
from lexweave.formats.sources import Source
from lexweave.formats.surveys import AnswerRow, QuestionRow
from lexweave.jobs.files import uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import MAX_PARTS, Part, Selection
from lexweave.surveys.cells.answers import checked_answer
from lexweave.surveys.dates.dating import checked_dates
from lexweave.surveys.editing import find_survey, save_survey
from lexweave.surveys.importing.answers import check_answers, import_answers, naming_row
from lexweave.surveys.importing.jurisdictions import jurisdictions_named, save_missing
from lexweave.surveys.layouts import keep_layout
from lexweave.surveys.models import Cell, Question, Survey
from lexweave.surveys.questions import check_questions, import_questions

KIND = "import-survey"


def import_workbook(
    sources: Sequence[Source],
    survey: str,
    user: str = "",
    replace: bool = False,
    day_first: bool | None = None,
    monitor: Monitor = SILENT,
) -> dict[str, Any]:
    """The survey and the jurisdictions are made if they are missing. A question that it has already is left as it is.

    Without `user`, the answers are in nobody's name. Only with `replace` may one contradict a decided period.
    """
    name, user = clean_name(survey, "survey's name"), optional_name(user, "user name")
    workbook = read_workbook(sources, day_first)
    target = Survey.objects.filter(name=name).first() or Survey(name=name)
    jurisdictions = jurisdictions_named(list(dict.fromkeys(row.jurisdiction for row in workbook.rows)))
    answers = _answers(workbook, jurisdictions)
    asked = {question.key.casefold(): question for question in target.questions.all()} if target.pk else {}
    new_questions = [row for row in workbook.questions if row.id.casefold() not in asked]
    before = target.selection if target.pk else Selection([])
    added = {each.key for each in jurisdictions.values()} - {each.key for each in before.jurisdictions}
    if len(before.parts) + len(added) > MAX_PARTS:
        raise InvalidInput(gettext("A survey has at most {most} jurisdictions.").format(most=MAX_PARTS))
    check_questions(target, new_questions, has_editor=False)
    _check_answers(answers, workbook.questions, asked)
    if asked:
        known = [row for row in answers if row.question.casefold() in asked and row.jurisdiction not in added]
        check_answers(target, known, replace, ends_answers=False)

    jurisdictions = save_missing(jurisdictions)
    if added:
        parts = [Part(each) for each in jurisdictions.values() if each.key in added]
        target = save_survey(target, Selection([*before.parts, *parts]))
    import_questions(target, new_questions, monitor=monitor)
    if not workbook.is_our_export:
        keep_layout(target, workbook, jurisdictions)
    counts = import_answers(target, answers, user, replace, monitor, needs_user=False, ends_answers=False)
    for note in workbook.notes:
        monitor.log(note)
    sizes = {"rows": len(workbook.rows), "questions": len(workbook.questions), "jurisdictions": len(jurisdictions)}
    return counts.as_row() | sizes | {"notes": workbook.notes}


def workbook_order(file: Sequence[File], survey: str, user: str, replace: bool, day_first: bool | None) -> JobSpec:
    options = {"survey": clean_name(survey, "survey's name"), "user": user, "replace": replace, "day_first": day_first}
    return upload_order(KIND, "Import survey", file, **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    options = job.params["options"]
    result = import_workbook(uploaded_sources(job), **options, monitor=monitor)
    counts = Counts(*(result[outcome] for outcome in Counts().as_row()))
    message = " ".join(
        [f"{result['rows']:,} rows of {result['questions']} questions. Answers: {counts}.", *result["notes"][:5]]
    )
    return Outcome(result, message, find_survey(options["survey"]).get_absolute_url())


def _answers(workbook: Workbook, jurisdictions: Mapping[str, Jurisdiction]) -> list[AnswerRow]:
    rows = (row for question_rows in workbook.answers for row in question_rows if row.is_decided)
    return list(dict.fromkeys(replaced(row, jurisdiction=jurisdictions[row.jurisdiction].key) for row in rows))


def _check_answers(answers: Sequence[AnswerRow], rows: Sequence[QuestionRow], asked: Mapping[str, Question]) -> None:
    """Against questions that may not be saved yet, so that a bad file changes nothing."""
    questions = {row.id.casefold(): _unsaved(row) for row in rows} | dict(asked)
    by_cell: dict[tuple[str, str], list[AnswerRow]] = {}
    for row in answers:
        by_cell.setdefault((row.question, row.jurisdiction), []).append(row)
        with naming_row(row):
            checked_dates(Cell(), row.effective, row.until)
            if row.answer:
                checked_answer(questions[row.question.casefold()], row.answer)
    for periods in by_cell.values():
        in_sequence(periods)


def _unsaved(row: QuestionRow) -> Question:
    question = Question(key=row.id, text=row.question, kind=row.kind, options=list(row.options), unit=row.unit)
    question.option_ids = list(range(len(row.options)))
    question.exclusive_ids = question.ids_of(row.exclusive)
    return question

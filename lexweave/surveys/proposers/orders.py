"""Asking for a proposer's score, and what is known of each proposer."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, JobQuerySet, Queue
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.evidence.chat import METHOD, ChatServer
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.history import changing
from lexweave.surveys.evidence.records import Record, is_withheld, method_and_model, records_of
from lexweave.surveys.evidence.server import chat_server
from lexweave.surveys.models import Cell, Survey

KIND = "survey-score"
DEFAULT_LIMIT, MAX_LIMIT = 200, 10_000


def cells_to_score(survey: Survey) -> list[Cell]:
    """Those that a person decided under the law that is loaded now. Free text is neither right nor wrong."""
    questions = list(survey.questions.filter(retired=False).exclude(kind="text"))
    cells = (entry.cell for entry in Grid(survey, questions).entries)
    return [cell for cell in cells if cell.decision and not (cell.until or cell.decision.other_edition)]


def required_server() -> ChatServer:
    if server := chat_server():
        return server
    raise InvalidInput(gettext("No answer server is set up. An admin can add one."))


def score_order(survey: Survey, proposer: str, limit: int = DEFAULT_LIMIT) -> JobSpec:
    if proposer not in METHODS:
        refusal = gettext("There is no proposer {name!r}. Choose from {names}.")
        raise InvalidInput(refusal.format(name=proposer, names=", ".join(METHODS)))
    if not 1 <= limit <= MAX_LIMIT:
        raise InvalidInput(gettext("A proposer is scored on 1 to {limit:,} cells.").format(limit=MAX_LIMIT))
    if proposer == METHOD:
        required_server()
    if not cells_to_score(survey):
        raise InvalidInput(gettext("{survey} has no confirmed cell to score against yet.").format(survey=survey))
    params = {"survey": survey.pk, "proposer": proposer, "limit": limit}
    return JobSpec(KIND, f"Score {proposer} on {survey}", params, Queue.ASK if proposer == METHOD else Queue.WORK)


def launch_scoring(survey: Survey, user: User, proposer: str, limit: int = DEFAULT_LIMIT) -> Job:
    """The same job serves as well while it is unfinished, since a server may charge for each cell."""
    order = score_order(survey, proposer, limit)
    with changing(survey.pk):
        same = scorings_of(survey).unfinished().filter(params__proposer=proposer, params__limit=limit)
        return same.filter(cancel_requested=False).first() or launch(order, user)


def scorings_of(survey: Survey) -> JobQuerySet:
    return Job.objects.filter(kind=KIND, params__survey=survey.pk)


def page_of(survey: Survey) -> str:
    return reverse("survey-proposers", args=[survey.pk])


def record_rows(survey: Survey) -> list[dict[str, Any]]:
    """What reviewers made of each proposer, in all and by question."""
    records = records_of(survey)
    questions = list(survey.questions.filter(retired=False))
    rows = []
    for proposer in sorted(proposer for proposer, question in records if question is None):
        method, model = method_and_model(proposer)
        by_question = [
            {"question": question.key, **_record_row(record, is_withheld(records, proposer, question.pk))}
            for question in questions
            if (record := records.get((proposer, question.pk)))
        ]
        in_all = _record_row(records[proposer, None], is_withheld(records, proposer))
        rows.append({"proposer": method, "model": model, **in_all, "questions": by_question})
    return rows


def _record_row(record: Record, withheld: bool) -> dict[str, Any]:
    return {
        "checked": record.checked,
        "agreed": record.agreed,
        "accuracy": round(record.share, 3),
        "interval": [round(end, 3) for end in record.interval],
        "withheld": withheld,
    }


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    # The web process must not import the numerical libraries.
    from lexweave.surveys.proposers import scoring

    return scoring.run_job(job, monitor)

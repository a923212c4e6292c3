"""The job that asks the answer server about each open cell, once, and stores what it proposes."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.errors import Unavailable
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job, Queue, Worker
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.evidence.base import Found
from lexweave.ml.evidence.chat import METHOD, ChatServer
from lexweave.statutes.models import Provision
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.history import changing
from lexweave.surveys.consulting.consultant import Consultant, Verdict
from lexweave.surveys.consulting.further import found_in
from lexweave.surveys.editing import current_survey
from lexweave.surveys.evidence.orders import launch_asking
from lexweave.surveys.evidence.server import chat_server
from lexweave.surveys.models import AnswerServer, Cell, Survey


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    survey = current_survey(job.params["survey"])
    asked = proposed = 0
    if survey.ask_server and (server := chat_server()):
        asked, proposed = _ask(server, survey, _unasked(server, survey, job.params["questions"]), monitor)
    summary = f"The answer server was asked about {asked:,} cells, and proposed an answer for {proposed:,}."
    return Outcome({"survey": survey.pk, "asked": asked, "proposed": proposed}, summary, survey.get_absolute_url())


def after_search(survey: Survey, monitor: JobMonitor) -> None:
    """The search job asks the server itself if it is a command's, or if no worker serves the server's queue."""
    job = monitor.job
    if not (survey.ask_server and (server := chat_server())):
        return
    if not (cells := _unasked(server, survey, job.params["questions"])):
        return
    if job.queue and Queue.ASK in Worker.objects.live_queues():
        launch_asking(survey, job.created_by, sorted({cell.question_id for cell in cells}))
    else:
        _ask(server, survey, cells, monitor)


def with_server_proposal(cell: Cell, survey: Survey, local: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The fields that a new search stores, so that it keeps what the server has said. Call it under the lock."""
    if not (survey.ask_server and AnswerServer.objects.exists()):
        return {"proposals": list(local), "server_asked": "", "server_note": ""}
    stored = Cell.objects.filter(pk=cell.pk).values_list("proposals", flat=True).first() or []
    return {"proposals": [*(proposal for proposal in stored if proposal["method"] == METHOD), *local]}


def _unasked(server: ChatServer, survey: Survey, question_pks: Sequence[int]) -> list[Cell]:
    entries = Grid(survey, list(survey.questions.filter(pk__in=question_pks, retired=False))).entries
    cells = (entry.cell for entry in entries if entry.is_open and entry.cell.found)
    return [cell for cell in cells if cell.server_asked != _digest(server, cell)]


def _digest(server: ChatServer, cell: Cell) -> str:
    # A confirmed cell elsewhere often reorders the evidence, which is no reason to pay for another reply.
    best = sorted(found["provision"] for found in cell.found[:3])
    about = (server.url, server.name, server.searches, cell.question.asked, best)
    return hashlib.blake2b(repr(about).encode(), digest_size=16).hexdigest()


def _ask(server: ChatServer, survey: Survey, cells: Sequence[Cell], monitor: JobMonitor) -> tuple[int, int]:
    consultant = Consultant(server, survey, monitor)
    asked = proposed = 0
    for verdict in consultant.verdicts(_with_evidence(server, cells), len(cells)):
        with changing(survey.pk):
            monitor.write(message=f"Asked about {verdict.cell}")
            _store(server, verdict)
        asked += 1
        proposed += verdict.proposal is not None
    if consultant.failure:
        raise Unavailable(
            gettext("{cause} The evidence is stored; search again to ask for the {missed:,} cells left.").format(
                cause=consultant.failure, missed=len(cells) - asked
            )
        )
    return asked, proposed


def _with_evidence(server: ChatServer, cells: Sequence[Cell]) -> Iterator[tuple[Cell, list[Found]]]:
    """A long job must send nothing once the server is turned off, nor pay for a cell that was decided meanwhile."""
    for cell in cells:
        if chat_server() != server:
            return
        still_wanted = _unchanged(cell).filter(last_step=cell.last_step, question__survey__ask_server=True)
        if still_wanted.exclude(server_asked=_digest(server, cell)).exists():
            provisions = Provision.objects.in_bulk([found["provision"] for found in cell.found])
            rows = (found for found in cell.found if found["provision"] in provisions)
            yield cell, [found_in(provisions[found["provision"]], tuple(found["span"])) for found in rows]


def _store(server: ChatServer, verdict: Verdict) -> None:
    stored = _unchanged(verdict.cell)
    for proposals in stored.values_list("proposals", flat=True):
        remote = [verdict.proposal.as_stored()] if verdict.proposal else []
        local = [proposal for proposal in proposals if proposal["method"] != METHOD]
        stored.update(proposals=[*remote, *local], server_asked=_digest(server, verdict.cell), server_note=verdict.note)


def _unchanged(cell: Cell) -> QuerySet[Cell]:
    """The cell, unless its law, its question or the survey's scope has changed since it was read."""
    same = {"jurisdiction__revision": cell.jurisdiction.revision, "question__revision": cell.question.revision}
    return Cell.objects.filter(pk=cell.pk, **same).exclude(searched_by=None)

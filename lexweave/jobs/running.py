"""Claiming a job, running it, and recording how it ended."""

import logging
import traceback
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from lexweave.errors import LexweaveError
from lexweave.jobs.failures import explain
from lexweave.jobs.files import discard_files
from lexweave.jobs.kinds import CONFIDENTIAL, KINDS
from lexweave.jobs.models import Job, Queue, Status
from lexweave.jobs.monitor import JobMonitor, Stopped
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.errors import DATABASE_AWAY

logger = logging.getLogger(__name__)

# The attempts that this process is running, for its heartbeat.
held: set[JobMonitor] = set()
# Those that it had to leave when the database went away. The heartbeat hands them back once it can.
dropped: set[JobMonitor] = set()


def run_job(job_id: int, worker: str, echo: Monitor = SILENT) -> None:
    """Does nothing unless the job is queued, so a message that arrives twice runs nothing twice."""
    now, queued = timezone.now(), Job.objects.filter(pk=job_id, status=Status.QUEUED)
    if (job := queued.first()) is None:
        return
    claim = {
        "status": Status.RUNNING,
        "attempt": job.attempt + 1,
        "worker": worker,
        "started_at": now,
        "heartbeat_at": now,
        "message": "",
    }
    # Of two workers that have read it, only one still finds this attempt queued.
    if queued.filter(attempt=job.attempt).update(**claim):
        vars(job).update(claim)
        _hold(JobMonitor(job, echo))


def _hold(monitor: JobMonitor) -> None:
    held.add(monitor)
    try:
        _attempt(monitor.job, monitor)
    except DATABASE_AWAY:
        dropped.add(monitor)
        raise
    finally:
        held.discard(monitor)


def _attempt(job: Job, monitor: JobMonitor) -> None:
    try:
        outcome = KINDS[job.kind](job, monitor)
        _end(
            job,
            monitor.claim,
            Status.DONE,
            progress=1,
            result=outcome.result,
            message=outcome.summary,
            result_url=outcome.url,
        )
    except Stopped:
        release(monitor.claim)
    except LexweaveError as error:
        # What a job works on may be deleted along with the request to cancel it.
        finish(monitor.claim.filter(cancel_requested=True), Status.CANCELLED)
        finish(monitor.claim, Status.FAILED, error=str(error))
    except Exception as error:
        if job.queue and isinstance(error, DATABASE_AWAY):
            raise
        # The frames hold whatever filled the memory.
        traceback.clear_frames(error.__traceback__)
        if job.queue:
            logger.exception("Job %s failed.", job.pk)
        confidential = job.queue == Queue.SERVE or job.kind in CONFIDENTIAL
        finish(monitor.claim, Status.FAILED, error=explain(error, confidential=confidential))


def finish(jobs: QuerySet[Job], status: Status, **fields: Any) -> None:
    for job in list(jobs.only("queue")):
        # The conditions of `jobs` are tested again in the update, so a job that has moved on is left alone.
        _end(job, jobs.filter(pk=job.pk), status, **fields)


def _end(job: Job, row: QuerySet[Job], status: Status, **fields: Any) -> None:
    has_ended = row.update(**{"message": "", **fields}, status=status, finished_at=timezone.now())
    if has_ended and job.queue != Queue.SERVE:
        # Read again, as the job may have handed its uploads on.
        for ended in Job.objects.filter(pk=job.pk):
            discard_files(ended)


def release(jobs: QuerySet[Job]) -> None:
    """Take running jobs from a worker that will not finish them. The next idle worker goes on with them."""
    finish(jobs.filter(cancel_requested=True), Status.CANCELLED)
    finish(jobs.filter(queue=""), Status.FAILED, error="The command that ran this job was stopped.")
    jobs.update(status=Status.QUEUED, worker="", message="Its worker stopped; waiting for another")

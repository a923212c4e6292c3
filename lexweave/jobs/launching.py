"""Starting and cancelling jobs."""

import os
import socket
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.db import connection, transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, LexweaveError, Unavailable
from lexweave.jobs.dispatch import send
from lexweave.jobs.files import UPLOADS, store_uploads
from lexweave.jobs.heartbeat import Heartbeat
from lexweave.jobs.models import FALLBACK_QUEUES, Job, Queue, Status, Worker
from lexweave.jobs.running import finish, run_job
from lexweave.jobs.sweep import notice_deaths
from lexweave.ml.monitor import Monitor

ANSWER_TIMEOUT_SECONDS = 60
# Most answers come sooner, and pay nothing for the checks.
SECONDS_BETWEEN_CHECKS = 0.5
_UNFINISHED = "SELECT 1 FROM jobs_job WHERE id = %s AND finished_at IS NULL"


@dataclass(frozen=True)
class JobSpec:
    """A checked request for a job. Pages and the API launch it; the command line runs it in place."""

    kind: str
    title: str
    params: dict[str, Any]
    queue: Queue = Queue.WORK


def upload_order(kind: str, verb: str, files: Sequence[File], **options: Any) -> JobSpec:
    names = ", ".join(str(file.name) for file in files[:3]) + (f" and {len(files) - 3} more" if files[3:] else "")
    return JobSpec(kind, f"{verb}: {names}", {UPLOADS: store_uploads(files), "options": options})


def launch(order: JobSpec, user: User | None) -> Job:
    queue = order.queue
    if queue in FALLBACK_QUEUES and queue not in Worker.objects.live_queues():
        queue = FALLBACK_QUEUES[queue]
    job = Job.objects.create(kind=order.kind, title=order.title, params=order.params, queue=queue, created_by=user)
    transaction.on_commit(lambda: send(job))
    return job


def run_here(order: JobSpec, echo: Monitor) -> Any:
    """Run a job in this process and return its result. It shows on the jobs page like any other."""
    job = Job.objects.create(kind=order.kind, title=order.title, params=order.params)
    try:
        with Heartbeat():
            run_job(job.pk, f"command.{os.getpid()}@{socket.gethostname()}", echo)
    except KeyboardInterrupt:
        finish(Job.objects.filter(pk=job.pk).unfinished(), Status.CANCELLED)
        raise
    job.refresh_from_db()
    return _result_of(job)


def ask(order: JobSpec, user: User) -> Any:
    """Wait for a `serve` worker's answer. The job is deleted afterwards, and the question with it."""
    _require_serve_worker()
    pk, started = launch(order, user).pk, time.monotonic()
    next_check = SECONDS_BETWEEN_CHECKS
    # Plain statements: the ORM's polls, and its search for dependent rows, would take longer than the model does.
    with connection.cursor() as cursor:
        try:
            while cursor.execute(_UNFINISHED, [pk]).fetchone():
                waited = time.monotonic() - started
                if waited > ANSWER_TIMEOUT_SECONDS:
                    raise Unavailable(
                        gettext("No worker answered within {answer_timeout_seconds} seconds. Try again.").format(
                            answer_timeout_seconds=ANSWER_TIMEOUT_SECONDS
                        )
                    )
                if waited >= next_check:
                    _check_on(pk)
                    next_check = time.monotonic() - started + SECONDS_BETWEEN_CHECKS
                time.sleep(min(0.001 + waited / 20, 0.25))
        finally:
            ended = list(
                Job.objects.raw("DELETE FROM jobs_job WHERE id = %s RETURNING id, status, result, error", [pk])
            )
    return _result_of(ended[0])


def _require_serve_worker() -> None:
    if not Worker.objects.may_answer():
        raise Unavailable(gettext("No worker is alive to answer. An admin can start one with `lexweave worker`."))


def _check_on(pk: int) -> None:
    """Whoever waits looks after their question, since no other process may be alive to do it."""
    notice_deaths()
    for job in Job.objects.filter(pk=pk, status=Status.QUEUED).only("queue"):
        _require_serve_worker()
        # If it waits while a worker is idle, its message has died with another worker.
        busy = Job.objects.filter(status=Status.RUNNING).values("worker")
        if Queue.SERVE in Worker.objects.exclude(name__in=busy).live_queues():
            send(job)


def cancel(job: Job) -> None:
    """A queued job ends at once; a running one at its next report of progress."""
    row = Job.objects.filter(pk=job.pk)
    if not row.unfinished().update(cancel_requested=True):
        raise Conflict(gettext("This job has already ended."))
    finish(row.filter(status=Status.QUEUED), Status.CANCELLED)
    finish(row.silent(), Status.CANCELLED)


def cancel_all(jobs: Iterable[Job]) -> None:
    for job in jobs:
        # It may have ended since it was listed.
        with suppress(Conflict):
            cancel(job)


def _result_of(job: Job) -> Any:
    if job.status != Status.DONE:
        raise LexweaveError(job.error or gettext("The job was cancelled."))
    return job.result

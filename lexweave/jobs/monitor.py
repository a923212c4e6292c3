"""A running job's line to its row: progress, log, curves and checkpoints go out, and a request to stop comes in."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.storage import default_storage
from django.db import transaction

from lexweave.jobs.files import Folder, stored_file
from lexweave.jobs.giving_way import give_way, wait_for_calm
from lexweave.jobs.models import Job, JobQuerySet, LogLine, Point, Queue, Status
from lexweave.ml.monitor import SILENT, Monitor, Stage

SECONDS_BETWEEN_WRITES = 0.25

# Set when this process is asked to exit, so that its job goes back to the queue.
shutting_down = threading.Event()


class Stopped(Exception):
    """The job was cancelled or given to another worker, or this worker is exiting."""


class JobMonitor(Monitor):
    def __init__(self, job: Job, echo: Monitor = SILENT) -> None:
        self.job = job
        self.echo = echo
        self._next_write = 0.0
        self._resumed = time.monotonic()

    @property
    def claim(self) -> JobQuerySet:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Status.RUNNING)

    def progress(self, fraction: float, message: str) -> None:
        if shutting_down.is_set():
            raise Stopped
        if time.monotonic() >= self._next_write:
            self.echo.progress(fraction, message)
            started = time.monotonic()
            self.write(progress=fraction, message=message)
            # Someone is waiting for a prediction.
            if self.job.queue != Queue.SERVE:
                give_way(time.monotonic() - started)
                wait_for_calm(started - self._resumed)
            self._resumed = time.monotonic()
            self._next_write = time.monotonic() + SECONDS_BETWEEN_WRITES

    def log(self, line: str) -> None:
        self.echo.log(line)
        LogLine.objects.create(job=self.job, text=line)

    def record(self, step: int, **values: float) -> None:
        # A resumed job may repeat its last step.
        Point.objects.bulk_create(
            [Point(job=self.job, curve=curve, step=step, value=value) for curve, value in values.items()],
            ignore_conflicts=True,
        )

    def save_checkpoint(self, content: bytes) -> None:
        with stored_file(Folder.CHECKPOINTS, content) as name:
            self.write(checkpoint=name)
        if self.job.checkpoint:
            default_storage.delete(self.job.checkpoint)
        self.job.checkpoint = name

    def load_checkpoint(self) -> bytes | None:
        # A backup of a running site may have missed it.
        if not (self.job.checkpoint and default_storage.exists(self.job.checkpoint)):
            return None
        with default_storage.open(self.job.checkpoint) as stored:
            return stored.read()

    def write(self, **fields: object) -> None:
        if not self.claim.filter(cancel_requested=False).update(**fields):
            raise Stopped


class AfterCommit(Stage):
    """For what a job does once its product is stored, when it is too late to cancel."""

    def progress(self, fraction: float, message: str) -> None:
        try:
            super().progress(fraction, message)
        except Stopped:
            if shutting_down.is_set():
                raise
            if isinstance(self.whole, JobMonitor) and self.whole.claim.update(cancel_requested=False):
                self.log("It is too late to cancel: everything is stored, and the job is only finishing.")


@contextmanager
def committing(monitor: Monitor, progress: float = 1) -> Iterator[None]:
    """A transaction for the product of some work. For a job, nothing is stored once that is cancelled or lost."""
    monitor.progress(progress, "Saving")
    _confirm_claim(monitor)
    with transaction.atomic():
        yield
        # This locks the job's row, and so comes last: whoever holds a lock that the block needs may be cancelling it.
        _confirm_claim(monitor)


def _confirm_claim(monitor: Monitor) -> None:
    if isinstance(monitor, JobMonitor):
        monitor.write(message="Saving")

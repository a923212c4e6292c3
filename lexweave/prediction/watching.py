"""A training that is under way when one of its cases is withdrawn starts again without it."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.core.files.storage import default_storage

from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.monitor import Stage
from lexweave.prediction.datasets import read_whole
from lexweave.prediction.lineage import latest_withdrawal, withdrawals_among

Result = TypeVar("Result")

SECONDS_BETWEEN_LOOKS = 2


class _Withdrawn(Exception):
    pass


class Watch(Stage):
    """Reads a job's cases, and is the monitor of whatever learns from them."""

    def __init__(self, job: Job, monitor: JobMonitor) -> None:
        super().__init__(monitor, 0, 1)
        self._withdrawn_before = latest_withdrawal()
        self.dataset, self.splits = read_whole(job, monitor)
        self._keys = {case.id for cases in self.splits.values() for case in cases}
        self._next_look = 0.0

    def require_none_withdrawn(self) -> None:
        """Call it last under `Lock.MODEL`, in the transaction that stores the result."""
        if withdrawals_among(self._keys, self.dataset.name, after=self._withdrawn_before):
            raise _Withdrawn

    def progress(self, fraction: float, message: str) -> None:
        super().progress(fraction, message)
        if time.monotonic() >= self._next_look:
            self.require_none_withdrawn()
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def record(self, step: int, **values: float) -> None:
        self.whole.record(step, **values)

    def save_checkpoint(self, content: bytes) -> None:
        self.whole.save_checkpoint(content)

    def load_checkpoint(self) -> bytes | None:
        return self.whole.load_checkpoint()


def without_withdrawn_cases(job: Job, monitor: JobMonitor, learn: Callable[[Watch], Result]) -> Result:
    while True:
        try:
            return learn(Watch(job, monitor))
        except _Withdrawn:
            monitor.log("One of the cases was withdrawn, so this starts again without it.")
            monitor.write(checkpoint="")
            if job.checkpoint:
                default_storage.delete(job.checkpoint)
            job.checkpoint = ""
            job.points.all().delete()

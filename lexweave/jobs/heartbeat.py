"""A thread that keeps saying that this process, and the job it runs, are alive."""

import logging
import threading
from collections.abc import Sequence
from typing import Self

from django.db import connection
from django.utils import timezone

from lexweave.jobs.lifelines import lifeline_of
from lexweave.jobs.models import HEARTBEAT_INTERVAL, Queue, Worker
from lexweave.jobs.running import dropped, held
from lexweave.jobs.sweep import recover, retire, sweep

logger = logging.getLogger(__name__)


class Heartbeat:
    """With a worker's name it also announces that worker and sweeps; a command has only its own job to vouch for."""

    def __init__(self, worker: str = "", queues: Sequence[str] = (), gpus: Sequence[str] = ()) -> None:
        self.worker = worker
        self.queues = list(queues)
        self.gpus = list(gpus)
        self._lifeline = lifeline_of(worker) if Queue.SERVE in queues else None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="heartbeat", daemon=True)

    def __enter__(self) -> Self:
        if self._lifeline and self._lifeline.is_held():
            # Containers that share a host's name can share a worker's too, and then the lock tells of neither.
            self._lifeline = None
        elif self._lifeline:
            # A restarted container has the name of its dead predecessor, whose jobs would seem to be in living hands.
            retire(self.worker, crashed=True)
        self.beat()
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._thread.join()
        if self._lifeline:
            self._lifeline.drop()

    def beat(self) -> None:
        for monitor in held.copy():
            monitor.claim.update(heartbeat_at=timezone.now())
        for monitor in dropped.copy():
            recover(monitor.claim)
            dropped.discard(monitor)
        if self.worker:
            if self._lifeline:
                self._lifeline.hold()
            announcement = {
                "queues": self.queues,
                "gpus": self.gpus,
                "seen_at": timezone.now(),
                "has_lifeline": self._lifeline is not None,
                "died_at": None,
            }
            # No transaction: this thread would hold the database while it waits for the job's thread to let it run.
            if not Worker.objects.filter(name=self.worker).update(**announcement):
                Worker.objects.create(name=self.worker, **announcement)
            sweep(idle_queues=[] if held else self.queues)

    def _run(self) -> None:
        while not self._stop.wait(HEARTBEAT_INTERVAL.total_seconds()):
            try:
                self.beat()
            # Whatever failed, a worker whose thread had ended would be taken for dead.
            except Exception as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()

"""`lexweave up`: the web server and a worker per queue, as child processes that start and stop together."""

import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lexweave.errors import LexweaveError
from lexweave.jobs.models import Worker
from lexweave.jobs.sweep import retire
from lexweave.platform.worker import worker_name

logger = logging.getLogger(__name__)

# Separate processes, so that no training, alignment or slow answer server blocks a prediction or a batch of them.
WORKER_QUEUES = ("serve", "work", "train,gpu", "ask", "batch")
START_SECONDS = 120
STOP_SECONDS = 5
SUPERVISED = "LEXWEAVE_SUPERVISED"


@dataclass
class Child:
    arguments: Sequence[str]
    descriptors: Sequence[int] = ()
    environment: dict[str, str] = field(default_factory=dict)

    def start(self) -> None:
        # In a group of its own, a child hears of Ctrl-C from the supervisor alone, and only once. Not in a session of
        # its own: Linux shares the processor equally among those, whatever their niceness.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lexweave.platform.cli", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            pass_fds=self.descriptors,
            env={**os.environ, **self.environment, SUPERVISED: "1"},
            process_group=0,
        )

    def bury(self, *, crashed: bool) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        retire(worker_name(self.process.pid), crashed=crashed)


def follow_supervisor() -> None:
    """In a child: stop when the supervisor's pipe closes, which it does even if the supervisor is killed."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(SUPERVISED, None):
        threading.Thread(target=wait, name="lifeline", daemon=True).start()


def supervise(listener: socket.socket, announce: Callable[[], None]) -> None:
    """Runs until Ctrl-C or SIGTERM, and restarts a child that dies."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    # One thread each answers a single case sooner than several that contend with a training job.
    workers = [
        Child(["worker", "--queues", queues], environment={"OMP_NUM_THREADS": "1"} if queues == "serve" else {})
        for queues in WORKER_QUEUES
    ]
    web = Child(["web", "--descriptor", str(listener.fileno())], [listener.fileno()])
    running: list[Child] = []
    try:
        for worker in workers:
            worker.start()
            running.append(worker)
        # The site opens after its workers, so that /healthz means that everything works.
        _await_workers(workers, stop)
        if not stop.is_set():
            web.start()
            running.append(web)
            announce()
        while not stop.wait(0.25):
            for child in running:
                if (status := child.process.poll()) is not None:
                    logger.warning(
                        "`lexweave %s` exited with %s; starting it again.", " ".join(child.arguments), status
                    )
                    child.bury(crashed=True)
                    child.start()
    finally:
        _stop(running)


def _await_workers(workers: Sequence[Child], stop: threading.Event) -> None:
    names = [worker_name(worker.process.pid) for worker in workers]
    deadline = time.monotonic() + START_SECONDS
    while Worker.objects.alive().filter(name__in=names).count() < len(names) and not stop.wait(0.1):
        if time.monotonic() > deadline or any(worker.process.poll() is not None for worker in workers):
            raise LexweaveError("A worker did not start; its own message is above.")


def _stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, deadline - time.monotonic()))
    for child in children:
        child.process.kill()
    for child in children:
        child.bury(crashed=False)

"""A queue that the threads of several processes pass in the order of their arrival.

SQLite's waiting writers sleep and try again, so a save can be passed over for as long as an import lasts. One file
lock for all would not do either: it goes to whoever asks first once it is free, which is often its last holder.

Each writer therefore locks a file of its own, named by the time of its arrival, and waits for the earlier ones. The
system unlocks the file of a process that dies. This only settles the order, and SQLite's own lock still keeps writers
apart, so nothing is damaged if two go at once.
"""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import IO
from uuid import uuid4

# A thread that has one statement to write may not get to run, as when a job's long call into a library keeps Python's
# interpreter lock from the heartbeat. It holds nothing meanwhile, so it is passed after this long.
SECONDS_FOR_A_STATEMENT = 0.05


class Writing(StrEnum):
    TRANSACTION = ".transaction"
    STATEMENT = ".statement"


@contextmanager
def turn(folder: Path, writing: Writing, timeout: float) -> Iterator[None]:
    """Raises `TimeoutError` if an earlier transaction is still open after `timeout` seconds."""
    ticket = folder / f"{time.clock_gettime_ns(time.CLOCK_MONOTONIC):020}-{uuid4().hex}{writing}"
    with ticket.open("xb", buffering=0) as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX)
            _wait_for_earlier(ticket, timeout)
            yield
        finally:
            ticket.unlink(missing_ok=True)


def _wait_for_earlier(ticket: Path, timeout: float) -> None:
    deadline = time.monotonic() + timeout
    # The nearest first, so that a writer who leaves wakes only the next one.
    earlier = sorted((other for other in ticket.parent.iterdir() if other.name < ticket.name), reverse=True)
    for other in earlier:
        if other.suffix == Writing.TRANSACTION and not _wait_for(other, deadline - time.monotonic()):
            raise TimeoutError
    for other in earlier:
        if other.suffix == Writing.STATEMENT:
            _wait_for(other, SECONDS_FOR_A_STATEMENT)


def _wait_for(ticket: Path, seconds: float) -> bool:
    """Returns whether its writer left in time. Either way, nobody else has to wait for this ticket."""
    try:
        file = ticket.open("rb", buffering=0)
    except FileNotFoundError:
        return True
    has_left = threading.Event()
    # `flock` has no time-out, and polling would leave the database idle between two writers.
    threading.Thread(target=_watch, args=[file, has_left], name="earlier writer", daemon=True).start()
    in_time = has_left.wait(seconds)
    ticket.unlink(missing_ok=True)
    return in_time


def _watch(file: IO[bytes], has_left: threading.Event) -> None:
    with file:
        fcntl.flock(file, fcntl.LOCK_SH)
        has_left.set()

"""A queue that the threads of several processes pass in the order of their arrival.

SQLite's waiting writers sleep and try again, so a save can be passed over for as long as an import lasts. One file
lock for all would not do either: it goes to whoever asks first once it is free, which is often its last holder.

Each writer therefore locks a file of its own, named by the time of its arrival, and waits for the one before. The
system unlocks the file of a process that dies. This only settles the order, and SQLite's own lock still keeps writers
apart, so nothing is damaged if two go at once.
"""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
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
    try:
        with ticket.open("xb", buffering=0) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            _wait_for_earlier(ticket, timeout)
            yield
    finally:
        ticket.unlink(missing_ok=True)


def _wait_for_earlier(ticket: Path, timeout: float) -> None:
    """Only for the nearest of each kind, which has waited for the rest. The database is idle during a handover."""
    earlier = sorted(other for other in ticket.parent.iterdir() if other.name < ticket.name)
    transactions = [other for other in earlier if other.suffix == Writing.TRANSACTION]
    if transactions and not _wait_for(transactions[-1], timeout):
        raise TimeoutError
    if earlier and earlier[-1].suffix == Writing.STATEMENT:
        _wait_for(earlier[-1], SECONDS_FOR_A_STATEMENT)


def _wait_for(ticket: Path, seconds: float) -> bool:
    """Returns whether its writer left in time. If not, nobody else has to wait for this ticket."""
    has_left = threading.Event()
    # `flock` has no time-out, and polling would leave the database idle between two writers.
    threading.Thread(target=_watch, args=[ticket, has_left], name="earlier writer", daemon=True).start()
    if has_left.wait(seconds):
        return True
    ticket.unlink(missing_ok=True)
    return False


def _watch(ticket: Path, has_left: threading.Event) -> None:
    try:
        with suppress(FileNotFoundError), ticket.open("rb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            has_left.set()
            # A writer that was killed has left it behind.
            ticket.unlink()
    finally:
        has_left.set()

"""Writing much without holding anyone up."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from django.db import connection, transaction

from lexweave.jobs.giving_way import give_way, pause_between_batches
from lexweave.jobs.monitor import AfterCommit, JobMonitor
from lexweave.ml.monitor import SILENT, Monitor

Item = TypeVar("Item")
Result = TypeVar("Result")

# On PostgreSQL a batch holds up only those who need its lock, and on a busy site its statements alone take 40 ms.
SECONDS_PER_BATCH = {"sqlite": 0.04, "postgresql": 0.15}
FIRST_BATCH, LARGEST_BATCH = 10, 900


def write_in_batches(
    items: Sequence[Item], write: Callable[[Sequence[Item]], Result], monitor: Monitor = SILENT, start: float = 0
) -> list[Result]:
    """Calls `write` for a few items at a time, each call in a transaction of its own that is kept short.

    Whatever could be refused must be checked beforehand, and writing an item again must change nothing: a job that
    is interrupted runs again. It can be cancelled until the first batch is written. `start` is its progress so far.
    """
    monitor.progress(start, "Saving")
    if isinstance(monitor, JobMonitor):
        monitor.write(message="Saving")
    finishing = AfterCommit(monitor, start, 1)
    results: list[Result] = []
    done, size = 0, FIRST_BATCH
    while done < len(items):
        arrived = time.monotonic()
        with transaction.atomic():
            started = time.monotonic()
            results.append(write(items[done : done + size]))
        seconds = time.monotonic() - started
        give_way(started - arrived)
        pause_between_batches(seconds)
        done += size
        fitting = int(size * SECONDS_PER_BATCH[connection.vendor] / max(seconds, 0.001))
        size = max(1, min(fitting, 2 * size, LARGEST_BATCH))
        finishing.progress(min(done / len(items), 1), "Saving")
    return results

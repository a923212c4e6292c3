"""A job pauses while people are waiting for the site, and so leaves them the database and the processor.

A low priority would not do: the job would give way to every other program too, even while it holds the database.
"""

import time

from django.db import connection

PAUSE_PER_SECOND_WAITED = 4
LONGEST_PAUSE = 1.0
# With more requests than this under way at once, the site is falling behind.
FEW_REQUESTS = 3
SECONDS_BETWEEN_LOOKS = 0.15
# A pausing job notices no request to stop.
LONGEST_WAIT_FOR_CALM = 5.0
# However busy the site is, a job keeps a fifth of the time.
MOST_PAUSE_PER_SECOND_WORKED = 4
_OTHERS_AT_WORK = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
    "AND state_change > clock_timestamp() - make_interval(secs => %s)"
)


def give_way(seconds_waited: float) -> None:
    """After a write, for a time that grows with how long that had to wait."""
    if not connection.in_atomic_block:
        time.sleep(min(PAUSE_PER_SECOND_WAITED * seconds_waited, LONGEST_PAUSE))


def pause_between_batches(seconds_worked: float) -> None:
    """Someone is waiting for an import, so it counts fewer requests as under way, and pauses only once."""
    behind = _requests_behind(within_seconds=0.04)
    time.sleep(min(seconds_worked * min(behind, MOST_PAUSE_PER_SECOND_WORKED), LONGEST_PAUSE))


def wait_for_calm(seconds_worked: float) -> None:
    """A step of a training may take a second, and the site then needs as long to catch up."""
    until = time.monotonic() + min(MOST_PAUSE_PER_SECOND_WORKED * seconds_worked, LONGEST_WAIT_FOR_CALM)
    while time.monotonic() < until and _requests_behind(within_seconds=0.06):
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _requests_behind(within_seconds: float) -> int:
    """On PostgreSQL nobody waits to write, so the connections at work tell how busy the site is."""
    if connection.vendor != "postgresql" or connection.in_atomic_block:
        return 0
    with connection.cursor() as cursor:
        (count,) = cursor.execute(_OTHERS_AT_WORK, [within_seconds]).fetchone()
    return max(count - FEW_REQUESTS, 0)

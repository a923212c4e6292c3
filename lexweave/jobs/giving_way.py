"""A job pauses while people are waiting for the site, and so leaves them the database and the processor.

A low priority would not do: the job would give way to every other program too, even while it holds the database.
"""

import time

from django.db import connection

PAUSE_PER_SECOND_WAITED = 4
LONGEST_PAUSE = 1.0
# With more requests than this under way at once, the site is falling behind.
FEW_REQUESTS = 3
# However busy the site is, a job keeps a fifth of the time.
MOST_PAUSE_PER_SECOND_WORKED = 4
_OTHERS_AT_WORK = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
    "AND state_change > clock_timestamp() - interval '40 milliseconds'"
)


def give_way(seconds_waited: float, seconds_worked: float) -> None:
    """`seconds_waited` is how long the job's latest write had to wait, and `seconds_worked` is since its last pause."""
    if connection.in_atomic_block:
        return
    pause = PAUSE_PER_SECOND_WAITED * seconds_waited
    # On PostgreSQL nobody waits to write, so the connections at work tell how busy the site is.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            (requests,) = cursor.execute(_OTHERS_AT_WORK).fetchone()
        pause = max(pause, seconds_worked * min(requests - FEW_REQUESTS, MOST_PAUSE_PER_SECOND_WORKED))
    time.sleep(min(pause, LONGEST_PAUSE))

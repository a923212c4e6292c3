"""Who writes first.

SQLite has one writer, so there a transaction is all the lock that anyone needs. On PostgreSQL a transaction that
reads something and then changes it takes a named lock first. Every transaction takes these in the order of `Lock`,
and within one kind in the order of the numbers, so no two can wait for each other.
"""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum

from django.conf import settings
from django.db import connection, transaction

# PostgreSQL's two-part names of advisory locks are 32-bit integers.
_NUMBERS = 2**31


class Lock(IntEnum):
    ACCOUNTS = 1
    JURISDICTION = 2
    PROJECT = 3
    # By user: their judgments and links.
    ANNOTATOR = 4
    SURVEY = 5
    DATASET = 6
    MODEL = 7


def lock(kind: Lock, *pks: int, shared: bool = False) -> None:
    """Held until the transaction ends. Read what you will change only after this returns."""
    if connection.vendor != "postgresql":
        return
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    with connection.cursor() as cursor:
        for number in sorted({pk % _NUMBERS for pk in pks or [0]}):
            cursor.execute(f"SELECT {function}(%s::integer, %s::integer)", [kind.value, number])


@contextmanager
def queued_transaction() -> Iterator[None]:
    """SQLite's waiting writers sleep and try again, so one can be passed over for seconds. At a file lock they queue.

    FileLock would poll too.
    """
    with ExitStack() as held:
        # An outer transaction has the database already, and whoever holds the file would be waiting for it.
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            fcntl.flock(held.enter_context((settings.HOME / "writers.lock").open("ab")), fcntl.LOCK_EX)
        with transaction.atomic():
            yield

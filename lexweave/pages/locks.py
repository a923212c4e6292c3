"""Who writes first.

SQLite has one writer, so there a transaction is all the lock that anyone needs, and `platform.sqlite` makes writers
take turns. On PostgreSQL a transaction that reads something and then changes it takes a named lock first. Every
transaction takes these in the order of `Lock`, and within one kind in the order of the numbers, so no two can wait for
each other. Rows come after all of them, and that includes the row of a job that is to be cancelled.
"""

import sqlite3
from enum import IntEnum

from django.db import OperationalError, connection

# PostgreSQL's two-part names of advisory locks are 32-bit integers.
_NUMBERS = 2**31
# PostgreSQL's serialization_failure, deadlock_detected and lock_not_available.
_CONTENTION_STATES = ("40001", "40P01", "55P03")


class DatabaseBusy(OperationalError):
    """A writer's turn did not come in time."""


class Lock(IntEnum):
    ACCOUNTS = 1
    JURISDICTION = 2
    PROJECT = 3
    # By user: their judgments and links.
    ANNOTATOR = 4
    SURVEY = 5
    DATASET = 6
    MODEL = 7
    # By pool: what is ranked and served in one jurisdiction.
    SCREENING = 8


def lock(kind: Lock, *pks: int, shared: bool = False) -> None:
    """Held until the transaction ends. Read what you will change only after this returns."""
    if connection.vendor != "postgresql":
        return
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    with connection.cursor() as cursor:
        for number in sorted({pk % _NUMBERS for pk in pks or [0]}):
            cursor.execute(f"SELECT {function}(%s::integer, %s::integer)", [kind.value, number])


def is_contention(error: BaseException | None) -> bool:
    """Whether the database is well, and refused a change only because of another writer."""
    cause = error and error.__cause__
    # The low byte of an extended result code is the primary one.
    sqlite_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    return (
        isinstance(error, DatabaseBusy)
        or sqlite_code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
        or getattr(cause, "sqlstate", None) in _CONTENTION_STATES
    )

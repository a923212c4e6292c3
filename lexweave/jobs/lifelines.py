"""A lock that a `serve` worker holds for as long as its process lives.

A heartbeat cannot tell a death within seconds, since a worker that is loading a large model misses beats too. The
system drops this lock at once when the process dies, and never because it is slow. It is a file beside SQLite's
database, and an advisory lock of a connection of its own on PostgreSQL.
"""

import fcntl
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, connections

# A host that loses its power closes no connection. Its kernel answers these probes however busy the worker is.
_PROBE_THE_HOST = "SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 4"
# PostgreSQL lists the 64-bit name of a lock in two halves.
_IS_HELD = (
    "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 "
    "AND (classid::bigint << 32 | objid::bigint) = %s "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class FileLifeline:
    def __init__(self, worker: str) -> None:
        self.path = Path(f"{settings.DATABASES['default']['NAME']}-workers") / _digest(worker)
        self._file: IO[bytes] | None = None

    def hold(self) -> None:
        if self._file is None or not self.path.exists():
            self.drop()
            self.path.parent.mkdir(exist_ok=True)
            self._file = self.path.open("ab")
            fcntl.flock(self._file, fcntl.LOCK_EX)

    def is_held(self) -> bool:
        try:
            with self.path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def drop(self) -> None:
        """Also removes what a dead worker has left."""
        self.path.unlink(missing_ok=True)
        if self._file:
            self._file.close()
            self._file = None


class DatabaseLifeline:
    def __init__(self, worker: str) -> None:
        self.number = int(_digest(worker), 16)
        self._connection = connections.create_connection("default")
        # A worker's first beat is in its main thread, and the others are not.
        self._connection.inc_thread_sharing()

    def hold(self) -> None:
        """Called at every beat, since a restart of the database takes the lock away."""
        if self._connection.connection is not None and self._connection.is_usable():
            return
        self.drop()
        try:
            with self._connection.cursor() as cursor:
                cursor.execute(_PROBE_THE_HOST)
                # Shared, so that it never waits for a connection of its own that the server has not yet found broken.
                cursor.execute("SELECT pg_advisory_lock_shared(%s::bigint)", [self.number])
        except DatabaseError:
            self.drop()
            raise

    def is_held(self) -> bool:
        with connection.cursor() as cursor:
            return bool(cursor.execute(_IS_HELD, [self.number]).fetchone())

    def drop(self) -> None:
        with suppress(DatabaseError):
            self._connection.close()


def lifeline_of(worker: str) -> FileLifeline | DatabaseLifeline:
    return DatabaseLifeline(worker) if connection.vendor == "postgresql" else FileLifeline(worker)


def _digest(worker: str) -> str:
    return sha256(worker.encode()).hexdigest()[:15]

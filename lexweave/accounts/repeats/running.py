"""Which requests are running now. The lock costs no write, and it ends with a process that dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, sleep

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils.translation import gettext

from lexweave.errors import Conflict

WAIT_SECONDS = 20.0
POLL_SECONDS = 0.05


class StillRunning(Conflict):
    pass


@contextmanager
def one_at_a_time(digest: str) -> Iterator[None]:
    """Waits for whichever thread, process or host is running the request with this hexadecimal digest."""
    try_lock = _try_advisory_lock if connection.vendor == "postgresql" else _try_file_lock
    deadline = monotonic() + WAIT_SECONDS
    while True:
        with try_lock(digest) as is_held:
            if is_held:
                yield
                return
        if monotonic() >= deadline:
            raise StillRunning(gettext("This was sent already, and is still being worked on. Try again in a moment."))
        sleep(POLL_SECONDS)


@contextmanager
def _try_advisory_lock(digest: str) -> Iterator[bool]:
    """A lock with a one-part name never meets those of `pages.locks`, whose names have two."""
    number = int(digest[:15], 16)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s::bigint)", [number])
        (is_held,) = cursor.fetchone()
    try:
        yield is_held
    finally:
        if is_held:
            # A connection that broke has lost its locks already.
            with suppress(DatabaseError), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s::bigint)", [number])


@contextmanager
def _try_file_lock(digest: str) -> Iterator[bool]:
    path = settings.HOME / "requests" / f"{digest}.lock"
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last holder may have deleted this file since it was opened, and then it excludes nobody.
            is_held = os.fstat(file.fileno()).st_nlink > 0
        except BlockingIOError:
            is_held = False
        try:
            yield is_held
        finally:
            if is_held:
                path.unlink(missing_ok=True)

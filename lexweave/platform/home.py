"""The folder that holds all state, and its making on first use."""

import fcntl
import gc
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import django
from django.core.management import call_command
from django.db import connection
from filelock import FileLock
from platformdirs import user_data_path

from lexweave.errors import LexweaveError

SECRET_KEY_FILE = "secret_key"
SERVED_FILE = "web.lock"
MIGRATION_LOCK = int.from_bytes(b"lexweave")


def home_path() -> Path:
    return Path(os.environ.get("LEXWEAVE_HOME") or user_data_path("lexweave")).expanduser().resolve()


def start_django() -> None:
    """Create the home and its secret key if need be, then load the settings and the apps."""
    home = home_path()
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with _lock():
        key = home / SECRET_KEY_FILE
        key.touch(mode=0o600)
        if not key.read_text():
            key.write_text(secrets.token_urlsafe(50))
    # By default OpenMP's threads spin while they wait, which makes training several times slower on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    # The hub's client would call home even to load a model that is here, and wait where the network hangs.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ["DJANGO_SETTINGS_MODULE"] = "lexweave.platform.settings"
    # At the default of 700, half the time of reading a large project goes to looking for cycles.
    gc.set_threshold(50_000)
    django.setup()


def migrate() -> None:
    from django.db.migrations.loader import MigrationLoader

    from lexweave.prediction.indexing import index_pending_cases
    from lexweave.statutes.indexing import index_pending

    # Two commands started together on a new home would both try to create its tables.
    with _lock(), _turn_among_hosts():
        loader = MigrationLoader(connection)
        applied, known = set(loader.applied_migrations), set(loader.graph.nodes)
        if any(app in loader.migrated_apps for app, _ in applied - known):
            raise LexweaveError(f"The data in {home_path()} was written by a newer Lexweave; upgrade this one.")
        if known - applied:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            # A release may index more than the last one did.
            index_pending()
            index_pending_cases()


def mark_as_served() -> IO[str]:
    """For as long as the returned file is open, in this process or in one forked from it."""
    mark = (home_path() / SERVED_FILE).open("w")
    fcntl.flock(mark, fcntl.LOCK_SH)
    return mark


def is_served() -> bool:
    """By a web server on this host, or by anything that is connected to the PostgreSQL database."""
    with (home_path() / SERVED_FILE).open("w") as mark:
        try:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        return cursor.fetchone()[0] > 1


def _lock() -> FileLock:
    return FileLock(home_path() / "setup.lock")


@contextmanager
def _turn_among_hosts() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])

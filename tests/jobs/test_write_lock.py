"""Writers to a SQLite file go in the order of their arrival."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from django.db import IntegrityError, connections, transaction
from django.db.utils import ConnectionHandler

from lexweave.jobs.batches import FIRST_BATCH, write_in_batches
from lexweave.pages.locks import DatabaseBusy, is_contention
from lexweave.platform.settings import _SQLITE_OPTIONS
from lexweave.platform.sqlite import tickets
from tests.site import Site, wait_for

pytestmark = pytest.mark.either_stack


class Database:
    """A file, since the tests' own database is in memory. Within `connected` it is the thread's default one."""

    def __init__(self, path):
        self.path = path
        self.queue = path.with_name(f"{path.name}-writers")

    @contextmanager
    def connected(self, **options):
        entry = {"ENGINE": "lexweave.platform.sqlite", "NAME": self.path, "OPTIONS": {**_SQLITE_OPTIONS, **options}}
        usual = connections["default"]
        connections["default"] = ConnectionHandler({"default": entry})["default"]
        try:
            yield connections["default"]
        finally:
            connections["default"].close()
            connections["default"] = usual

    def save(self, name, **options):
        with self.connected(**options), transaction.atomic():
            write(name)

    def save_at_once(self, name, **options):
        with self.connected(**options):
            write(name)

    def wait_until_queued(self, count):
        wait_for(lambda: len(list(self.queue.iterdir())) == count)


def write(name):
    with connections["default"].cursor() as cursor:
        cursor.execute("INSERT INTO written VALUES (%s)", [name])


def written():
    return [name for (name,) in connections["default"].cursor().execute("SELECT name FROM written ORDER BY rowid")]


@pytest.fixture
def database(tmp_path, django_db_blocker):
    database = Database(tmp_path / "turns.sqlite3")
    with django_db_blocker.unblock(), database.connected() as connection:
        connection.cursor().execute("CREATE TABLE written (name TEXT UNIQUE)")
        yield database


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def test_all_who_wait_get_in_before_the_next_batch_and_in_their_order(database, threads, monkeypatch):
    monkeypatch.setattr(tickets, "SECONDS_FOR_A_STATEMENT", 60)
    saves = {"ann": database.save, "bob": database.save, "session": database.save_at_once, "cy": database.save}

    def write_batch(numbers):
        write(f"batch from {numbers[0]}")
        if numbers[0] == 0:
            for count, (name, save) in enumerate(saves.items(), start=2):
                threads.submit(save, name)
                database.wait_until_queued(count)

    write_in_batches(range(FIRST_BATCH + 1), write_batch)
    assert written() == ["batch from 0", *saves, f"batch from {FIRST_BATCH}"]
    assert list(database.queue.iterdir()) == []


def test_a_writer_gives_up_behind_a_transaction_that_does_not_end(database, threads):
    with transaction.atomic():
        write("endless")
        in_queue = threads.submit(database.save, "ann", timeout=0.05).exception()
        # The first one has removed the ticket, so this one waits at SQLite's own lock.
        at_lock = threads.submit(database.save_at_once, "bob", timeout=0.05).exception()
    assert isinstance(in_queue, DatabaseBusy)
    assert is_contention(in_queue)
    assert is_contention(at_lock)
    threads.submit(database.save, "cy").result()
    assert written() == ["endless", "cy"]


def test_a_thread_that_does_not_get_to_run_its_statement_is_passed(database, threads):
    with tickets.turn(database.queue, tickets.Writing.STATEMENT, timeout=1):
        threads.submit(database.save, "ann").result(60)
    assert written() == ["ann"]


def test_a_killed_writer_holds_nobody_up(database):
    script = (
        "import os, pathlib, sys; from lexweave.platform.sqlite.tickets import Writing, turn\n"
        "with turn(pathlib.Path(sys.argv[1]), Writing.TRANSACTION, 1): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, database.queue], check=True)
    assert len(list(database.queue.iterdir())) == 1
    write("ann")
    database.wait_until_queued(0)


def test_a_turn_ends_with_its_transaction_however_that_ends(database):
    write("ann")
    with suppress(IntegrityError), transaction.atomic():
        write("ann")
    assert list(database.queue.iterdir()) == []
    with transaction.atomic():
        connections["default"].close()
    assert list(database.queue.iterdir()) == []
    with transaction.atomic():
        transaction.on_commit(lambda: write("afterwards"))
    assert written() == ["ann", "afterwards"]


def test_neither_a_reader_nor_a_backup_waits_or_is_waited_for(database, threads):
    is_reading, may_end = threading.Event(), threading.Event()

    def back_up():
        with database.connected(transaction_mode="DEFERRED"), transaction.atomic():
            written()
            is_reading.set()
            may_end.wait(60)
            return written()

    with transaction.atomic():
        backup = threads.submit(back_up)
        assert is_reading.wait(60)
    database.save("ann", timeout=1)
    may_end.set()
    assert backup.result() == []


@pytest.mark.processes
def test_a_sqlite_file_named_by_database_url_has_a_queue_too(tmp_path):
    site = Site(tmp_path / "home", DATABASE_URL=f"sqlite:///{tmp_path}/elsewhere.db")
    assert site.run("user", "add", "ada", "--role", "admin")[0]["user"] == "ada"
    assert (tmp_path / "elsewhere.db-writers").is_dir()

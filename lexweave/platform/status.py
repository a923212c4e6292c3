"""How the site is doing: its workers, queues, broker, database and file store."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from kombu.exceptions import OperationalError

from lexweave.jobs.files import Folder
from lexweave.jobs.models import FALLBACK_QUEUES, Job, Queue, Worker
from lexweave.jobs.models import Status as JobStatus
from lexweave.platform.celery import app
from lexweave.platform.storage import stored_names
from lexweave.retrieval.overview import IndexOverview, index_overview


@dataclass(frozen=True)
class QueueStatus:
    name: str
    workers: int
    running: int
    waiting: int
    waiting_since: datetime | None

    @property
    def is_unserved(self) -> bool:
        return not self.workers and self.name not in FALLBACK_QUEUES


@dataclass(frozen=True)
class FolderStatus:
    name: str
    files: int
    bytes: int


@dataclass(frozen=True)
class Status:
    version: str
    database: str
    database_bytes: int
    broker: str
    broker_answers: bool
    store: str
    # None where the store does not answer.
    folders: list[FolderStatus] | None
    # None for a bucket.
    free_bytes: int | None
    queues: list[QueueStatus]
    workers: list[Worker]
    indexes: list[IndexOverview]


def status() -> Status:
    workers = list(Worker.objects.alive())
    return Status(
        version=version("lexweave"),
        database=f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}",
        database_bytes=_database_bytes(),
        broker="SQLite" if settings.BROKER_FILE else "Redis",
        broker_answers=_broker_answers(),
        store=settings.FILE_STORE,
        folders=_folders(),
        free_bytes=_free_bytes(),
        queues=[_queue(name, workers) for name in Queue.values],
        workers=workers,
        indexes=index_overview(),
    )


def _queue(name: str, workers: list[Worker]) -> QueueStatus:
    jobs = Job.objects.filter(queue=name)
    waiting = jobs.filter(status=JobStatus.QUEUED).order_by("pk").values_list("created_at", flat=True)
    listening = sum(name in worker.queues for worker in workers)
    return QueueStatus(name, listening, jobs.filter(status=JobStatus.RUNNING).count(), waiting.count(), waiting.first())


def _database_bytes() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_database_size(current_database())"
            if connection.vendor == "postgresql"
            else "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        )
        return cursor.fetchone()[0]


def _broker_answers() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


def _folders() -> list[FolderStatus] | None:
    try:
        return [FolderStatus(folder, len(sizes), sum(sizes)) for folder in Folder for sizes in [_sizes(folder)]]
    # Each kind of store has errors of its own, and this page must open to tell of them.
    except Exception:
        return None


def _sizes(folder: Folder) -> list[int]:
    sizes = []
    for name in stored_names(folder):
        # Jobs delete their files as they go.
        with suppress(FileNotFoundError):
            sizes.append(default_storage.size(name))
    return sizes


def _free_bytes() -> int | None:
    try:
        folder = Path(default_storage.path(""))
    except NotImplementedError:
        return None
    return shutil.disk_usage(next(parent for parent in (folder, *folder.parents) if parent.exists())).free

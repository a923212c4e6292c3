"""The files of jobs. They lie in the shared storage, so that any worker can read them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from functools import partial
from uuid import uuid4

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext

from lexweave.errors import Unavailable
from lexweave.formats.sources import Source
from lexweave.jobs.models import Job
from lexweave.pages.errors import DATABASE_AWAY

UPLOADS = "uploads"


class Folder(StrEnum):
    MODELS = "models"
    BATCHES = "batches"
    CHECKPOINTS = "checkpoints"
    UPLOADS = "uploads"
    SOURCES = "sources"
    RELEASES = "releases"


def store_uploads(uploads: Iterable[File]) -> list[dict[str, str]]:
    """Returns the value for a job's `uploads` parameter. A user's file name never becomes a path."""
    with ExitStack() as stored:
        return [
            {"name": upload.name or "upload", "stored": stored.enter_context(stored_file(Folder.UPLOADS, upload))}
            for upload in uploads
        ]


def uploaded_sources(job: Job) -> list[Source]:
    return sources_of(job.params[UPLOADS])


def sources_of(uploads: Iterable[dict[str, str]]) -> list[Source]:
    return [Source(upload["name"], partial(default_storage.open, upload["stored"])) for upload in uploads]


@contextmanager
def stored_file(folder: Folder, content: bytes | File) -> Iterator[str]:
    """Write a file for a row that the block then makes to point at it. If the block fails, the file goes too."""
    name = f"{folder}/{uuid4().hex}"
    try:
        yield save_file(name, ContentFile(content) if isinstance(content, bytes) else content)
    except BaseException as error:
        # Whether the row was committed is not known, and it must not be left without its file.
        if not isinstance(error, DATABASE_AWAY):
            default_storage.delete(name)
        raise


def save_file(name: str, content: File) -> str:
    try:
        return default_storage.save(name, content)
    except OSError as error:
        told = gettext("The file store did not take the file: {cause}. An admin can check it on the status page.")
        raise Unavailable(told.format(cause=error.strerror)) from error


def discard_files(job: Job) -> None:
    """Uploads and the checkpoint are needed only until the job ends."""
    for name in [*(upload["stored"] for upload in job.params.get(UPLOADS, [])), job.checkpoint]:
        if name:
            default_storage.delete(name)

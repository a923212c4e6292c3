"""The files of indexes: an archive in the shared storage, and on each host an unpacked copy that is memory-mapped.

Neither ever changes. A copy gets its name only when it is whole, so a killed process leaves nothing that is read.
"""

import resource
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from lexweave.jobs.files import save_file
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.retrieval.models import StoredIndex

# It is no member of `jobs.files.Folder`, so that backups leave it out.
FOLDER = "indexes"
DRAFT_PREFIX = "draft-"
# A file without a row may be one that another process is about to register.
ABANDONED_AFTER = timedelta(hours=1)
DIGESTS = "digests-of-wordings.npy"
# An index maps about 20 files, and each keeps a descriptor. Many systems begin with a limit of 1,024.
OPEN_FILES = 10_000
_DAMAGE = (FileNotFoundError, BadZipFile, EOFError, KeyError, ValueError)


class IndexLost(Exception):
    """Its archive is missing or damaged."""


def local_folder() -> Path:
    folder = settings.HOME / FOLDER
    folder.mkdir(exist_ok=True)
    return folder


def save_index(index: CodeIndex, digests: Sequence[int]) -> tuple[str, int]:
    """Returns its new name, and its size in bytes."""
    name = uuid4().hex
    with _draft() as draft, TemporaryFile(dir=local_folder()) as packed:
        index.save(draft)
        np.save(draft / DIGESTS, np.array(digests, np.uint64))
        with ZipFile(packed, "w") as archive:
            for path in sorted(draft.rglob("*")):
                archive.write(path, path.relative_to(draft))
        size = packed.tell()
        packed.seek(0)
        save_file(f"{FOLDER}/{name}", File(packed))
    return name, size


def open_index(name: str) -> CodeIndex:
    _allow_open_files()
    copy = local_folder() / name
    with suppress(*_DAMAGE):
        return CodeIndex.load(copy)
    try:
        with _draft() as draft, default_storage.open(f"{FOLDER}/{name}") as packed:
            ZipFile(packed).extractall(draft)
            with suppress(*_DAMAGE):
                # Another process may have unpacked it meanwhile.
                return CodeIndex.load(copy)
            shutil.rmtree(copy, ignore_errors=True)
            with suppress(OSError):
                draft.rename(copy)
        return CodeIndex.load(copy)
    except _DAMAGE as error:
        raise IndexLost from error


def digests_in(name: str) -> np.ndarray | None:
    """Those of the wordings that an open index was built from, in the order of its keys. None once it is replaced."""
    with suppress(*_DAMAGE):
        return np.load(local_folder() / name / DIGESTS)
    return None


def discard(name: str) -> None:
    default_storage.delete(f"{FOLDER}/{name}")
    shutil.rmtree(local_folder() / name, ignore_errors=True)


def discard_file_of(instance: StoredIndex, **_: Any) -> None:
    transaction.on_commit(partial(discard, instance.name), robust=True)


def discard_unused_copies() -> None:
    """Those of indexes that another host has replaced, and the drafts of killed processes."""
    # A copy is made only once its row exists, so the folder must be listed before the rows are.
    folders = [path for path in local_folder().iterdir() if path.is_dir()]
    used = set(StoredIndex.objects.values_list("name", flat=True))
    long_ago = (timezone.now() - ABANDONED_AFTER).timestamp()
    for folder in folders:
        with suppress(FileNotFoundError):
            is_in_work = folder.name.startswith(DRAFT_PREFIX) and folder.stat().st_mtime > long_ago
            if folder.name not in used and not is_in_work:
                shutil.rmtree(folder, ignore_errors=True)


def discard_unused_archives() -> None:
    """Those of killed processes, and those from before a restore."""
    with suppress(FileNotFoundError):
        names = set(default_storage.listdir(FOLDER)[1]) - set(StoredIndex.objects.values_list("name", flat=True))
        for name in names:
            if default_storage.get_modified_time(f"{FOLDER}/{name}") < timezone.now() - ABANDONED_AFTER:
                discard(name)


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextmanager
def _draft() -> Iterator[Path]:
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=local_folder()) as folder:
        draft = Path(folder) / "index"
        draft.mkdir()
        yield draft

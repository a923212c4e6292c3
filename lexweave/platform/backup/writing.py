"""Backing up a site that may be running."""

import base64
import gzip
import json
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Model
from django.utils import timezone

from lexweave.errors import Conflict, InvalidInput
from lexweave.jobs.files import Folder
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.snapshots import snapshot
from lexweave.platform.backup import layout
from lexweave.platform.demo.removal import RESCUED_PREFIX
from lexweave.platform.storage import stored_names
from lexweave.prediction.models import Batch, Version
from lexweave.publishing.models import Release


def back_up(path: Path, monitor: Monitor = SILENT) -> dict[str, Any]:
    """The file appears only once it is whole, so a failure leaves an earlier backup of that name as it was."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path}: give the name of a file, in a folder that exists.")
    if path.exists() and not _may_replace(path):
        raise InvalidInput(f"{path} exists, and is no backup. Give another name.")
    if not layout.holds_data():
        monitor.log(f"The site in {settings.HOME} holds nothing. If it should, check LEXWEAVE_HOME and DATABASE_URL.")
    with TemporaryDirectory(dir=path.parent, prefix=".lexweave-") as folder:
        draft = Path(folder) / "backup"
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
            counts = _write(archive, monitor)
        if path.suffix == ".gz":
            with draft.open("rb") as plain, gzip.open(draft := draft.with_suffix(".gz"), "wb", 1) as packed:
                shutil.copyfileobj(plain, packed)
        draft.chmod(0o600)
        draft.replace(path)
    return {"backup": str(path), **counts, "bytes": path.stat().st_size}


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as earlier, suppress(OSError, EOFError):
        opening = earlier.read(64)
        return not opening or layout.STAMP.encode() in opening
    return False


def _write(archive: ZipFile, monitor: Monitor) -> dict[str, int]:
    archive.writestr(layout.STAMP, "")
    # A file is whole before a row points at it, so those listed after the first read are all that the rows need.
    needed = {*Version.objects.values_list("file", flat=True), *Batch.objects.values_list("file", flat=True)} - {""}
    files = _write_files(archive, monitor)
    if missing := needed - files:
        raise Conflict(
            f"{min(missing)} is not in the file store. If its model or batch was deleted just now, back up again; "
            "otherwise check LEXWEAVE_STORAGE, or delete it."
        )
    # A release cannot be deleted, so one that has lost a file must not stop all later backups.
    for release in Release.objects.all():
        for lost in {file["stored"] for file in release.files.values()} - files:
            monitor.log(f"{lost} of the release {release} is not in the file store. Keep the earlier backups.")
    for rescued in settings.HOME.glob(f"{RESCUED_PREFIX}*.jsonl"):
        archive.write(rescued, f"{layout.RESCUED}/{rescued.name}")
    models, tables = layout.carried_models(apps), {}
    for index, (label, model) in enumerate(models.items()):
        monitor.progress(index / len(models), f"Copying {label}")
        tables[label] = _write_table(archive, label, model)
    manifest = layout.Manifest(
        format="lexweave-backup",
        version=layout.FORMAT_VERSION,
        made_at=timezone.now().isoformat(),
        migrations=layout.latest_migrations(),
        tables=tables,
        files=sorted(files),
    )
    archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
    return {"rows": sum(table.rows for table in tables.values()), "files": len(files)}


def _write_files(archive: ZipFile, monitor: Monitor) -> set[str]:
    copied = set()
    for name in [name for folder in Folder for name in stored_names(folder)]:
        monitor.progress(0, f"Copying {name}")
        # Jobs delete their uploads and checkpoints as they go. Models are packed already, so none is packed again.
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as stored,
            archive.open(ZipInfo(f"{layout.FILES}/{name}"), "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(stored, member)
            copied.add(name)
    return copied


def _write_table(archive: ZipFile, label: str, model: type[Model]) -> layout.Table:
    table = layout.Table(columns=[field.attname for field in model._meta.concrete_fields], rows=0)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    with archive.open(f"{layout.TABLES}/{label}.jsonl", "w", force_zip64=True) as member:
        for row in model._base_manager.order_by("pk").values_list(*table.columns).iterator(500):
            member.write(f"{encode(row)}\n".encode())
            table.rows += 1
    return table


def _as_text(value: date | bytes | memoryview) -> str:
    """As each field's `to_python` reads it. Django's own encoder would drop a time's microseconds."""
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()

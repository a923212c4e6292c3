"""Restoring a backup of this release or an earlier one, into either database.

The tables are made as they were when it was written, filled, and then migrated. That is one transaction.
"""

import gzip
import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import reduce
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.core.management.sql import sql_flush
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.accounts.tokens import revoke_token
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.sources import GZIP_MAGIC
from lexweave.jobs.files import Folder
from lexweave.jobs.models import Job, Status, Worker
from lexweave.jobs.running import release
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.platform.backup import layout
from lexweave.platform.backup.writing import back_up
from lexweave.platform.demo.removal import RESCUED_PREFIX
from lexweave.platform.home import is_served
from lexweave.platform.storage import stored_names
from lexweave.prediction.indexing import index_pending_cases
from lexweave.statutes import bulk
from lexweave.statutes.indexing import index_pending
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.search.engines import engine

ROWS_AT_ONCE = 500
MAX_MANIFEST_BYTES = 20 * 2**20
# No other name in a backup becomes a path.
_FILE = re.compile(rf"{layout.FILES}/((?:{'|'.join(Folder)})/\w+)")
_RESCUED = re.compile(rf"{layout.RESCUED}/({RESCUED_PREFIX}[\d-]+\.jsonl)")
_DAMAGE = (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RecursionError)
_MISFIT = (DataError, IntegrityError, ValidationError, FieldDoesNotExist)


def restore(path: Path, replace: bool = False, monitor: Monitor = SILENT) -> dict[str, Any]:
    """With `replace`, what the site holds is first backed up into its home."""
    with _opened(path) as archive:
        manifest = _manifest(archive, path)
        earlier = _make_way(replace)
        with ExitStack() as undo:
            files = _restore_files(archive, undo)
            _restore_tables(archive, manifest, Stage(monitor, 0, 0.3))
            undo.pop_all()
        for name in filter(None, map(_RESCUED.fullmatch, archive.namelist())):
            (settings.HOME / name[1]).write_bytes(archive.read(name[0]))
    if earlier:
        for stale in {name for folder in Folder for name in stored_names(folder)} - files:
            default_storage.delete(stale)
    index_pending(Stage(monitor, 0.3, 0.9))
    index_pending_cases(Stage(monitor, 0.9, 1))
    rows = sum(table.rows for table in manifest.tables.values())
    return {"restored": str(path), "made_at": manifest.made_at, "rows": rows, "files": len(files), "earlier": earlier}


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    with path.open("rb") as given, TemporaryFile(dir=settings.HOME) as unpacked:
        try:
            if is_gzipped := given.peek(2).startswith(GZIP_MAGIC):
                shutil.copyfileobj(gzip.GzipFile(fileobj=given), unpacked)
            yield ZipFile(unpacked if is_gzipped else given)
        except _DAMAGE as error:
            raise InvalidInput(f"{path.name} is not a whole Lexweave backup. Nothing was changed.") from error
        except _MISFIT as error:
            cause = str(error).splitlines()[0]
            raise InvalidInput(f"{path.name} does not fit this database: {cause}. Nothing was changed.") from error


def _manifest(archive: ZipFile, path: Path) -> layout.Manifest:
    with archive.open(layout.MANIFEST) as member:
        manifest = layout.Manifest.model_validate_json(member.read(MAX_MANIFEST_BYTES))
    if manifest.version > layout.FORMAT_VERSION or set(manifest.migrations) - set(MigrationLoader(None).graph.nodes):
        raise InvalidInput(f"{path.name} was written by a newer Lexweave; upgrade this one.")
    if archive.testzip() or {f"{layout.FILES}/{name}" for name in manifest.files} - set(archive.namelist()):
        raise BadZipFile
    return manifest


def _make_way(replace: bool) -> str | None:
    """Returns where the site's present data was put, if it has any."""
    if worker := Worker.objects.alive().first():
        raise Conflict(f"The site is running: {worker} was alive a moment ago. Stop it first.")
    if is_served():
        raise Conflict("The site is running: a web server or another program is using it. Stop that first.")
    if not layout.holds_data():
        return None
    if not replace:
        raise Conflict(
            "This site already holds data. Restore into a new LEXWEAVE_HOME or database, or add --replace, which "
            "first backs that data up."
        )
    return back_up(settings.HOME / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")["backup"]


def _restore_files(archive: ZipFile, undo: ExitStack) -> set[str]:
    names = {match[1]: archive.getinfo(match[0]) for match in map(_FILE.fullmatch, archive.namelist()) if match}
    for name, member in names.items():
        if not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
        elif _checksum(name) == member.CRC:
            continue
        # Names are random and files never change, so one that differs is damaged.
        default_storage.delete(name)
        with archive.open(member) as content:
            default_storage.save(name, File(content))
    return set(names)


def _checksum(name: str) -> int:
    with default_storage.open(name) as stored:
        return reduce(lambda checksum, chunk: zlib.crc32(chunk, checksum), stored.chunks(), 0)


def _restore_tables(archive: ZipFile, manifest: layout.Manifest, monitor: Monitor) -> None:
    once_deactivated = list(User.objects.filter(deactivations__gt=0))
    # SQLite changes a schema only while its foreign keys are off, and they cannot be turned off in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        models = layout.carried_models(_empty_tables(manifest.migrations))
        # On PostgreSQL, a migration leaves each foreign key that it added to be checked at once. This defers them.
        connection.check_constraints()
        for index, (label, model) in enumerate(models.items()):
            monitor.progress(index / len(models), f"Restoring {label}")
            with archive.open(f"{layout.TABLES}/{label}.jsonl") as member:
                _fill(model, manifest.tables[label], member)
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
        executor = MigrationExecutor(connection, _check_after_migration)
        executor.migrate(executor.loader.graph.leaf_nodes())
        _keep_shut_out(once_deactivated)
        Jurisdiction.objects.update(indexed_revision=None)
        release(Job.objects.filter(status=Status.RUNNING))


def _check_after_migration(step: str, *migration: object) -> None:
    """All migrations share one transaction here, and PostgreSQL alters no table whose changed rows await a check."""
    if step == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _keep_shut_out(once_deactivated: list[User]) -> None:
    """An older backup does not undo a deactivation that the replaced site knew of."""
    for replaced in once_deactivated:
        same_account = User.objects.filter(key=replaced.key, created_at=replaced.created_at)
        if restored := same_account.filter(deactivations__lt=replaced.deactivations).first():
            restored.deactivations = replaced.deactivations
            restored.is_active = restored.is_active and replaced.is_active
            restored.save(update_fields=["deactivations", "is_active"])
            revoke_token(restored)


def _empty_tables(migrations: list[tuple[str, str]]) -> Apps:
    """Leaves the tables empty, as these migrations make them. Returns their models."""
    # Migrating from nothing takes many seconds, and a backup of this release fits the tables that are there.
    if set(migrations) == set(layout.latest_migrations()):
        connection.ops.execute_sql_flush(sql_flush(no_style(), connection))
        engine().clear()
        return apps
    _drop_tables()
    return MigrationExecutor(connection).migrate(migrations).apps


def _drop_tables() -> None:
    prefixes = (*(f"{app.label}_" for app in apps.get_app_configs()), "django_")
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        # In order of name, SQLite's search index goes before the tables that it keeps for itself.
        for table in connection.introspection.table_names(cursor):
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _fill(model: type[Model], table: layout.Table, lines: IO[bytes]) -> None:
    fields: list[Any] = [model._meta.get_field(name) for name in table.columns]
    filled, database = 0, transaction.get_connection()
    while rows := [json.loads(line) for line in islice(lines, ROWS_AT_ONCE)]:
        prepared = (
            [field.get_db_prep_save(field.to_python(value), database) for field, value in zip(fields, row, strict=True)]
            for row in rows
        )
        bulk.insert(model, [field.column for field in fields], prepared)
        filled += len(rows)
    if filled != table.rows:
        raise EOFError

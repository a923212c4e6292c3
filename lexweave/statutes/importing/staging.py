"""Writing a new jurisdiction ahead of its import's transaction, a little at a time, hidden until it is whole.

SQLite has one writer, so every annotator would otherwise wait for as long as the whole code takes to write.
"""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import ProtectedError

from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import Monitor, Stage
from lexweave.statutes.importing.history import write_history
from lexweave.statutes.importing.stored import StoredLaw
from lexweave.statutes.importing.writing import add, in_batches, write_editions
from lexweave.statutes.models import STAGED, Code, Jurisdiction, Provision


@contextmanager
def hiding() -> Iterator[str]:
    """Gives the start of a hidden name. Jurisdictions that still have it after the block are deleted.

    So are those that a killed process has left hidden.
    """
    prefix = f"{STAGED}{uuid4().hex}"
    # Every process that is hiding something holds a share of this lock.
    with (settings.HOME / "imports.lock").open("ab") as lock:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _discard(STAGED)
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            yield prefix
        finally:
            _discard(prefix)


@contextmanager
def staged(plans: Sequence[StoredLaw], monitor: Monitor) -> Iterator[None]:
    """What the block does not publish is deleted."""
    new = [plan for plan in plans if plan.touched and not plan.jurisdiction.pk and connection.vendor == "sqlite"]
    with hiding() as prefix:
        for index, plan in enumerate(new):
            _stage(plan, f"{prefix} {index}", Stage(monitor, index / len(new), (index + 1) / len(new)))
        yield


def _stage(plan: StoredLaw, key: str, monitor: Monitor) -> None:
    with transaction.atomic():
        plan.staged = Jurisdiction.objects.create(key=key, is_hidden=True)
        for index, code in enumerate(plan.codes.values()):
            # References and labels look codes up by name, in any jurisdiction.
            code.pk = Code.objects.create(jurisdiction=plan.staged, name=f"{STAGED}{index}").pk
        write_editions(plan)
    batches = in_batches(list(plan.provisions.values()))
    for index, batch in enumerate(batches):
        monitor.progress(index / len(batches), f"Writing {plan.jurisdiction}")
        with transaction.atomic():
            add(plan.staged, batch)
    write_in_batches(list(plan.provisions.values()), write_history)


def _discard(prefix: str) -> None:
    for jurisdiction in Jurisdiction._base_manager.filter(is_hidden=True, key__startswith=prefix):
        # The deepest first, so that no batch takes a whole title with it.
        ids = list(jurisdiction.provisions.order_by("-depth", "-pk").values_list("pk", flat=True))
        # A save that was under way as its jurisdiction was deleted is kept, and must not stop every later import.
        with suppress(ProtectedError):
            write_in_batches(ids, lambda batch: Provision.objects.filter(pk__in=batch).only("pk").delete())
            jurisdiction.delete()

"""Writing a new jurisdiction ahead of its import's transaction, a little at a time, under a name that hides it.

SQLite has one writer, so every annotator would otherwise wait for as long as the whole code takes to write.
"""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import uuid4

from django.conf import settings
from django.db import connection

from lexweave.ml.monitor import Monitor, Stage
from lexweave.pages.locks import queued_transaction
from lexweave.statutes.importing.state import State
from lexweave.statutes.importing.writing import add, in_batches
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import STAGED, Code, Jurisdiction, Provision

DELETED_AT_ONCE = 100


@contextmanager
def staged(plans: Sequence[State], monitor: Monitor) -> Iterator[None]:
    """What the block does not publish is deleted, and so is what killed imports have left."""
    new = [plan for plan in plans if plan.touched and not plan.jurisdiction.pk and connection.vendor == "sqlite"]
    own = f"{STAGED}{uuid4().hex}"
    # Every import that is alive holds a share of this lock.
    with (settings.HOME / "imports.lock").open("ab") as lock:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _discard(STAGED)
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            for at, plan in enumerate(new):
                _stage(plan, f"{own} {at}", Stage(monitor, at / len(new), (at + 1) / len(new)))
            yield
        finally:
            _discard(own)


def _stage(plan: State, key: str, monitor: Monitor) -> None:
    with queued_transaction():
        plan.staged = Jurisdiction.objects.create(key=key)
        for at, code in enumerate(plan.codes.values()):
            # References and labels look codes up by name, in any jurisdiction.
            code.pk = Code.objects.create(jurisdiction=plan.staged, name=f"{STAGED}{at}").pk
        for edition in plan.new_editions.values():
            edition.save()
    batches = in_batches(list(plan.provisions.values()))
    for at, batch in enumerate(batches):
        monitor.progress(at / len(batches), f"Writing {plan.jurisdiction}")
        with queued_transaction():
            add(plan.staged, batch)


def _discard(prefix: str) -> None:
    for jurisdiction in Jurisdiction._base_manager.filter(key__startswith=prefix):
        # Children were written after their parents, and so go first.
        for chunk in chunks(jurisdiction.provisions.order_by("-pk").values_list("pk", flat=True), DELETED_AT_ONCE):
            with queued_transaction():
                Provision.objects.filter(pk__in=chunk).only("pk").delete()
        jurisdiction.delete()

"""Changing many cases of a data set in short transactions, while nobody takes the half for the whole."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.models import Dataset, UnfinishedWrite

Item = TypeVar("Item")

SECONDS_BETWEEN_LOOKS = 0.2


class Writer:
    """Making one, under the data set's lock, marks the data set as unfinished and stops any earlier writer."""

    def __init__(self, dataset: Dataset, **work: Any) -> None:
        self.dataset = dataset
        name = uuid4().hex
        UnfinishedWrite.objects.filter(dataset=dataset).delete()
        UnfinishedWrite.objects.create(dataset=dataset, writer=name, written_at=timezone.now(), **work)
        self.claim = UnfinishedWrite.objects.filter(dataset=dataset.pk, writer=name)
        dataset.note_change()

    def write(
        self, items: Sequence[Item], write: Callable[[Sequence[Item]], object], monitor: Monitor = SILENT
    ) -> None:
        def write_batch(batch: Sequence[Item]) -> None:
            self._renew_claim()
            write(batch)

        try:
            write_in_batches(items, write_batch, monitor)
        except BaseException:
            # Nobody need wait for this writer.
            self.claim.update(written_at=None)
            raise

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The last transaction, after which the data set is whole again."""
        with transaction.atomic():
            lock(Lock.DATASET, self.dataset.pk)
            # A version may be about to point at a data set that is being deleted.
            lock(Lock.MODEL)
            self._renew_claim()
            self.claim.delete()
            self.dataset.note_change()
            yield

    def _renew_claim(self) -> None:
        lock(Lock.DATASET, self.dataset.pk)
        if not self.claim.update(written_at=timezone.now()):
            told = gettext("{dataset} was deleted or imported by someone else meanwhile.")
            raise Conflict(told.format(dataset=self.dataset))


def unfinished_write(dataset: Dataset) -> UnfinishedWrite | None:
    return UnfinishedWrite.objects.filter(dataset=dataset.pk).select_related("dataset").first()


def require_whole(dataset: Dataset) -> None:
    if unfinished := unfinished_write(dataset):
        raise Conflict(str(unfinished))


def wait_for_writer(dataset: Dataset, monitor: Monitor) -> UnfinishedWrite | None:
    """Returns what an interrupted writer has left undone, if anything."""
    while (unfinished := unfinished_write(dataset)) and not unfinished.is_interrupted:
        monitor.progress(0, "Waiting for the cases to be written")
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return unfinished

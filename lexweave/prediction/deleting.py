"""Deleting a data set."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import NotFound
from lexweave.jobs.launching import cancel_all
from lexweave.jobs.models import Job
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.prediction.datasets import fresh_dataset
from lexweave.prediction.lineage import versions_trained_on
from lexweave.prediction.models import Case, Dataset, Trial, Version
from lexweave.prediction.profiling import forget_profiles
from lexweave.prediction.versions import version_name
from lexweave.prediction.withdrawing import withdraw_case
from lexweave.prediction.writing import Writer


class Deletion(NamedTuple):
    cases_kept: int
    # They were trained on it, and stay.
    versions: list[Version]

    def as_row(self) -> dict[str, Any]:
        return {"cases_kept": self.cases_kept, "learnt_by": [version_name(version) for version in self.versions]}


def shown_of_dataset(dataset: Dataset) -> Shown:
    return {
        gettext("Cases"): dataset.cases.count(),
        gettext("Cases that analysts shared"): dataset.cases.exclude(added_by=None).count(),
        gettext("Changes so far"): dataset.revision,
    }


def delete_dataset(
    dataset: Dataset,
    cases: QuerySet[Case] | None = None,
    shared: bool = False,
    user: User | None = None,
    seen: str | None = None,
) -> Deletion:
    """Deletes these cases, or else all imported ones, and the data set if none is left.

    With `shared`, the cases that analysts shared are withdrawn too. Models trained on it keep serving.
    """
    with transaction.atomic():
        lock(Lock.DATASET, dataset.pk)
        dataset = fresh_dataset(dataset.pk)
        require_unchanged(seen, shown_of_dataset(dataset))
        writer = Writer(dataset, is_deletion=True)
    cancel_all(Job.objects.unfinished().filter(params__dataset=dataset.pk))
    versions = list(versions_trained_on(dataset).select_related("model").order_by("model__name", "number"))
    imported = dataset.cases.filter(added_by=None) if cases is None else cases
    writer.write(list(imported.order_by("pk").values_list("pk", flat=True)), _delete_cases)
    # Each withdrawal looks through all cases for copies, so these come second.
    for case in list(dataset.cases.exclude(added_by=None)) if shared else []:
        # It may have gone as the copy of another.
        with suppress(NotFound):
            withdraw_case(case, user)
    forget_profiles(dataset)
    if not dataset.cases.exists():
        writer.write(
            list(Trial.objects.filter(comparison__dataset=dataset).values_list("pk", flat=True)), _delete_trials
        )
    with writer.finishing():
        if not (left := dataset.cases.count()):
            dataset.delete()
    return Deletion(left, versions)


def _delete_cases(pks: Sequence[int]) -> None:
    Case.objects.filter(pk__in=pks).only("pk").delete()


def _delete_trials(pks: Sequence[int]) -> None:
    Trial.objects.filter(pk__in=pks).delete()

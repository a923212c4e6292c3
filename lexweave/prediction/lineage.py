"""Which versions learnt from which cases. A model's own file is the source, as it lists their ids."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from lexweave.prediction.models import SHARED_KEY, Case, CasesLearnt, Dataset, Version, Withdrawal


def versions_trained_on(dataset: Dataset) -> QuerySet[Version]:
    """A data set may have been deleted and imported again, or imported after a model that names it."""
    return Version.objects.filter(Q(dataset=dataset) | Q(dataset=None, data__dataset=dataset.name))


def learnt_from(cases: Collection[Case], among: Iterable[Version]) -> dict[Case, list[Version]]:
    """For each case, those of the versions that learnt from it."""
    trained_on = {dataset: set(versions_trained_on(dataset)) for dataset in {case.dataset for case in cases}}
    learners: dict[Case, list[Version]] = {case: [] for case in cases}
    for version in among:
        # A shared case keeps its id wherever it goes. Any other id means something only within its data set.
        possible = [case for case in cases if SHARED_KEY.fullmatch(case.key) or version in trained_on[case.dataset]]
        keys = keys_learnt(version) if possible else set()
        for case in possible:
            # Of a file that cannot be read, the worst is assumed.
            if case.key in keys if keys is not None else version in trained_on[case.dataset]:
                learners[case].append(version)
    return learners


def withdrawals_among(keys: Collection[str], dataset_name: object, after: int = 0) -> list[Withdrawal]:
    """Of the cases with these ids in the named data set. `after` leaves out the withdrawals up to that one."""
    return [
        withdrawal
        for withdrawal in Withdrawal.objects.filter(pk__gt=after)
        if withdrawal.key in keys and (SHARED_KEY.fullmatch(withdrawal.key) or withdrawal.dataset_name == dataset_name)
    ]


def latest_withdrawal() -> int:
    """Withdrawals take turns under one lock, so any later one has a higher number."""
    return Withdrawal.objects.values_list("pk", flat=True).first() or 0


def withdrawn_keys(version: Version) -> set[str]:
    return set(version.withdrawals.values_list("key", flat=True))


def keys_learnt(version: Version) -> set[str] | None:
    """None if that cannot be known. For a version stored before these were recorded, its file is read once."""
    if recorded := CasesLearnt.objects.filter(version=version).first():
        return set(recorded.keys)
    try:
        # Loading the whole model would bring scikit-learn into the web process.
        with default_storage.open(version.file) as stored, ZipFile(stored) as archive:
            keys = json.loads(archive.read("state.json"))["library"]["ids"]
    except (OSError, BadZipFile, KeyError, ValueError):
        return None
    with suppress(IntegrityError), transaction.atomic():
        CasesLearnt.objects.create(version=version, keys=keys)
    return set(keys)

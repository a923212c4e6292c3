"""Finding, reading and exporting data sets."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext

from lexweave.errors import Conflict, NotFound
from lexweave.formats.record import clean_name
from lexweave.jobs.models import Job
from lexweave.ml.correlations import Partner, partners_of
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example
from lexweave.prediction.models import Dataset, Split
from lexweave.prediction.writing import require_whole, wait_for_writer


def find_dataset(name: str) -> Dataset:
    if dataset := Dataset.objects.filter(name=clean_name(name, "data set name")).first():
        return dataset
    raise NotFound(gettext("There is no data set {name!r}.").format(name=name))


def fresh_dataset(pk: int) -> Dataset:
    if dataset := Dataset.objects.filter(pk=pk).first():
        return dataset
    raise NotFound(gettext("The data set was removed."))


def read_whole(job: Job, monitor: Monitor) -> tuple[Dataset, dict[str, list[Example]]]:
    """The job's data set and its cases by split, as they were at one moment when nothing was half written."""
    while True:
        dataset = fresh_dataset(job.params["dataset"])
        if interrupted := wait_for_writer(dataset, monitor):
            raise Conflict(str(interrupted))
        splits = {split: dataset.examples(split) for split in Split.values}
        if fresh_dataset(dataset.pk).revision == dataset.revision:
            return dataset, splits


def citations_in(dataset: Dataset) -> list[list[str]]:
    require_whole(dataset)
    return list(dataset.cases.values_list("statutes", flat=True))


def partners_in(dataset: Dataset, statute: str) -> list[Partner]:
    citations = citations_in(dataset)
    if not any(statute in case for case in citations):
        raise NotFound(gettext("No case of {dataset} cites {statute}.").format(dataset=dataset, statute=statute))
    return partners_of(statute, citations)


def datasets_with_sizes() -> QuerySet[Dataset]:
    """Each has `train`, `valid` and `test`."""
    sizes = {split: Count("cases", filter=Q(cases__split=split)) for split in Split.values}
    return Dataset.objects.annotate(**sizes).order_by("name")


def export_cases(dataset: Dataset, split: str = "") -> Iterator[dict[str, object]]:
    require_whole(dataset)
    cases = dataset.cases.filter(split__in=[split] if split else Split.values).order_by("pk")
    rows = cases.values("key", "fact", "statutes", "charges", "year", "split", "date")
    return map(_exported, rows.iterator())


def _exported(row: Mapping[str, Any]) -> dict[str, object]:
    """Only a case that has a day has a `date`."""
    exported = {"id" if column == "key" else column: value for column, value in row.items() if column != "date"}
    return exported | {"date": row["date"].isoformat()} if row["date"] else exported

"""Finding, reading and exporting data sets."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.case_details import DETAILS
from lexweave.formats.record import clean_name
from lexweave.jobs.models import Job
from lexweave.ml.correlations import Partner, partners_of
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example
from lexweave.prediction.citing import labels_meant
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
    """Cases that cite nothing are left out. With them, any two statutes would seem to go together."""
    require_whole(dataset)
    return list(filter(None, dataset.cases.values_list("statutes", flat=True)))


def statutes_meant(typed: str, labels: Collection[str]) -> list[str]:
    """The label itself, or else those that are another spelling of it, or have that number."""
    return [typed] if typed in labels else labels_meant(typed, labels)


def partners_in(dataset: Dataset, statute: str) -> list[Partner]:
    citations = citations_in(dataset)
    meant = statutes_meant(statute, sorted({label for case in citations for label in case}))
    if not meant:
        raise NotFound(gettext("No case of {dataset} cites {statute}.").format(dataset=dataset, statute=statute))
    if len(meant) > 1:
        told = gettext("{statute} may be any of these: {labels}.")
        raise InvalidInput(told.format(statute=statute, labels="; ".join(meant)))
    return partners_of(meant[0], citations)


def datasets_with_sizes() -> QuerySet[Dataset]:
    """Each has `train`, `valid` and `test`."""
    sizes = {split: Count("cases", filter=Q(cases__split=split)) for split in Split.values}
    return Dataset.objects.annotate(**sizes).order_by("name")


def export_cases(dataset: Dataset, split: str = "") -> Iterator[dict[str, object]]:
    require_whole(dataset)
    cases = dataset.cases.filter(split__in=[split] if split else Split.values).order_by("pk")
    rows = cases.values("key", "fact", "statutes", "charges", "year", "split", "date", *DETAILS)
    return map(_exported, rows.iterator())


def _exported(row: Mapping[str, Any]) -> dict[str, object]:
    """A date, name, court, link or outcome is there only if the case has it."""
    written = {**row, "date": row["date"] and row["date"].isoformat()}
    kept = (column for column in written if written[column] or column not in ("date", *DETAILS))
    return {"id" if column == "key" else column: written[column] for column in kept}

"""The cases that cite a statute."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from lexweave.prediction.models import Case, Dataset

NEWEST_FIRST = (F("year").desc(nulls_last=True), F("date").desc(nulls_last=True), "-pk")


def cases_citing(labels: Collection[str], dataset: Dataset) -> QuerySet[Case]:
    """Those that cite any of the labels, as they are written, newest first."""
    wanted = set(labels)
    citing = [pk for pk, cited in dataset.cases.values_list("pk", "statutes") if wanted.intersection(cited)]
    return Case.objects.filter(pk__in=citing).order_by(*NEWEST_FIRST)

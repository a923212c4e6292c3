"""The cases that cite a statute."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from lexweave.formats.case_labels import is_coded, read_labels
from lexweave.formats.law_names import name_key
from lexweave.prediction.indexing import digits_of, digits_of_label, number_of_label
from lexweave.prediction.models import Case, CaseCitation, Dataset
from lexweave.statutes.label_periods import wording_of
from lexweave.statutes.labels import Labels
from lexweave.statutes.models import Provision

LATEST_FIRST = (F("year").desc(nulls_last=True), F("date").desc(nulls_last=True))
NEWEST_FIRST = (*LATEST_FIRST, "-pk")
_SIGN = re.compile(r"^(?:§+|(?:art(?:icle)?|sec(?:tion)?|rule|s)\b\.?)\s*", re.IGNORECASE)
_CHINESE_NUMBER = re.compile(r"第|[\d一二三四五六七八九十]")


class CitationsOf(NamedTuple):
    certain: QuerySet[CaseCitation]
    # Several provisions bore the number, and the case's date does not decide between them.
    doubtful: QuerySet[CaseCitation]
    labels: Labels


def cases_citing(labels: Collection[str], dataset: Dataset) -> QuerySet[Case]:
    """Those that cite any of the labels, as they are written, newest first."""
    return dataset.cases.filter(pk__in=citations_labelled(labels).values("case")).order_by(*NEWEST_FIRST)


def citations_labelled(labels: Collection[str]) -> QuerySet[CaseCitation]:
    return CaseCitation.objects.filter(digits__in=set(map(digits_of_label, labels)), label__in=labels)


def labels_like(typed: str) -> list[str]:
    """The stored labels that a typed statute may mean."""
    readings = (typed, *read_labels(typed).labels, *read_labels(_with_colon(typed)).labels)
    digits = {*map(digits_of_label, readings), digits_of(_bare(typed))}
    return labels_meant(typed, _labels_with(digits))


def labels_meant(typed: str, labels: Iterable[str]) -> list[str]:
    """Every spelling of a typed statute. A number alone, such as Art. 6 or 第264条, means that number in any law."""
    wanted, number = _spellings(typed) | _spellings(_with_colon(typed)), _bare(typed).casefold()
    return [
        label
        for label in labels
        if label == typed or wanted & _spellings(label) or number_of_label(label).casefold() == number
    ]


def citations_of(provision: Provision) -> CitationsOf | None:
    """Under every label that meant this provision at the case's time. None if no case has such a label."""
    numbers = {provision.number, *provision.earlier_wordings.values_list("number", flat=True)} - {""}
    if not (candidates := _labels_with(set(map(digits_of, numbers)))):
        return None
    labels = Labels(candidates)
    certain = Q()
    doubtful = Q()
    first_period = provision.periods.order_by("pk").first()
    for label, periods in labels.periods.items():
        bearers = {period.provision_id for period in periods if wording_of(period).text}
        if provision.pk not in bearers:
            continue
        is_label = Q(digits=digits_of_label(label), label=label)
        meant, unclear = [], []
        times = list(_times(labels, label))
        for condition, year, day in times:
            cited = labels.cited(label, year, day)
            # A number that it got by renumbering meant something else, or nothing, until then.
            if cited is None or cited.came_later or (cited.is_before_editions and first_period not in periods):
                continue
            if len(bearers) > 1 and cited.editions_differ:
                unclear.append(condition)
            elif cited.provision == provision:
                meant.append(condition)
        if len(meant) == len(times):
            certain |= is_label
        elif meant:
            certain |= is_label & Q(*meant, _connector=Q.OR)
        if unclear:
            doubtful |= is_label & Q(*unclear, _connector=Q.OR)
    return CitationsOf(_matching(certain), _matching(doubtful), labels) if certain or doubtful else None


def _times(labels: Labels, label: str) -> Iterator[tuple[Q, int | None, date | None]]:
    """The stretches of time within which a label means one thing, each with a year or a day that lies in it."""
    editions = [edition for period in labels.periods[label] for edition in (period.begun_by, period.ended_by)]
    starts = {edition.starts for edition in editions if edition and edition.is_dated}
    years = {year for day in starts for year in (day.year, day.year + 1) if year <= date.max.year}
    yield Q(date=None, year=None), None, None
    for first_year, next_year in pairwise(sorted({date.min.year, *years, date.max.year + 1})):
        yield Q(date=None, year__gte=first_year, year__lt=next_year), next_year - 1, None
    for first, following in pairwise(sorted({date.min, *starts, *(date(year, 1, 1) for year in years), date.max})):
        yield Q(date__gte=first, date__lt=following), None, following - timedelta(days=1)


def _matching(condition: Q) -> QuerySet[CaseCitation]:
    return CaseCitation.objects.filter(condition) if condition else CaseCitation.objects.none()


def _labels_with(digits: Collection[str]) -> list[str]:
    stored = CaseCitation.objects.filter(digits__in=digits).values_list("digits", "label").distinct()
    return [label for _, label in stored]


def _spellings(label: str) -> set[tuple[str, str]]:
    """Its law and its number, the same however they are written."""
    parts = (read.partition(":") if is_coded(read) else (read, "", "") for read in read_labels(label).labels)
    return {(name_key(law) if number else law.casefold(), number.casefold()) for law, _, number in parts}


def _with_colon(typed: str) -> str:
    """People type "ECHR 6" for the label ECHR:6."""
    return ":".join(typed.rsplit(maxsplit=1))


def _bare(typed: str) -> str:
    # A Chinese keyboard may give full-width digits, and 133之一 is short for 第133条之一.
    typed = re.sub(r"(?<!条)之", "条之", unicodedata.normalize("NFKC", typed))
    if typed.count("条") == 1 and _CHINESE_NUMBER.match(typed):
        return number_of_label(f"《法》第{typed.removeprefix('第')}")
    return _SIGN.sub("", typed)

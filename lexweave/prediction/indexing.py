"""The rows by which cases are searched, and found from a statute. They are written with their case, and go with it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db import connection, transaction

from lexweave.formats.case_labels import is_coded
from lexweave.formats.typed_citations import read_citations
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.text.term_lines import term_line
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.models import Case, CaseCitation, CaseTerms, Dataset
from lexweave.statutes import bulk

# It stands between a case's name and its facts, so that no phrase reaches from one into the other.
END_OF_NAME = "\n"


def index_cases(cases: Sequence[Case]) -> None:
    """Call it in the transaction that stores them."""
    for model in (CaseTerms, CaseCitation):
        bulk.delete(model, "case_id", (case.pk for case in cases))
    bulk.insert(CaseTerms, ["case_id", "line"], ((case.pk, _line(case)) for case in cases))
    citations = (
        (case.pk, digits_of_label(label), label, case.year, connection.ops.adapt_datefield_value(case.date))
        for case in cases
        for label in dict.fromkeys(case.statutes)
    )
    bulk.insert(CaseCitation, ["case_id", "digits", "label", "year", "date"], citations)


def index_saved_case(instance: Case, **_: Any) -> None:
    with transaction.atomic():
        index_cases([instance])


def index_pending_cases(monitor: Monitor = SILENT) -> int:
    """Those of an earlier release or of a backup. Returns how many there were."""
    pending = list(Case.objects.filter(terms=None).order_by("pk").values_list("pk", flat=True))
    if pending:
        write_in_batches(pending, _index_stored, monitor)
    return len(pending)


def are_all_indexed() -> bool:
    """Counting is quicker than looking for a gap, but a case may be stored between the two counts."""
    return CaseTerms.objects.count() >= Case.objects.count() or not Case.objects.filter(terms=None).exists()


def digits_of(number: str) -> str:
    """The same for every spelling of a provision's number, and for few others."""
    return "-".join(digits.lstrip("0") for digits in re.findall(r"\d+", number.partition("(")[0]))


@lru_cache(maxsize=8192)
def number_of_label(label: str) -> str:
    """It needs no loaded law, so it holds whatever is imported later."""
    if is_coded(label):
        return label.partition(":")[2]
    citations = read_citations(label)
    return citations[-1].number if citations else label


@lru_cache(maxsize=8192)
def digits_of_label(label: str) -> str:
    return digits_of(number_of_label(label))


def _line(case: Case) -> str:
    return f"{term_line(case.name)}|{term_line(case.key)}{END_OF_NAME}{term_line(case.fact)}"


def _index_stored(pks: Sequence[int]) -> None:
    lock(Lock.DATASET, *Dataset.objects.values_list("pk", flat=True))
    index_cases(list(Case.objects.filter(pk__in=pks)))

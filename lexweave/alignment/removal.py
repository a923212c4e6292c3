"""Clearing away the comparisons of jurisdictions that are to go although people have worked on them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet

from lexweave.alignment.models import (
    BorrowingSearch,
    Correction,
    CorrespondenceTable,
    Placement,
    Run,
    Series,
    TableCorrection,
)
from lexweave.jobs.launching import cancel_all
from lexweave.statutes.models import Jurisdiction, Provision


def correction_rows(jurisdictions: Sequence[int]) -> list[dict[str, Any]]:
    """People's corrections of the subjects and tables that have any of these."""
    series = Series.objects.filter(runs__units__jurisdiction__in=jurisdictions)
    rows = [
        {
            "kind": made.kind,
            "subject": made.subject,
            "target": made.target,
            "provisions": made.provisions,
            "user": made.made_by.username,
        }
        for made in Correction.objects.filter(series__in=series).select_related("made_by").order_by("pk")
    ]
    for cell in _table_corrections(jurisdictions).select_related("provision__jurisdiction", "other", "made_by"):
        rows.append(
            {
                "jurisdiction": cell.provision.jurisdiction.key,
                "id": cell.provision.key,
                "other": cell.other.key,
                "counterparts": list(Provision.objects.filter(pk__in=cell.counterparts).values_list("key", flat=True)),
                "note": cell.note,
                "user": cell.made_by.username,
            }
        )
    return rows


def remove_comparisons(jurisdictions: Sequence[int]) -> None:
    """An alignment or a search that has other law too stays."""
    _table_corrections(jurisdictions).delete()
    tables = CorrespondenceTable.objects.filter(jurisdiction__in=jurisdictions)
    cancel_all(table.job for table in tables if table.job)
    Placement.objects.filter(provision__jurisdiction__in=jurisdictions).delete()
    other_units = Run.units.through.objects.exclude(provision__jurisdiction__in=jurisdictions)
    Run.objects.filter(units__jurisdiction__in=jurisdictions).exclude(pk__in=other_units.values("run")).delete()
    Series.objects.filter(runs=None).delete()
    others = Jurisdiction.objects.exclude(pk__in=jurisdictions)
    searches = BorrowingSearch.objects.filter(jurisdictions__in=jurisdictions).exclude(jurisdictions__in=others)
    cancel_all(search.job for search in searches if search.job)
    searches.delete()


def _table_corrections(jurisdictions: Sequence[int]) -> QuerySet[TableCorrection]:
    return TableCorrection.objects.filter(Q(other__in=jurisdictions) | Q(provision__jurisdiction__in=jurisdictions))

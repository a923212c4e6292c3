"""The record of what a screening sought and read, for a paper's methods or a study's release."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from django.db.models import Exists, OuterRef

from lexweave.annotation.gold.results import TagsByProvision
from lexweave.annotation.judging.judgment_states import with_tags
from lexweave.annotation.judging.rereading import amended_since
from lexweave.annotation.models import Cause, Revision
from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import Table, xlsx_bytes
from lexweave.ml.screening.stopping import CONFIDENCE
from lexweave.screening.methods import methods_paragraph
from lexweave.screening.models import Guidance, Sample, Screening, Search, Serving
from lexweave.screening.outcomes import outcomes_of
from lexweave.screening.pools import finds_of, pools_of
from lexweave.screening.progress import Progress, pool_progress
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import with_citations

Row = dict[str, Any]
# A cell of a workbook holds no more.
LONGEST_CELL = 32_767
SHEETS = {
    "screening": "Methods",
    "example": "Examples",
    "search": "Searches",
    "reading": "Readings",
    "sample": "Samples",
    "estimate": "Estimates",
}


class LogFormat(StrEnum):
    JSONL = "jsonl"
    XLSX = "xlsx"


def log_file(screening: Screening, format: LogFormat) -> tuple[Iterable[str | bytes], str]:
    """Its content and the suffix of its name."""
    rows = log_rows(screening)
    if format == LogFormat.JSONL:
        return map(json_line, rows), format.value
    return [xlsx_bytes({name: _table(kind, rows) for kind, name in SHEETS.items()})], format.value


def log_rows(screening: Screening) -> list[Row]:
    """Each row names its kind in "record"."""
    outcomes = outcomes_of(screening.project)
    progress = [pool_progress(pool, outcomes) for pool in pools_of(screening)]
    searches = list(Search.objects.filter(pool__screening=screening).select_related("pool__jurisdiction"))
    samples = Sample.objects.filter(pool__screening=screening).select_related("pool__jurisdiction", "drawn_by")
    guidance = Guidance.objects.filter(screening=screening).first()
    head = {
        "name": screening.project.name,
        "methods": methods_paragraph(screening, guidance, searches, progress),
        "definition": screening.definition,
        "guide": guidance.project_name if guidance else None,
        "target_recall": screening.target_recall,
        "started_by": screening.started_by.username if screening.started_by else None,
        "started_at": _moment(screening.started_at),
    }
    records = {
        "screening": [head],
        "example": screening.examples,
        "search": map(_search_row, searches),
        "reading": with_citations(_reading_rows(screening, outcomes)),
        "sample": map(_sample_row, samples),
        "estimate": map(estimate_row, progress),
    }
    return [{"record": kind, **row} for kind, rows in records.items() for row in rows]


def find_rows(screening: Screening) -> Iterator[Row]:
    """In document order."""
    finds = finds_of(screening)
    provisions = Provision.objects.values_list("pk", "jurisdiction__key", "key")
    names = {
        pk: (jurisdiction, key) for chunk in chunks(finds) for pk, jurisdiction, key in provisions.filter(pk__in=chunk)
    }
    return with_citations(
        {"jurisdiction": names[pk][0], "id": names[pk][1], "tags": tags} for pk, tags in finds.items()
    )


def estimate_row(progress: Progress) -> Row:
    sample = progress.sample
    return {
        "jurisdiction": progress.pool.jurisdiction.key,
        "provisions": progress.total,
        "read": progress.read,
        "found": progress.found,
        "served": len(progress.served),
        "counted": progress.counted,
        "finished_otherwise": progress.otherwise,
        "amended_since_read": progress.amended,
        "passed_over": progress.passed_over,
        "sample_size": sample.size if sample else None,
        "sample_read": sample.read if sample else None,
        "sample_found": sample.found if sample else None,
        "estimated_from": "sample" if progress.sample_estimate else "order of reading",
        "likely_missed": progress.likely_missed,
        "missed_at_most": progress.missed_at_most,
        "recall_at_least": progress.recall_at_least,
        "confidence": CONFIDENCE,
        "verdict": progress.verdict.value,
    }


def _search_row(search: Search) -> Row:
    begun = {"first_round": search.first_round, "at": _moment(search.made_at)}
    return {"jurisdiction": search.pool.jurisdiction.key, **begun, **search.description}


def _sample_row(sample: Sample) -> Row:
    return {
        "jurisdiction": sample.pool.jurisdiction.key,
        "size": len(sample.provisions),
        "unread": sample.unread,
        "user": sample.drawn_by.username if sample.drawn_by else None,
        "at": _moment(sample.drawn_at),
    }


def _reading_rows(screening: Screening, outcomes: TagsByProvision) -> Iterator[Row]:
    """Every annotator's finished judgment, in the order of reading."""
    read = Serving.objects.filter(pool__screening=screening, read_at__isnull=False)
    servings = {(serving.provision_id, serving.annotator_id): serving for serving in read}
    judgments = screening.project.judgments.given()
    is_imported = Exists(Revision.objects.filter(judgment=OuterRef("pk"), cause=Cause.IMPORTED))
    imported = set(judgments.filter(is_imported).values_list("pk", flat=True))
    amended = set(judgments.filter(amended_since()).values_list("pk", flat=True))
    timed = []
    judgments = judgments.select_related("annotator", "provision__jurisdiction").defer("provision__text")
    for judgment, tags in with_tags(judgments):
        provision = judgment.provision
        serving = servings.get((provision.pk, judgment.annotator_id or 0))
        moment = (serving.read_at if serving else None) or judgment.judged_at
        unserved = "imported" if judgment.pk in imported else "chosen"
        row = {
            "jurisdiction": provision.jurisdiction.key,
            "id": provision.key,
            "user": str(judgment.annotator),
            "at": _moment(moment),
            "how": serving.draw if serving else unserved,
            "round": serving.round if serving else None,
            "rank": serving.rank if serving else None,
            "score": serving.score if serving else None,
            "tags": tags,
            "relevant": bool(outcomes.get(provision.pk)),
            "suggestions_visible": judgment.suggestions_visible,
            "amended_since": judgment.pk in amended,
            "repealed": provision.repealed,
        }
        timed.append((moment, row))
    timed.sort(key=lambda pair: pair[0])
    return ({"order": order, **row} for order, (_, row) in enumerate(timed, 1))


def _moment(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _table(kind: str, rows: Sequence[Row]) -> Table:
    records = [row for row in rows if row["record"] == kind]
    columns = [column for column in dict.fromkeys(name for row in records for name in row) if column != "record"]
    return [columns, *([_cell(row.get(column)) for column in columns] for row in records)]


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in value)
    if isinstance(value, str) and len(value) > LONGEST_CELL:
        note = " [cut here; the JSON Lines log has all of it]"
        return value[: LONGEST_CELL - len(note)] + note
    return value

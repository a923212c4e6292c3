"""A file of queries, answered by the command line."""

from collections.abc import Iterator, Sequence
from typing import Any

from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.queries import QueryRow
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.retrieval.finding import find
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of, index_with_meaning
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Jurisdiction, Provision


def found_rows(queries: Sequence[QueryRow], limit: int, monitor: Monitor = SILENT) -> Iterator[dict[str, Any]]:
    """It checks every row, and then builds the indexes that it lacks, with meaning."""
    jurisdictions = _jurisdictions_named(queries)
    for jurisdiction in dict.fromkeys(jurisdictions.values()):
        index_with_meaning(jurisdiction, monitor)
    for done, row in enumerate(queries):
        monitor.progress(done / len(queries), f"Answering {len(queries):,} queries")
        # Asked for each row, since an import may come between.
        index = index_of(jurisdictions[row.jurisdiction])
        matches = find(row.query, [index], read_documents, limit).matches
        ids = dict(Provision.objects.filter(pk__in=[match.key for match in matches]).values_list("pk", "key"))
        provisions = [{"id": ids[match.key], "score": round(match.score, 4)} for match in matches if match.key in ids]
        yield {"id": row.id, "provisions": provisions}


def _jurisdictions_named(queries: Sequence[QueryRow]) -> dict[str, Jurisdiction]:
    jurisdictions: dict[str, Jurisdiction] = {}
    for row in queries:
        if row.jurisdiction not in jurisdictions:
            try:
                jurisdictions[row.jurisdiction] = find_jurisdiction(row.jurisdiction)
            except NotFound as error:
                raise InvalidInput(f"{row.where}: {error}") from error
    return jurisdictions

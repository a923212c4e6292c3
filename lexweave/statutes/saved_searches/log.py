"""A saved search with its runs and hits, as the search log of a paper's methods."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any

from lexweave.formats.json_rows import json_line
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.statutes.models import SavedSearch, SearchRun
from lexweave.statutes.saved_searches.comparing import Change

Row = dict[str, Any]

_OF_RUN = ["owner", "query", "narrowed_to", "jurisdictions", "as_of", "run_by", "run_at", "hits", "is_complete"]
# By the kind of record.
COLUMNS = {
    "run": ["search", "run", *_OF_RUN, *Change.values, "note"],
    "edition": ["search", "run", "jurisdiction", "code", "edition", "effective", "source", "imported_at", "is_latest"],
    "hit": ["search", "run", "rank", "jurisdiction", "id", "citation", "heading", "edition", "change"],
}


class LogFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"


def log_rows(saved: SavedSearch) -> Iterator[Row]:
    """For each run, the oldest first: its own row, then its editions, then its hits. `record` says which a row is.

    Before showing them to anyone but the owner, ask for `saved.is_shared`, or at least `saved.can_be_shared`.
    """
    was_complete = True
    for run in saved.runs.iterator(chunk_size=1):
        names = {"search": saved.name, "run": run.number}
        yield {"record": "run", **names, **_run_row(saved, run), "note": _note(run, was_complete)}
        yield from ({"record": "edition", **names, **edition} for edition in run.editions)
        yield from ({"record": "hit", **names, **hit} for hit in hit_rows(run))
        was_complete = run.is_complete


def hit_rows(run: SearchRun) -> list[Row]:
    """A hit that is gone has no rank, and is as the run before found it."""
    shown = ("jurisdiction", "id", "citation", "heading", "edition", "change")
    return [
        {"rank": rank if rank <= run.count else None, **{column: hit[column] for column in shown}}
        for rank, hit in enumerate(run.hits, start=1)
    ]


def log_file(saved: SavedSearch, file_format: LogFormat) -> Iterable[str | bytes]:
    if file_format == LogFormat.JSONL:
        return map(json_line, log_rows(saved))
    if file_format == LogFormat.CSV:
        columns = ["record", *dict.fromkeys(column for columns in COLUMNS.values() for column in columns)]
        return csv_lines(_table(log_rows(saved), columns))
    rows = list(log_rows(saved))
    sheets = {
        f"{record.capitalize()}s": _table([row for row in rows if row["record"] == record], columns)
        for record, columns in COLUMNS.items()
    }
    return [xlsx_bytes(sheets)]


def _table(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[Sequence[object]]:
    yield columns
    for row in rows:
        yield ["; ".join(cell) if isinstance(cell := row.get(column), list) else cell for column in columns]


def _run_row(saved: SavedSearch, run: SearchRun) -> Row:
    return {
        "owner": saved.owner.username,
        "query": saved.query,
        "narrowed_to": saved.narrowed_to,
        "jurisdictions": run.jurisdictions,
        "as_of": run.day.isoformat(),
        "run_by": run.run_by,
        "run_at": run.run_at.isoformat(timespec="seconds"),
        "hits": run.count,
        "is_complete": run.is_complete,
        **{change: run.changes[change] for change in Change.values},
    }


def _note(run: SearchRun, was_complete: bool) -> str:
    notes = []
    if not run.is_complete:
        notes.append(f"The hits were cut at a limit: more than these {run.count:,} may match. None is marked as gone.")
    if not was_complete:
        notes.append("The run before was cut at a limit, so no hit is marked as new.")
    return " ".join(notes)

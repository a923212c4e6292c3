"""How long work on whole codes holds SQLite at a stretch: `python -m benchmarks.transactions`."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.common import code_files, code_rows, next_edition, report, timed
from lexweave.platform.home import migrate, start_django
from tests.samples import source
from tests.services import EMBEDDED


def measure(name: str, work: Callable[[], Any]) -> None:
    from lexweave.platform.sqlite import base, tickets

    held: list[float] = []

    @contextmanager
    def timed_turn(folder: Path, writing: tickets.Writing, timeout: float) -> Iterator[None]:
        with tickets.turn(folder, writing, timeout):
            started = time.perf_counter()
            yield
            held.append(time.perf_counter() - started)

    with patch.object(base, "turn", timed_turn):
        seconds, _ = timed(work)
    report(work=name, seconds=round(seconds, 1), transactions=len(held), longest_ms=round(1000 * max(held)))


def largest_title(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rows are in document order."""
    titles: dict[str, list[dict[str, Any]]] = {}
    title_of: dict[str, str] = {}
    for row in rows:
        title_of[row["id"]] = title_of.get(row.get("parent") or "", row["id"])
        titles.setdefault(title_of[row["id"]], []).append(row)
    return max(titles.values(), key=len)


def main() -> None:
    from lexweave.statutes.importing import import_code
    from lexweave.statutes.indexing import rebuild
    from lexweave.statutes.models import Jurisdiction
    from lexweave.statutes.removal import delete_jurisdiction

    rows = code_rows("whole")
    first, second = (
        [row for row in rows if row["jurisdiction"] == file.name.partition(".")[0]] for file in code_files("whole")[:2]
    )
    key = first[0]["jurisdiction"]
    title = largest_title(first)
    title_ids = {row["id"] for row in title}
    rest = [row for row in first if row["id"] not in title_ids]
    further_code = [
        {
            **row,
            "jurisdiction": key,
            "code": "More",
            "id": f"+{row['id']}",
            "parent": row["parent"] and f"+{row['parent']}",
        }
        for row in second
    ]
    for name, imported in {
        "a new jurisdiction": rest,
        "a further title": title,
        "a further code": further_code,
    }.items():
        file = source(imported)
        measure(f"{name} of {len(imported):,} nodes", lambda file=file: import_code([file]))
    elsewhere = source([{**row, "jurisdiction": "elsewhere"} for row in first])
    later, older = (source(next_edition(first, seed)) for seed in (0, 1))
    measure("the next edition of the first code", lambda: import_code([later], effective="2025-01-01"))
    measure("an edition in between", lambda: import_code([older], effective="2020-01-01"))
    measure("the same code as a new jurisdiction", lambda: import_code([elsewhere], effective="2025-01-01"))
    measure("an older edition of that", lambda: import_code([elsewhere], effective="2020-01-01"))
    measure("indexing all anew", rebuild)
    measure("deleting the jurisdiction", lambda: delete_jurisdiction(Jurisdiction.objects.get(key=key)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(EMBEDDED, LEXWEAVE_HOME=home, LEXWEAVE_STORAGE="")
        start_django()
        migrate()
        main()

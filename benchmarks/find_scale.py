"""Find at the size of whole codes. The steps share a site in FOLDER, and `ready` comes first.

python -m benchmarks.find_scale ready FOLDER    from the end of an import until words, and then meaning, are indexed
python -m benchmarks.find_scale warm FOLDER     queries in that code over HTTP, through the `serve` worker
python -m benchmarks.find_scale many FOLDER     queries in 1.25 million provisions, with the peak of memory
"""

import dataclasses
import math
import os
import resource
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import DATA, milliseconds, report, run_job, timed
from tests.samples import read_jsonl
from tests.site import Site, wait_for

JURISDICTION = "us-ut"
QUERIES = 100
MANY_PROVISIONS = 1_250_000
# Added to the keys of each further copy of an index.
KEY_STEP = 10**9


def queries() -> list[str]:
    rows = read_jsonl((DATA / "gold" / "lookups-us.jsonl").read_bytes())
    queries = [row["query"] for row in rows if row["jurisdiction"] == JURISDICTION]
    return queries[:: max(1, len(queries) // QUERIES)][:QUERIES]


def ready(site: Site) -> None:
    with site.start().api("importer") as api:
        code = DATA / "codes" / "whole" / f"{JURISDICTION}.jsonl.gz"
        import_seconds, _ = timed(lambda: run_job(api, "imports/codes/", [code]))
        imported = time.perf_counter()

        def index_unless(*states: str) -> dict | None:
            (index,) = api.get("status/").json()["indexes"]
            return None if index["state"] in states else index

        wait_for(partial(index_unless, "pending"), seconds=1800)
        words_seconds = time.perf_counter() - imported
        index = wait_for(partial(index_unless, "pending", "adding meaning"), seconds=1800)
        report(
            **index,
            import_seconds=import_seconds,
            words_seconds=words_seconds,
            ready_seconds=time.perf_counter() - imported,
        )


def warm(site: Site) -> None:
    with site.start().api(f"reader{time.time_ns()}", "annotator") as api:

        def ask(query: str) -> dict:
            return api.post("find/", json={"query": query, "jurisdictions": [JURISDICTION]}).raise_for_status().json()

        first_seconds, answer = timed(partial(ask, "Who may adopt a child?"))
        seconds = [timed(partial(ask, query))[0] for query in queries()]
        report(uses_meaning=answer["uses_meaning"], first_seconds=first_seconds, **milliseconds(seconds))


def many(site: Site) -> None:
    """In this process, on copies of the one real index. Each copy has its own files and its own keys."""
    os.environ["LEXWEAVE_HOME"] = str(site.home)
    from lexweave.platform.home import start_django

    start_django()
    from lexweave.ml.retrieval.finding import find
    from lexweave.ml.retrieval.index import CodeIndex
    from lexweave.retrieval.documents import read_documents
    from lexweave.retrieval.indexes import index_with_meaning
    from lexweave.statutes.lookup import find_jurisdiction

    def read(keys):
        documents = read_documents({key % KEY_STEP for key in keys})
        return {key: dataclasses.replace(documents[key % KEY_STEP], key=key) for key in keys}

    real = index_with_meaning(find_jurisdiction(JURISDICTION))
    with tempfile.TemporaryDirectory(dir=site.home) as folder:
        copies = []
        for number in range(math.ceil(MANY_PROVISIONS / len(real.keys))):
            dataclasses.replace(real, keys=real.keys + number * KEY_STEP).save(Path(folder, str(number)))
            copies.append(CodeIndex.load(Path(folder, str(number))))
        first_seconds, finding = timed(partial(find, "Who may adopt a child?", copies, read))
        seconds = [timed(partial(find, query, copies, read))[0] for query in queries()[::4]]
        report(
            copies=len(copies),
            provisions=len(copies) * len(real.keys),
            uses_meaning=finding.uses_meaning,
            first_seconds=first_seconds,
            **milliseconds(seconds),
            # Linux counts it in KiB, with the pages of mapped files that were touched.
            peak_gigabytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        )


if __name__ == "__main__":
    steps = {"ready": ready, "warm": warm, "many": many}
    if len(sys.argv) != 3 or sys.argv[1] not in steps:
        raise SystemExit(__doc__)
    folder = Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with Site(folder / "home") as site:
        steps[sys.argv[1]](site)

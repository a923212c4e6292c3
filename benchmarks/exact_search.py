"""Prefixes and proximity in four whole codes: `python -m benchmarks.exact_search`."""

import statistics
import time

from benchmarks.common import code_files, empty_site, report

REPEATS = 3
QUERIES = [
    "custody /5 child",
    'custod* /s "best interests"',
    "regulat*",
    "licens* /10 revo* OR suspen*",
    "shall /1 may",
    '"of the" /s "to the"',
]

if __name__ == "__main__":
    with empty_site() as site:
        site.run("import", "code", *code_files("whole"))
        with site.start().api("reader") as api:
            for query in QUERIES:
                seconds = []
                for _ in range(REPEATS):
                    started = time.perf_counter()
                    found = api.get("search/", params={"q": query, "limit": 20}).json()
                    seconds.append(time.perf_counter() - started)
                report(
                    query=query, hits=found["count"], complete=found["is_complete"], median=statistics.median(seconds)
                )

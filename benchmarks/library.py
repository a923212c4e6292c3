"""Importing, reading and searching at scale: `python -m benchmarks.library [COPIES]` of the four whole codes."""

import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import httpx

from benchmarks.common import code_files, code_rows, empty_site, logged_in, milliseconds, report, timed, written
from tests.samples import LAW
from tests.site import Site

COPIES, PAGES = 17, 100
QUERIES = (
    "alimony",
    "court",
    "person state section",
    "divorce OR annulment -military",
    '"best interest of the child"',
    '"in accordance with"',
    "grounds for divorce",
    "25.05.171",
)


def first_import(site: Site) -> float:
    """While an annotator saves, five times a second."""
    site.run("import", "code", written(site, LAW))
    site.run("project", "add", "meanwhile", "--jurisdiction", "north")
    annotator, saves = logged_in(site, "annotator", "annotator"), list[float]()
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(timed, lambda: site.run("import", "code", *code_files("whole")))
        while not wait([importing], timeout=0.2).done:
            save = partial(annotator.put, "/api/v1/projects/1/judgments/2/", json={"tags": [f"tag {len(saves) % 2}"]})
            seconds, response = timed(save)
            saves.append(seconds)
            response.raise_for_status()
    seconds, (counts,) = importing.result()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**10
    report(step="import", rows=counts["added"], seconds=seconds, peak_mb=peak)
    report(step="saves meanwhile", **milliseconds(saves), slowest_ms=round(1000 * max(saves)))
    return seconds


def copy(site: Site, copies: int, first: float) -> int:
    rows = code_rows("whole")
    for number in range(1, copies):
        path = written(site, [{**row, "jurisdiction": f"{row['jurisdiction']}-{number}"} for row in rows])
        seconds, _ = timed(partial(site.run, "import", "code", path))
        report(step="import", rows_before=number * len(rows), seconds=seconds, times_the_first=seconds / first)
    return copies * len(rows)


def read(client: httpx.Client, size: int) -> None:
    def times(paths: list[str]) -> dict[str, float]:
        return milliseconds([timed(lambda: client.get(path).raise_for_status())[0] for path in paths])  # noqa: B023

    draw = random.Random(0)
    pks = draw.sample(range(len(LAW) + 1, size), PAGES)
    nodes = [client.get(f"/api/v1/provisions/{pk}/").json() for pk in draw.sample(range(len(LAW) + 1, size), PAGES)]
    parents = [node["ancestors"][-1]["pk"] for node in nodes if node["ancestors"]]
    jurisdictions = [row["pk"] for row in client.get("/api/v1/jurisdictions/").json()["results"]]
    report(page="provision", **times([f"/provisions/{pk}/" for pk in pks]))
    report(page="branch of the tree", **times([f"/provisions/{pk}/children/" for pk in parents]))
    report(page="jurisdiction", **times([f"/codes/{pk}/" for pk in draw.choices(jurisdictions, k=PAGES)]))
    report(page="whole chapter", **times([f"/provisions/{pk}/" for pk in parents]))
    for query in QUERIES:
        for narrowed in ({}, {"jurisdiction": "us-ut"}):
            report(search=query, **narrowed, **times([str(httpx.URL("/search/", params={"q": query, **narrowed}))] * 5))


if __name__ == "__main__":
    with empty_site() as site:
        size = copy(site, int(sys.argv[1]) if sys.argv[1:] else COPIES, first_import(site.start()))
        report(provisions=size, database_gb=(site.home / "lexweave.sqlite3").stat().st_size / 2**30)
        read(logged_in(site, "analyst", "analyst"), size)

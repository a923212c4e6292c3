"""Pages and search as of a day, beside those of the latest law: `python -m benchmarks.dates`."""

import random
import statistics
from functools import partial

import httpx

from benchmarks.common import code_rows, empty_site, logged_in, next_edition, report, sections_of, timed, written
from benchmarks.library import QUERIES
from tests.site import Site

PAGES, SEARCHES = 100, 9
DAY = {"as_of": "2022-06-01"}


def load(site: Site) -> str:
    """Three editions of a whole code. The one in the middle arrives last, so the history is rebuilt."""
    rows = code_rows("whole")
    jurisdiction = rows[0]["jurisdiction"]
    first = [row for row in rows if row["jurisdiction"] == jurisdiction]
    second = next_edition(first, 1)
    for day, edition in (("2015-01-01", first), ("2025-01-01", next_edition(second, 2)), ("2020-01-01", second)):
        command = ("import", "code", written(site, edition), "--effective", day, "--replace")
        seconds, (counts,) = timed(partial(site.run, *command))
        report(edition=day, seconds=seconds, **counts)
    exported = site.run("export", "code", "--jurisdiction", jurisdiction, "--as-of", DAY["as_of"])
    report(
        exported_as_imported=[(row["id"], row["text"]) for row in exported]
        == [(row["id"], row["text"]) for row in second]
    )
    report(date_corrected_in_seconds=timed(partial(site.run, "date-edition", 3, "2019-07-01"))[0])
    return jurisdiction


def compare(client: httpx.Client, name: str, requests: list[tuple[str, dict[str, str]]]) -> None:
    """The two take turns, so that the machine is as fast for both."""

    def seconds(path: str, parameters: dict[str, str]) -> float:
        return timed(lambda: client.get(path, params=parameters).raise_for_status())[0]

    pairs = [(seconds(path, parameters), seconds(path, parameters | DAY)) for path, parameters in requests]
    latest, past = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    slowest = round(1000 * max(time for _, time in pairs))
    report(
        page=name,
        latest_ms=round(latest, 1),
        as_of_ms=round(past, 1),
        times=round(past / latest, 2),
        slowest_ms=slowest,
    )


if __name__ == "__main__":
    with empty_site() as site:
        key = load(site)
        client = logged_in(site.start(), "analyst", "analyst")
        pks = [row["pk"] for row in random.Random(0).sample(sections_of(site, key), PAGES)]
        parents = [client.get(f"/api/v1/provisions/{pk}/").json()["ancestors"][-1]["pk"] for pk in pks]
        compare(client, "provision", [(f"/provisions/{pk}/", {}) for pk in pks])
        compare(client, "whole chapter", [(f"/provisions/{pk}/", {}) for pk in parents])
        compare(client, "branch of the tree", [(f"/provisions/{pk}/children/", {}) for pk in parents])
        compare(client, "jurisdiction", [("/codes/1/", {})] * PAGES)
        for query in QUERIES:
            compare(client, f"search {query}", [("/search/", {"q": query})] * SEARCHES)

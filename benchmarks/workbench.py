"""Tagging and agreement over HTTP, with 100,000 provisions and 200,000 judgments; and alpha on real tags."""

import gzip
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.common import DATA, code_rows, empty_site, logged_in, milliseconds, report, timed, written
from lexweave.ml.metrics.reliability import Ratings
from lexweave.ml.metrics.sets import jaccard, masi
from tests.samples import read_jsonl
from tests.site import Site

PROVISIONS, COMMON, ANNOTATORS, TAGS = 100_000, 20_000, 5, 60
SAVES = 300


def provisions() -> list[dict[str, Any]]:
    """The four whole codes, and as much of them again under other names as makes up the number."""
    real = code_rows("whole")
    return [*real, *({**row, "jurisdiction": f"{row['jurisdiction']} again"} for row in real)][:PROVISIONS]


def judgments(rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each has the common provisions and as many others, and gives a provision's true tag 70% of the time."""
    draw, tags = random.Random(0), [f"subject {number}" for number in range(TAGS)]
    shuffled = draw.sample(rows, len(rows))
    for index, row in enumerate(shuffled):
        true = draw.sample(tags, draw.choice([1, 1, 1, 2, 2, 3]))
        # The rest is dealt out so that no further provision is common to all.
        readers = (
            range(ANNOTATORS) if index < COMMON else [(index + n) % ANNOTATORS for n in range(1 + (index < 2 * COMMON))]
        )
        for reader in readers:
            given = [tag if draw.random() < 0.7 else draw.choice(tags) for tag in true]
            yield {"jurisdiction": row["jurisdiction"], "id": row["id"], "tags": given, "user": f"reader {reader}"}


def save_and_open_next(client: httpx.Client, provision: int, unread: bool = False) -> None:
    """One after the other, though the page sends both at once."""
    client.put(f"/api/v1/projects/1/judgments/{provision}/", json={"tags": [f"subject {unread:d}"]}).raise_for_status()
    target = f"/projects/1/tag/?after={provision}" if unread else f"/projects/1/tag/{provision + 1}/"
    client.get(target, headers={"HX-Target": "pane"}).raise_for_status()


def peak_of_web_processes(site: Site) -> float:
    """In MB, on Linux."""
    web = [child for child in psutil.Process(site.process.pid).children(recursive=True) if "web" in child.cmdline()]
    return max(int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{p.pid}/status").read_text())[0]) for p in web) / 1024


def at_scale() -> None:
    with empty_site() as site:
        rows = provisions()
        site.run("import", "code", written(site, rows))
        work = written(site, list(judgments(rows)))
        seconds, (counts,) = timed(lambda: site.run("import", "tags", work, "--project", "large"))
        report(provisions=len(rows), judgments=counts["added"], import_seconds=seconds)
        site.start()
        reader, analyst = logged_in(site, "reader 0", "annotator"), logged_in(site, "analyst", "analyst")
        positions = random.Random(1).sample(range(1, PROVISIONS), SAVES)
        for unread in (False, True):
            times = [timed(partial(save_and_open_next, reader, position, unread))[0] for position in positions]
            report(step=f"save, and open the next{' unread' * unread}", **milliseconds(times))
        for client, path in [(analyst, "agreement/"), (analyst, "adjudication/"), (analyst, ""), (reader, "tag/")]:
            times = [timed(lambda: client.get(f"/projects/1/{path}").raise_for_status())[0] for _ in range(3)]  # noqa: B023
            report(page=f"/projects/1/{path}", slowest_of_3_seconds=max(times), peak_mb=peak_of_web_processes(site))


def on_real_tags() -> None:
    for path in sorted((DATA / "agreement").glob("*.jsonl.gz")):
        by_annotator: dict[str, dict[Any, list[str]]] = defaultdict(dict)
        for row in read_jsonl(gzip.decompress(path.read_bytes())):
            by_annotator[row["annotator"]][row["item"]] = row["tags"]
        ratings = Ratings.of(by_annotator)
        kappas = sorted(row["fleiss_kappa"] for row in ratings.per_tag())
        sizes = {"annotators": len(by_annotator), "units": len(ratings.units), "tags": len(kappas)}
        alphas = {"alpha_masi": ratings.alpha(masi), "alpha_jaccard": ratings.alpha(jaccard)}
        report(data=path.name, **sizes, **alphas, lowest_fleiss=kappas[0], highest_fleiss=kappas[-1])


if __name__ == "__main__":
    on_real_tags()
    at_scale()

"""From the last judgment of a batch to a queue that has learnt from it: `python -m benchmarks.reranking`.

A reviewer who knows the gold screens one whole code from the definition alone, on a running site.
"""

import time
from typing import Any

import httpx

from benchmarks.common import DATA, code_files, empty_site, logged_in, milliseconds, report, timed
from tests.samples import read_jsonl
from tests.site import wait_for

BATCHES, BATCH_SIZE = 20, 10
POLL_SECONDS = 0.1
NAME = "collateral consequence"


def wait_for_ranking(browser: httpx.Client, project: int, queue: list[dict[str, Any]]) -> None:
    """As the tagging screen does, once it holds its panes."""
    url = f"/projects/{project}/screening/read/{queue[0]['provision']}/queue/"
    held = [row["provision"] for row in queue]
    while (answer := browser.get(url, params={"held": "-".join(map(str, held))}).json())["ranking"] == "under-way":
        held = [entry["provision"] for entry in answer["order"]]
        time.sleep(POLL_SECONDS)
    if answer["ranking"] != "current":
        raise SystemExit(f"The ranking's state is {answer['ranking']}.")


def main() -> None:
    gold = {(row["jurisdiction"], row["id"]) for row in read_jsonl((DATA / "gold/consequences.jsonl").read_text())}
    definition = (DATA / "gold/consequences-definition.txt").read_text()
    with empty_site() as site:
        site.run("import", "code", code_files("whole")[0])
        jurisdiction = site.run("show", "jurisdictions")[0]["jurisdiction"]
        browser = logged_in(site.start(), "reviewer", "admin")
        settings = {"name": NAME, "definition": definition, "jurisdictions": [jurisdiction]}
        project = browser.post("/api/v1/screenings/", json=settings).json()["project"]
        api = f"/api/v1/projects/{project}/screening"
        wait_for_ranking(browser, project, browser.post(f"{api}/queue/", json={}).json())
        # The site may still be indexing the code's meaning.
        wait_for(lambda: all(job["finished_at"] for job in browser.get("/api/v1/jobs/").json()["results"]), 600)
        saves, waits = [], []
        for _ in range(BATCHES):
            queue = browser.post(f"{api}/queue/", json={}).json()
            for row in queue[:BATCH_SIZE]:
                tags = [NAME] if (jurisdiction, row["id"]) in gold else []
                started = time.perf_counter()
                browser.put(f"{api}/judgments/{row['provision']}/", json={"tags": tags}).raise_for_status()
                saves.append(time.perf_counter() - started)
            waits.append(timed(lambda queue=queue: wait_for_ranking(browser, project, queue))[0])
        (reached,) = browser.get(f"{api}/progress/").json()["results"]
        searches = [row for row in read_jsonl(browser.get(f"{api}/export/").text) if row["record"] == "search"]
        report(provisions=reached["provisions"], found=reached["found"], uses_meaning=searches[-1]["uses_meaning"])
        report(step="save", **milliseconds(saves))
        report(step="rank again", **milliseconds(waits))


if __name__ == "__main__":
    main()

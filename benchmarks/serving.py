"""Predictions over HTTP with the national codes loaded, through a worker: one by one, and as a batch.

It fails if an explained prediction misses its floor. The law is searched by its words alone, unless LEXWEAVE_ENCODER
is set; give it a home that has been indexed with that encoder then, or the indexing will be measured too.
"""

import argparse
import gzip
import os
import shutil
from functools import partial
from pathlib import Path

import httpx

from benchmarks.common import DATA, SPLITS, empty_site, milliseconds, report, timed, written
from tests.samples import read_jsonl
from tests.site import Site, wait_for

DATASETS = ("cn-criminal", "cn-questions")
BATCH_REPEATS = 25
FLOOR_MS = 300


def case_files(dataset: str) -> dict[str, Path]:
    return {split: file for split in SPLITS for file in (DATA / "cases" / dataset).glob(f"{split}.*")}


def facts_to_ask(dataset: str) -> list[str]:
    file = case_files(dataset)["test"]
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [row["fact"] for row in read_jsonl(content)]


def prepare(site: Site) -> None:
    """Does only what the home lacks. Each model has the name of its data set."""
    if not site.run("show", "jurisdictions"):
        site.run("import", "code", DATA / "codes" / "cn-national.jsonl.gz")
    # A query on the command line builds the index, which a worker would otherwise do during the measurement.
    jurisdiction = site.run("show", "jurisdictions")[0]["jurisdiction"]
    site.run("find", written(site, [{"id": 1, "jurisdiction": jurisdiction, "query": "盗窃"}]))
    trained = {version["name"] for version in site.run("model", "list")}
    for dataset in DATASETS:
        if dataset not in trained:
            for split, file in case_files(dataset).items():
                site.run("import", "cases", file, "--dataset", dataset, "--split", split)
            site.run("train", dataset, "--name", dataset)


def one_by_one(api: httpx.Client, model: str, facts: list[str], explain: bool = True) -> dict[str, float]:
    def ask(fact: str) -> None:
        api.post("predictions/", json={"model": model, "fact": fact, "explain": explain}).raise_for_status()

    first_seconds, _ = timed(partial(ask, facts[-1]))
    for fact in facts[-10:]:
        ask(fact)
    return {"first_seconds": first_seconds, **milliseconds([timed(partial(ask, fact))[0] for fact in facts])}


def start_batch(site: Site, api: httpx.Client, facts: list[str]) -> int:
    with written(site, [{"id": number, "fact": fact} for number, fact in enumerate(facts)]).open("rb") as file:
        return api.post("batches/", data={"model": DATASETS[0]}, files={"file": file}).raise_for_status().json()["pk"]


def batch(site: Site, api: httpx.Client, facts: list[str]) -> None:
    """From the upload to the end of the download."""
    pk = start_batch(site, api, facts)
    wait_for(lambda: api.get(f"batches/{pk}/").json()["result"], seconds=3600)
    assert api.get(f"batches/{pk}/export/").text.count("\n") == len(facts)


def beside_other_work(site: Site, api: httpx.Client) -> None:
    model, facts = DATASETS[0], facts_to_ask(DATASETS[0])
    report(model=model, site="idle, without explanations", **one_by_one(api, model, facts, explain=False))
    many = facts * BATCH_REPEATS
    seconds, _ = timed(lambda: batch(site, api, many))
    report(batch=len(many), cases_per_second=len(many) / seconds)
    pk = start_batch(site, api, many)
    figures = one_by_one(api, model, facts[:100])
    report(
        model=model, site="running a batch", **figures, batch_had_ended=bool(api.get(f"batches/{pk}/").json()["result"])
    )
    api.delete(f"batches/{pk}/").raise_for_status()
    job = api.post("models/", json={"dataset": model, "name": "jgm", "model": "jgm"}).json()["pk"]
    wait_for(lambda: api.get(f"jobs/{job}/").json()["curves"])
    figures = one_by_one(api, model, facts)
    report(model=model, site="training JGM", **figures, job_afterwards=api.get(f"jobs/{job}/").json()["status"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="a home to start from, which is copied; it may have the models too")
    parser.add_argument("--quick", action="store_true", help="only 150 explained predictions of each model")
    options = parser.parse_args()
    slowest = 0.0
    with empty_site() as site:
        site.environment.setdefault("LEXWEAVE_ENCODER", "")
        if options.home:
            shutil.copytree(options.home, site.home)
        prepare(site)
        with site.start().api(f"benchmark{os.getpid()}") as api:
            for dataset in DATASETS:
                figures = one_by_one(api, dataset, facts_to_ask(dataset)[: 150 if options.quick else None])
                report(model=dataset, site="idle", **figures)
                slowest = max(slowest, figures["p95_ms"])
            if not options.quick:
                beside_other_work(site, api)
    if slowest > FLOOR_MS:
        raise SystemExit(f"A p95 of {slowest} ms is over the floor of {FLOOR_MS} ms.")


if __name__ == "__main__":
    main()

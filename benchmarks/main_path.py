"""The main path on real law, through `lexweave up` and its workers, beside the independent scorer."""

import statistics
import time

import httpx

from benchmarks.common import DATA, SPLITS, case_file, code_files, empty_site, report, run_job, scored
from tests.samples import read_jsonl
from tests.site import Site

SEEDS = range(5)


def browse_and_tag(api: httpx.Client) -> None:
    report(step="import", **run_job(api, "imports/codes/", code_files("family")))
    names = [row["jurisdiction"] for row in api.get("jurisdictions/").json()["results"]]
    project = api.post("projects/", json={"name": "walk", "jurisdictions": names}).json()["pk"]
    for name in names:
        node = api.get("provisions/", params={"jurisdiction": name}).json()["results"][0]
        while node["has_children"]:
            node = api.get(f"provisions/{node['pk']}/children/").json()["results"][0]
        api.put(f"projects/{project}/judgments/{node['pk']}/", json={"tags": ["first"]}).raise_for_status()
    report(step="tag", jurisdictions=len(read_jsonl(api.get(f"projects/{project}/export/").text)))


def align(api: httpx.Client) -> None:
    gold = DATA / "gold" / "divorce.jsonl"
    run_job(api, "imports/tags/", [gold], project="divorce", user="model-labelled")
    for method in ("wv-body", "wv-titles", "auto"):
        reported, independent = [], []
        for seed in SEEDS:
            order = {"project": "divorce", "tagged_only": True, "method": method, "k": 31, "seed": seed}
            run = f"alignments/{run_job(api, 'alignments/', **order)['alignment']}"
            scores = api.get(f"{run}/scores/", params={"project": "divorce"}).json()
            reported.append(scores["cross_jurisdiction"]["f1"])
            independent.append(scored("alignment", gold, read_jsonl(api.get(f"{run}/export/").text))["f1"])
        report(
            method=method,
            f1=statistics.mean(reported),
            spread=statistics.stdev(reported),
            one_cluster=scores["one_cluster_baseline"]["f1"],
            equal_to_scorer=[round(f1, 4) for f1 in reported] == independent,
        )


def train(site: Site, api: httpx.Client) -> None:
    for split in SPLITS:
        run_job(api, "imports/cases/", [case_file("cn-criminal", split)], dataset="cn-criminal", split=split)
    test = case_file("cn-criminal", "test")
    for model in ("se", "jgm"):
        started = time.monotonic()
        version = run_job(api, "models/", dataset="cn-criminal", name=model, model=model)["test"]
        seconds = round(time.monotonic() - started)
        independent = scored("prediction", test, site.run("predict", model, test))
        equal = {measure: round(version[measure], 4) for measure in independent} == independent
        report(model=model, seconds=seconds, **independent, equal_to_scorer=equal)


if __name__ == "__main__":
    with empty_site() as site, site.start().api("benchmark") as api:
        browse_and_tag(api)
        align(api)
        train(site, api)

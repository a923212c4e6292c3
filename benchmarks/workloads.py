"""What happens beside the annotators. Each function prepares a piece of work, and returns the call that does it."""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.common import DATA, case_rows, code_files, code_rows, next_edition, run_job, sections_of, written
from tests.samples import jsonl
from tests.site import Site, finished_job

Work = Callable[[], Any]

ROWS = 10_000
SURVEYED_JURISDICTIONS, TAGGERS = 50, 10


def code(site: Site, api: httpx.Client) -> Work:
    return partial(run_job, api, "imports/codes/", code_files("whole")[:1])


def codes(site: Site, api: httpx.Client) -> Work:
    return partial(run_job, api, "imports/codes/", code_files("whole")[1:])


def edition(site: Site, api: httpx.Client) -> Work:
    jurisdiction = _load_whole_code(site)
    rows = next_edition([row for row in code_rows("whole") if row["jurisdiction"] == jurisdiction])
    return partial(run_job, api, "imports/codes/", [written(site, rows)], edition="2099")


def answers(site: Site, api: httpx.Client) -> Work:
    """The same opening of a family code stands for each jurisdiction, and the same few questions are asked again."""
    opening = code_rows("family")[:40]
    sections = [row["id"] for row in opening if row.get("text")]
    jurisdictions = [f"state {number}" for number in range(SURVEYED_JURISDICTIONS)]
    site.run(
        "import", "code", written(site, [{**row, "jurisdiction": key} for key in jurisdictions for row in opening])
    )
    survey = api.post("surveys/", json={"name": "answers", "jurisdictions": jurisdictions}).raise_for_status().json()
    asked = itertools.cycle(json.loads((DATA / "gold" / "family-questions.json").read_text()))
    questions = [{**next(asked), "id": f"q{number}"} for number in range(ROWS // SURVEYED_JURISDICTIONS)]
    _upload(api, f"surveys/{survey['pk']}/questions/import/", questions)
    draw = random.Random(0)
    rows = [
        {
            "question": question["id"],
            "jurisdiction": jurisdiction,
            "answer": [draw.choice(question["options"])],
            "evidence": draw.sample(sections, 2),
        }
        for question in questions
        for jurisdiction in jurisdictions
    ]
    return partial(_upload, api, f"surveys/{survey['pk']}/cells/import/", rows)


def tags(site: Site, api: httpx.Client) -> Work:
    sections = sections_of(site, _load_whole_code(site))[: ROWS // TAGGERS]
    draw = random.Random(0)
    names = [f"subject {number}" for number in range(100)]
    rows = [
        {"jurisdiction": section["jurisdiction"], "id": section["id"], "user": user, "tags": draw.sample(names, 2)}
        for user in (f"tagger {number}" for number in range(TAGGERS))
        for section in sections
    ]
    return partial(_upload, api, "imports/tags/", rows, project="imported")


def cases(site: Site, api: httpx.Client) -> Work:
    decided = itertools.islice(itertools.cycle(case_rows("cn-criminal", "train")), ROWS)
    rows = [{**row, "id": str(number), "fact": f"{row['fact']} {number}"} for number, row in enumerate(decided)]
    return partial(_upload, api, "imports/cases/", rows, dataset="imported")


def _load_whole_code(site: Site) -> str:
    file: Path = code_files("whole")[0]
    jurisdiction = file.name.partition(".")[0]
    if jurisdiction not in [row["jurisdiction"] for row in site.run("show", "jurisdictions")]:
        site.run("import", "code", file)
    return jurisdiction


def _upload(api: httpx.Client, path: str, rows: Sequence[dict[str, Any]], **fields: Any) -> Any:
    """Some imports answer when they are done, and others with a job."""
    response = api.post(path, data=fields, files={"file": ("rows.jsonl", jsonl(rows))}, timeout=3600)
    if response.raise_for_status().status_code != httpx.codes.ACCEPTED:
        return response.json()
    job = finished_job(api, response.json()["pk"], seconds=3600)
    return job["result"] or job["error"]


WORKLOADS = {workload.__name__: workload for workload in (code, edition, codes, answers, tags, cases)}

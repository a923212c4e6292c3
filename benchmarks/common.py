"""The development data, its independent scorer, and a site to measure."""

import gzip
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from lexweave.ml.predictors.base import Example
from tests.samples import ROOT, jsonl, read_jsonl
from tests.site import Site, finished_job

SHARED = Path(os.environ.get("LEXWEAVE_SHARED", ROOT.parent / "shared")).resolve()
DATA = SHARED / "data"
SPLITS = ("train", "valid", "test")


def report(**figures: Any) -> None:
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}
    print(json.dumps(rounded, ensure_ascii=False), flush=True)


def scored(task: str, gold: Path, rows: Sequence[dict[str, Any]], *options: str) -> dict[str, float]:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as output:
        output.write(jsonl(rows))
        output.flush()
        command = [sys.executable, SHARED / "score.py", task, gold, output.name, *options]
        return json.loads(subprocess.check_output(command))


def code_files(folder: str) -> list[Path]:
    return sorted((DATA / "codes" / folder).iterdir())


def code_rows(folder: str) -> list[dict[str, Any]]:
    return [row for file in code_files(folder) for row in read_jsonl(gzip.decompress(file.read_bytes()))]


def next_edition(rows: Sequence[dict[str, Any]], seed: int = 0) -> list[dict[str, Any]]:
    """Of the provisions with a text, 3% get another, and 1% are followed by a new one."""
    draw, amended = random.Random(seed), []
    for row in rows:
        luck = draw.random() if row.get("text") else 1
        amended.append({**row, "text": f"{row['text']} It is amended."} if luck < 0.03 else row)
        if luck < 0.01:
            named = {"id": f"{row['id']}a{seed}", "number": f"{row['number']}a{seed}"}
            amended.append({**row, **named, "text": f"Law {len(amended)}."})
    return amended


def case_file(dataset: str, split: str) -> Path:
    plain = DATA / "cases" / dataset / f"{split}.jsonl"
    return plain if plain.exists() else plain.with_suffix(".jsonl.gz")


def case_rows(dataset: str, split: str) -> list[dict[str, Any]]:
    file = case_file(dataset, split)
    return read_jsonl(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes())


def examples(dataset: str, split: str) -> list[Example]:
    return [Example(row["fact"], row["statutes"], row.get("charges", [])) for row in case_rows(dataset, split)]


def import_cases(site: Site, dataset: str, *options: str) -> None:
    for split in SPLITS:
        if (file := case_file(dataset, split)).exists():
            site.run("import", "cases", file, "--dataset", dataset, "--split", split, *options)


def written(site: Site, rows: Sequence[dict[str, Any]]) -> Path:
    path = site.home.with_suffix(".jsonl")
    path.write_bytes(jsonl(rows))
    return path


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def milliseconds(seconds: Sequence[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=20)
    return {"n": len(seconds), "median_ms": round(1000 * cuts[9], 1), "p95_ms": round(1000 * cuts[18], 1)}


@contextmanager
def empty_site(copy_of: Path | None = None) -> Iterator[Site]:
    """A copy of a home spares a benchmark the encoding that was done there."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        if copy_of:
            shutil.copytree(copy_of, site.home, dirs_exist_ok=True)
        yield site


def logged_in(site: Site, name: str, role: str) -> httpx.Client:
    (user,) = site.run("user", "add", name, "--role", role)
    client = httpx.Client(base_url=site.url, timeout=120, trust_env=False, follow_redirects=True)
    client.get("/login/")
    token = client.cookies["lexweave_csrf"]
    client.post("/login/", data={"username": name, "password": user["password"], "csrfmiddlewaretoken": token})
    client.headers["X-CSRFToken"] = client.cookies["lexweave_csrf"]
    return client


def run_job(api: httpx.Client, path: str, files: Sequence[Path] = (), **fields: Any) -> Any:
    """Launch a job through the API, wait for its worker, and return its result."""
    job = finished_job(api, launched(api, path, files, **fields), seconds=7200)
    if job["status"] != "done":
        raise SystemExit(job["error"])
    return job["result"]


def launched(api: httpx.Client, path: str, files: Sequence[Path] = (), **fields: Any) -> int:
    with ExitStack() as opened:
        uploads = [("file", opened.enter_context(file.open("rb"))) for file in files]
        response = api.post(path, data=fields, files=uploads) if files else api.post(path, json=fields)
    return response.raise_for_status().json()["pk"]


def sections_of(site: Site, jurisdiction: str) -> list[dict[str, Any]]:
    """With the primary keys that the API takes."""
    script = (
        "import json; from lexweave.statutes.models import Provision\n"
        f"for own in Provision.objects.filter(jurisdiction__key={jurisdiction!r}).exclude(text=''):\n"
        f"    print(json.dumps(dict(pk=own.pk, id=own.key, jurisdiction={jurisdiction!r})))"
    )
    return site.run("shell", "--verbosity", 0, "--command", script)

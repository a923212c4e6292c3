"""Fifty annotators beside other work: `python -m benchmarks.load [embedded | services] [SCENARIO…]`.

| scenario | what is measured |
|---|---|
| `rest` | an idle site, and warm predictions |
| `busy` | a training, alone and then beside two busy loops, while five annotators save |
| `training` | saves while JGM trains |
| `code`, `edition`, `codes`, `answers`, `tags`, `cases` | saves during that import, while JGM trains |
| `saves` | all of the last two rows |
"""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

import httpx
import psutil

from benchmarks.annotators import Annotators
from benchmarks.common import case_rows, code_files, empty_site, import_cases, launched, report, sections_of, timed
from benchmarks.serving import one_by_one
from benchmarks.workloads import WORKLOADS, Work
from tests.services import services
from tests.site import Site, wait_for

ANNOTATORS, FEW_ANNOTATORS = 50, 5
IDLE_SECONDS = TRAINING_SECONDS = 20
# So that even a quick import has enough saves around it for a percentile.
SECONDS_BEFORE_IMPORT = 2
BUSY_LOOPS, BUSY_LIMIT_SECONDS = 2, 120
STACKS = {"embedded": nullcontext, "services": services}
SAVES = ["training", *WORKLOADS]
SCENARIOS = ["rest", "busy", *SAVES]


def idle_share(site: Site) -> float:
    """Of one core, for the supervisor and all its children."""
    supervisor = psutil.Process(site.process.pid)
    family = [supervisor, *supervisor.children(recursive=True)]
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    time.sleep(IDLE_SECONDS)
    return (sum(sum(process.cpu_times()[:2]) for process in family) - before) / IDLE_SECONDS


def rest(stack: str, site: Site, api: httpx.Client) -> None:
    site.run("train", "cn-criminal", "--name", "auto")
    report(stack=stack, idle_percent_of_a_core=100 * idle_share(site))
    report(stack=stack, predictions=one_by_one(api, [row["fact"] for row in case_rows("cn-criminal", "test")]))


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    """In the same session as the site, since Linux shares the processor among sessions before it looks at niceness."""
    with ExitStack() as running:
        for _ in range(count):
            loop = running.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            running.callback(loop.kill)
        yield


def train_briefly(api: httpx.Client) -> dict[str, Any]:
    pk = launched(api, "models/", dataset="cn-criminal", name="brief", model="jgm", settings={"epochs": 1})
    started = time.monotonic()
    while not (job := api.get(f"jobs/{pk}/").json())["finished_at"]:
        if time.monotonic() - started > BUSY_LIMIT_SECONDS:
            api.post(f"jobs/{pk}/cancel/")
            break
        time.sleep(0.5)
    return {
        "seconds": round(time.monotonic() - started),
        "status": job["status"],
        "progress": round(job["progress"], 2),
    }


def busy(stack: str, site: Site, api: httpx.Client, sections: Sequence[dict[str, Any]]) -> None:
    # The first training also loads the libraries.
    train_briefly(api)
    for loops in (0, BUSY_LOOPS):
        with Annotators(api, f"busy {loops}", FEW_ANNOTATORS, sections) as team, busy_loops(loops):
            training = train_briefly(api)
        report(stack=stack, busy_loops=loops, training=training, saves=team.figures())


def saves(stack: str, site: Site, api: httpx.Client, sections: Sequence[dict[str, Any]], names: Sequence[str]) -> None:
    """From each upload until it is stored and indexed."""
    training = launched(api, "models/", dataset="cn-criminal", name="jgm", model="jgm", settings={"patience": 0})
    wait_for(lambda: api.get(f"jobs/{training}/").json()["curves"], seconds=600)
    for name in names:
        work: Work = WORKLOADS[name](site, api) if name in WORKLOADS else lambda: time.sleep(TRAINING_SECONDS)
        with Annotators(api, name, ANNOTATORS, sections) as team:
            time.sleep(SECONDS_BEFORE_IMPORT)
            seconds, result = timed(work)
        status = api.get(f"jobs/{training}/").json()["status"]
        report(stack=stack, beside=name, saves=team.figures(), seconds=round(seconds), result=result, training=status)


def measure(stack: str, names: Sequence[str]) -> None:
    with STACKS[stack](), empty_site() as site, site.start().api("benchmark") as api:
        import_cases(site, "cn-criminal")
        if "rest" in names:
            rest(stack, site, api)
        site.run("import", "code", code_files("family")[-1])
        sections = sections_of(site, site.run("show", "jurisdictions")[0]["jurisdiction"])
        if "busy" in names:
            busy(stack, site, api, sections)
        if chosen := [name for name in SAVES if name in names or "saves" in names]:
            saves(stack, site, api, sections, chosen)


if __name__ == "__main__":
    if set(sys.argv[1:]) - {*STACKS, *SCENARIOS, "saves"}:
        raise SystemExit(__doc__)
    for stack in [word for word in sys.argv[1:] if word in STACKS] or STACKS:
        measure(stack, [word for word in sys.argv[1:] if word not in STACKS] or SCENARIOS)

"""Things go wrong while annotators save: `python -m benchmarks.failures [SCENARIO…]`. It fails if a promise does.

The web server and the workers are separate processes on PostgreSQL and Redis, with no supervisor to help them.
`kill_serve_worker` runs on both stacks, with the supervisor and without.
"""

import gzip
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks.annotators import Annotators
from benchmarks.common import code_files, empty_site, launched, report, sections_of, timed
from benchmarks.waiting import kill_serve_worker
from tests.samples import SAMPLE
from tests.services import free_port, services
from tests.site import Site, finished_job, wait_for

OUTAGE_SECONDS, WORKER_GB = 10, 3
LONG = {"epochs": 60, "patience": 0}


class Team:
    def __init__(self, site: Site, stack: Any, cleanup: ExitStack) -> None:
        self.site, self.stack, self.cleanup, self.port = site, stack, cleanup, free_port()
        self.log = cleanup.enter_context(site.log.open("w"))
        site.url = f"http://127.0.0.1:{self.port}"
        site.run("import", "code", code_files("family")[-1])
        site.run("import", "cases", SAMPLE / "cases.jsonl", "--dataset", "d")
        site.run("train", "d", "--model", "se", "--name", "m")
        self.api = site.api("benchmark")
        self.start_web()
        for queues in ("serve", "work", "train", "train"):
            self.start_worker(queues)

    def spawn(self, *arguments: object) -> subprocess.Popen:
        process = self.site.popen(*arguments, stdout=self.log, stderr=self.log, start_new_session=True)
        self.cleanup.callback(kill, process.pid)
        return process

    def start_web(self) -> None:
        self.web = self.spawn("web", "--port", self.port)
        wait_for(self.is_up)

    def is_up(self) -> bool:
        with suppress(httpx.TransportError):
            return self.api.get("me/").is_success
        return False

    def start_worker(self, queues: str) -> None:
        name = f"worker.{self.spawn('worker', '--queues', queues, '--memory', WORKER_GB).pid}@"
        wait_for(lambda: name in self.api.get("workers/").text)

    def job(self, pk: int) -> dict[str, Any]:
        return self.api.get(f"jobs/{pk}/").json()

    def train(self, model: str = "jgm", **settings: Any) -> int:
        return launched(self.api, "models/", dataset="d", name="m", model=model, settings=settings, promote=True)

    def mid_training(self) -> int:
        pk = self.train(**LONG)
        wait_for(lambda: len(self.job(pk)["curves"].get("loss", [])) >= 3)
        return pk

    def done(self, pk: int) -> dict[str, Any]:
        job = finished_job(self.api, pk, 600)
        assert job["status"] == "done", job
        return job

    def epochs_repeated(self, pk: int) -> int:
        epochs = Counter(re.findall(r"^Epoch (\d+):", "\n".join(self.done(pk)["log"]), re.MULTILINE))
        assert len(epochs) == LONG["epochs"]
        # Only the one between the last checkpoint and the failure may be.
        assert epochs.total() - len(epochs) <= 1, epochs
        return epochs.total() - len(epochs)

    def versions(self) -> int:
        return len(self.site.run("model", "list"))

    def predicts(self) -> bool:
        return bool(self.api.post("predictions/", json={"model": "m", "fact": "A divorce."}).json()["statutes"])


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def kill_worker(team: Team) -> dict[str, Any]:
    pk = team.mid_training()
    victim = team.job(pk)["worker"]
    kill(int(re.findall(r"\d+", victim)[0]))
    noticed, _ = timed(lambda: wait_for(lambda: team.job(pk)["worker"] != victim))
    assert noticed < 60
    assert any(line.startswith("Resuming") for line in team.done(pk)["log"])
    team.start_worker("train")
    return {"new_versions": 1, "noticed_after_seconds": noticed, "epochs_repeated": team.epochs_repeated(pk)}


def restart_redis(team: Team) -> dict[str, Any]:
    pk = team.mid_training()
    team.stack.broker.stop()
    launching, meanwhile = timed(lambda: team.train("se"))
    time.sleep(OUTAGE_SECONDS)
    team.stack.broker.start()
    recovering, _ = timed(lambda: team.done(meanwhile))
    figures = {"launch_seconds": launching, "done_after_seconds": recovering}
    return {"new_versions": 2, **figures, "epochs_repeated": team.epochs_repeated(pk)}


def restart_postgres(team: Team) -> dict[str, Any]:
    pk = team.mid_training()
    reached = len(team.job(pk)["curves"]["loss"])
    team.stack.database.stop()
    time.sleep(OUTAGE_SECONDS)
    team.stack.database.start()
    recovering, _ = timed(lambda: wait_for(lambda: len(team.job(pk)["curves"]["loss"]) > reached + 2))
    return {"new_versions": 1, "going_on_after_seconds": recovering, "epochs_repeated": team.epochs_repeated(pk)}


def deliver_twice(team: Team) -> dict[str, Any]:
    pk = team.mid_training()
    again = f"from lexweave.jobs import dispatch, models; dispatch.send(models.Job.objects.get(pk={pk}))"
    team.site.run("shell", "--verbosity", 0, "--command", again)
    repeated = team.epochs_repeated(pk)
    team.site.run("shell", "--verbosity", 0, "--command", again)
    time.sleep(3)
    assert repeated == 0
    return {"new_versions": 1, "epochs_repeated": repeated}


def fill_store(team: Team) -> dict[str, Any]:
    store = team.site.home / "files"
    with small_volume(store / "models"):
        job = finished_job(team.api, team.train("auto"))
        assert job["status"] == "failed"
        assert not list((store / "models").iterdir())
    team.done(team.train("auto"))
    return {"new_versions": 1, "error": job["error"]}


@contextmanager
def small_volume(folder: Path) -> Iterator[None]:
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    subprocess.run([*as_root, "mount", "-t", "tmpfs", "-o", "size=8k", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run([*as_root, "umount", folder], check=True)


def exhaust_memory(team: Team) -> dict[str, Any]:
    job = finished_job(team.api, team.train(width=2048, epochs=1, batch_size=64), 300)
    assert "ran out of memory" in job["error"], job
    time.sleep(6)
    os.kill(int(re.findall(r"\d+", job["worker"])[0]), 0)
    workers = {team.done(pk)["worker"] for pk in [team.train(epochs=10, patience=0) for _ in range(2)]}
    assert job["worker"] in workers
    return {"new_versions": 2, "error": job["error"]}


def kill_web(team: Team) -> dict[str, Any]:
    """First while the upload arrives, and then while its job runs."""
    file, before = code_files("whole")[0], team.site.run("show", "jurisdictions")
    request = team.api.build_request("POST", "imports/codes/", files={"file": (file.name, file.read_bytes())})
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", team.port)) as upload:
        upload.sendall(f"POST {request.url.path} HTTP/1.1\r\n{head}\r\n".encode() + request.read()[:-1000])
        time.sleep(1)
        kill(team.web.pid)
    team.start_web()
    assert team.site.run("show", "jurisdictions") == before
    pk = launched(team.api, "imports/codes/", [file])
    wait_for(lambda: team.job(pk)["status"] == "running")
    kill(team.web.pid)
    team.start_web()
    added = team.done(pk)["result"]["added"]
    assert added == gzip.decompress(file.read_bytes()).count(b"\n")
    return {"new_versions": 0, "added": added}


def share_comparison(team: Team) -> dict[str, Any]:
    team.api.post("comparisons/", json={"dataset": "d", "models": ["se", "tpp", "dt"]}).raise_for_status()
    trials = [job["pk"] for job in team.api.get("jobs/").json()["results"] if job["kind"] == "trial"]
    by_worker = Counter(team.done(pk)["worker"] for pk in trials)
    assert len(by_worker) == 2
    return {"new_versions": 0, "runs_by_worker": sorted(by_worker.values())}


SCENARIOS = [
    kill_worker,
    restart_redis,
    restart_postgres,
    deliver_twice,
    fill_store,
    exhaust_memory,
    kill_web,
    share_comparison,
]


def while_annotators_save(scenarios: Sequence[Callable[[Team], dict[str, Any]]]) -> None:
    with services() as stack, empty_site() as site, ExitStack() as cleanup:
        site.environment["OMP_NUM_THREADS"] = "1"
        team = Team(site, stack, cleanup)
        sections = sections_of(site, site.run("show", "jurisdictions")[0]["jurisdiction"])
        for scenario in scenarios:
            before = team.versions()
            with Annotators(team.api, scenario.__name__, 5, sections) as annotators:
                figures = scenario(team)
            saves = annotators.figures()
            report(scenario=scenario.__name__, **figures, saves=saves)
            assert saves["lost"] == 0
            assert team.versions() == before + figures["new_versions"]
            assert team.predicts()


if __name__ == "__main__":
    names = sys.argv[1:]
    if kill_serve_worker.__name__ in names or not names:
        report(scenario=kill_serve_worker.__name__, stack="embedded", **kill_serve_worker())
        with services():
            report(scenario=kill_serve_worker.__name__, stack="PostgreSQL and Redis", **kill_serve_worker())
    if chosen := [scenario for scenario in SCENARIOS if scenario.__name__ in names or not names]:
        while_annotators_save(chosen)

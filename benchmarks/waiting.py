"""The scenarios of `benchmarks.failures` in which someone waits for an answer. Each has a small site of its own."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx
import psutil

from benchmarks.common import empty_site, timed, written
from tests.samples import SAMPLE
from tests.services import free_port
from tests.site import Site, wait_for

FACT = "The wife seeks a divorce."
# A worker's first question takes it longer than this, as it must import and load the model.
SECONDS_TO_CLAIM = 0.3
SLOW_SECONDS = 3
PROMISED_SECONDS = 15


@contextmanager
def site_with_a_model() -> Iterator[Site]:
    with empty_site() as site:
        site.environment["LEXWEAVE_ENCODER"] = ""
        site.run("import", "cases", SAMPLE / "cases.jsonl", "--dataset", "d")
        site.run("train", "d", "--model", "se", "--name", "m")
        yield site


def workers_of(api: httpx.Client, queue: str) -> list[psutil.Process]:
    with suppress(httpx.TransportError):
        names = [worker["name"] for worker in api.get("workers/").json()["results"] if queue in worker["queues"]]
        return [psutil.Process(int(re.findall(r"\d+", name)[0])) for name in names]
    return []


def predict(api: httpx.Client) -> httpx.Response:
    return api.post("predictions/", json={"model": "m", "fact": FACT})


@contextmanager
def stuck_question(api: httpx.Client, worker: psutil.Process) -> Iterator[Future]:
    """The worker is frozen while it has the question, which to all others looks like loading a large model."""
    with ThreadPoolExecutor(1) as threads:
        question = threads.submit(predict, api)
        time.sleep(SECONDS_TO_CLAIM)
        worker.suspend()
        yield question


def seconds_after_killing(worker: psutil.Process, question: Future, status: int) -> float:
    assert not question.done()
    worker.kill()
    seconds, response = timed(question.result)
    assert response.status_code == status, response.text
    assert seconds < PROMISED_SECONDS
    return seconds


def kill_supervised_serve_worker(site: Site) -> dict[str, Any]:
    """The replacement's start and its loading of the model are included. Then a batch passes a stuck `work` worker."""
    with site.start().api("supervised") as api:
        (worker,) = workers_of(api, "serve")
        with stuck_question(api, worker) as question:
            answered = seconds_after_killing(worker, question, 200)
        (busy,) = workers_of(api, "work")
        busy.suspend()
        try:
            batch_seconds, _ = timed(lambda: run_batch(site, api))
        finally:
            busy.resume()
    site.stop()
    return {"answered_after_seconds": answered, "batch_beside_stuck_work_seconds": batch_seconds}


def run_batch(site: Site, api: httpx.Client) -> None:
    with written(site, [{"id": 1, "fact": FACT}]).open("rb") as file:
        pk = api.post("batches/", data={"model": "m"}, files={"file": file}).raise_for_status().json()["pk"]
    wait_for(lambda: api.get(f"batches/{pk}/").json()["result"], PROMISED_SECONDS)


def kill_unsupervised_serve_workers(site: Site) -> dict[str, Any]:
    """First one of two, and then the last. Such a site may have no `batch` worker, and must still run a batch."""
    port = free_port()
    site.url = f"http://127.0.0.1:{port}"
    with ExitStack() as cleanup, site.log.open("w") as log, site.api("unsupervised") as api:

        def spawn(*arguments: object) -> psutil.Process:
            process = site.popen(*arguments, stdout=log, stderr=log)
            cleanup.callback(process.wait)
            cleanup.callback(process.terminate if arguments[0] == "web" else process.kill)
            return psutil.Process(process.pid)

        spawn("web", "--port", port)
        first = spawn("worker", "--queues", "serve")
        wait_for(lambda: first in workers_of(api, "serve"))
        time.sleep(1)
        with stuck_question(api, first) as question:
            second = spawn("worker", "--queues", "serve")
            wait_for(lambda: second in workers_of(api, "serve"))
            # The second is idle, and must leave the question to the first for as long as that lives.
            time.sleep(SLOW_SECONDS)
            answered = seconds_after_killing(first, question, 200)
        second.suspend()
        with stuck_question(api, second) as question:
            refused = seconds_after_killing(second, question, 503)
        worker = spawn("worker", "--queues", "work")
        wait_for(lambda: worker in workers_of(api, "work"))
        batch_seconds, _ = timed(lambda: run_batch(site, api))
    return {
        "answered_by_another_after_seconds": answered,
        "refused_after_seconds": refused,
        "batch_without_its_worker_seconds": batch_seconds,
    }


def kill_serve_worker() -> dict[str, Any]:
    with site_with_a_model() as site:
        return {**kill_supervised_serve_worker(site), **kill_unsupervised_serve_workers(site)}

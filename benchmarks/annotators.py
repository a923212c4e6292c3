"""Annotators who keep saving while something else happens, and a check that what was acknowledged is there."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self
from uuid import uuid4

import httpx

from benchmarks.common import milliseconds
from tests.samples import read_jsonl


class Annotators:
    """Each saves a new provision once a second. A save's time counts from when it was due, not from when it left."""

    def __init__(self, api: httpx.Client, name: str, count: int, provisions: Sequence[dict[str, Any]]) -> None:
        self.api, self.provisions = api, provisions
        project = {"name": name, "jurisdictions": [provisions[0]["jurisdiction"]]}
        self.project = f"projects/{api.post('projects/', json=project).raise_for_status().json()['pk']}/"
        people = [api.post("users/", json={"name": f"{name}-{n}", "role": "annotator"}).json() for n in range(count)]
        # Made before the clock starts, as each takes longer than several saves.
        self.threads = [
            threading.Thread(target=self._save, args=[person["user"], self._client(person["token"]), index / count])
            for index, person in enumerate(people)
        ]
        self.stop = threading.Event()
        self.seconds: list[float] = []
        self.errors: list[str] = []
        self.acknowledged: dict[tuple[str, str], list[str]] = {}

    def __enter__(self) -> Self:
        self.started = time.perf_counter() + 1
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop.set()
        for thread in self.threads:
            thread.join()

    def _client(self, token: str) -> httpx.Client:
        headers = {"Authorization": f"Token {token}"}
        return httpx.Client(base_url=self.api.base_url, headers=headers, timeout=120, trust_env=False)

    def _save(self, user: str, client: httpx.Client, offset: float) -> None:
        with client:
            for turn, provision in enumerate(itertools.cycle(self.provisions)):
                due = self.started + offset + turn
                if self.stop.wait(due - time.perf_counter()):
                    return
                tags = [f"tag {turn % 17}", f"tag {17 + turn % 5}"]
                url = f"{self.project}judgments/{provision['pk']}/"
                try:
                    client.put(url, json={"tags": tags}, headers={"Idempotency-Key": uuid4().hex}).raise_for_status()
                except httpx.HTTPStatusError as error:
                    self.errors.append(str(error.response.status_code))
                except httpx.TransportError as error:
                    self.errors.append(type(error).__name__)
                else:
                    self.acknowledged[user, provision["id"]] = tags
                    self.seconds.append(time.perf_counter() - due)

    def figures(self) -> dict[str, Any]:
        rows = read_jsonl(self.api.get(f"{self.project}export/").raise_for_status().text)
        stored = {(row["user"], row["id"]): row["tags"] for row in rows}
        lost = sum(stored.get(key) != tags for key, tags in self.acknowledged.items())
        slowest = round(1000 * max(self.seconds))
        return {**milliseconds(self.seconds), "slowest_ms": slowest, "errors": Counter(self.errors), "lost": lost}

"""Ranking provisions for a query. A `serve` worker does this; the web process only asks."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

import numpy as np

from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job
from lexweave.ml.monitor import Monitor
from lexweave.ml.retrieval.finding import Finding, find
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.retrieval.building import build
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import warm_index
from lexweave.retrieval.states import QUICK_WORK, IndexState, index_states, work_to_index
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import Selection

KIND = "find"
# Predictions and other people's queries wait while this worker builds.
MOST_SECONDS_BUILDING = 15


@dataclass(frozen=True)
class Reply:
    """What a worker hands to the web process."""

    finding: Finding
    # The stamp of the law that was searched, by jurisdiction. Those whose index is not ready are missing.
    searched: dict[int, tuple[int, int]]


class _OutOfTime(Exception):
    pass


class _Deadline(Monitor):
    def __init__(self, seconds: float) -> None:
        self.end = time.monotonic() + seconds

    def progress(self, fraction: float, message: str) -> None:
        if time.monotonic() > self.end:
            raise _OutOfTime


def run_job(job: Job, monitor: Monitor) -> Outcome:
    params = job.params
    subtrees = list(Provision.objects.filter(pk__in=params["subtrees"]).select_related("jurisdiction").defer("text"))
    ready = _ready_indexes([*params["whole"], *(subtree.jurisdiction_id for subtree in subtrees)])
    among = None
    if subtrees:
        whole = [index.keys for state, index in ready if state.jurisdiction.pk in params["whole"]]
        inside = Selection.of([], subtrees).provisions().values_list("pk", flat=True)
        among = np.concatenate([*whole, np.fromiter(inside, np.int64)])
    finding = Finding([], [], False, False)
    if ready:
        finding = find(params["query"], [index for _, index in ready], read_documents, params["limit"], among)
    return Outcome(asdict(Reply(finding, {state.jurisdiction.pk: state.stamp for state, _ in ready})))


def _ready_indexes(pks: Sequence[int]) -> list[tuple[IndexState, CodeIndex]]:
    """It builds those that take a moment, and leaves the others to their job."""
    states = index_states(pks)
    if unready := [state for state in states if not (state.current and warm_index(state.current))]:
        _build_the_quick_ones(index_states([state.jurisdiction.pk for state in unready]))
        states = index_states(pks)
    opened = [(state, warm_index(state.current)) for state in states if state.current]
    return [(state, index) for state, index in opened if index]


def _build_the_quick_ones(states: Sequence[IndexState]) -> None:
    deadline, work_left = _Deadline(MOST_SECONDS_BUILDING), QUICK_WORK
    with suppress(_OutOfTime):
        for work, state in work_to_index(states):
            if work <= work_left and not state.current:
                work_left -= work
                build(state, False, deadline)

"""Ranking provisions for a query. A `serve` worker does this; the web process only asks."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import partial

import numpy as np
from django.utils import timezone

from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job
from lexweave.ml.monitor import Monitor
from lexweave.ml.retrieval.finding import Finding, find
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.retrieval.building import build
from lexweave.retrieval.indexes import note_changed_encoder, warm_index
from lexweave.retrieval.outdated import OutdatedIndex, outdated_index, read_unchanged
from lexweave.retrieval.reranker import has_reranker
from lexweave.retrieval.states import IndexState, by_size, index_states
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import Selection

KIND = "find"
# Predictions and other people's queries wait while this worker builds. So many provisions take a few seconds.
MOST_BUILT = 5000
MOST_SECONDS_BUILDING = 15
NEW_INDEX = timedelta(hours=1)


@dataclass(frozen=True)
class Reply:
    """What a worker hands to the web process."""

    finding: Finding
    # The stamp of the law that was searched, by jurisdiction. Those without any index are missing.
    searched: dict[int, tuple[int, int]]
    # Those of them whose index is older than that stamp.
    outdated: list[int]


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
    states = with_small_ones_built([*params["whole"], *(subtree.jurisdiction_id for subtree in subtrees)])
    indexes: dict[int, CodeIndex] = {}
    outdated: dict[int, OutdatedIndex] = {}
    for state in states:
        pk = state.jurisdiction.pk
        if state.current and (index := warm_index(state.current)):
            indexes[pk] = index
        elif earlier := outdated_index(state):
            indexes[pk] = earlier.index
            outdated[pk] = earlier
    finding = Finding([], [], False, False)
    if indexes:
        read = partial(read_unchanged, list(outdated.values()))
        among = _keys_allowed(indexes, params["whole"], subtrees) if subtrees else None
        deeply = any(index.encoder for index in indexes.values()) and has_reranker()
        finding = find(params["query"], list(indexes.values()), read, params["limit"], among, deeply)
    if not finding.uses_meaning:
        _look_for_changed_encoders(states)
    searched = {state.jurisdiction.pk: state.stamp for state in states if state.jurisdiction.pk in indexes}
    return Outcome(asdict(Reply(finding, {**searched}, list(outdated))))


def with_small_ones_built(pks: Sequence[int]) -> list[IndexState]:
    """The others are left to their job."""
    states = index_states(pks)
    unready = [state.jurisdiction.pk for state in states if not (state.current and warm_index(state.current))]
    if not unready:
        return states
    deadline, room = _Deadline(MOST_SECONDS_BUILDING), MOST_BUILT
    with suppress(_OutOfTime):
        for size, state in by_size(index_states(unready)):
            if size <= room and not state.current:
                room -= size
                build(state, False, deadline)
    return index_states(pks)


def _look_for_changed_encoders(states: Sequence[IndexState]) -> None:
    """If two hosts have different weights, an index that is rebuilt never suits both. So a new one is left alone."""
    for stored in filter(None, (state.current for state in states)):
        if stored.built_at < timezone.now() - NEW_INDEX and (index := warm_index(stored)):
            note_changed_encoder(stored, index)


def _keys_allowed(indexes: Mapping[int, CodeIndex], whole: Collection[int], subtrees: list[Provision]) -> np.ndarray:
    inside = Selection.of([], subtrees).provisions().values_list("pk", flat=True)
    return np.concatenate([np.fromiter(inside, np.int64), *(indexes[pk].keys for pk in whole if pk in indexes)])

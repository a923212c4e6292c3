"""Keeping a pool's ranking up to date. Nobody waits for it: the last one is served until the next is stored."""

import hashlib
import json
from enum import StrEnum

from django.db.models import Count, Sum

from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, JobQuerySet, Queue, Status, Worker
from lexweave.jobs.monitor import JobMonitor
from lexweave.retrieval.models import StoredIndex
from lexweave.screening.models import Pool
from lexweave.screening.pools import locked_pool, pools_of

KIND = "rerank"


class RankingState(StrEnum):
    CURRENT = "current"
    UNDER_WAY = "under-way"
    NO_WORKER = "no-worker"
    FAILED = "failed"


def digest_of_inputs(pool: Pool) -> str:
    """It changes with anything that could change the ranking, so no writer has to announce its work."""
    project = pool.screening.project
    with_meaning = StoredIndex.objects.filter(jurisdiction=pool.jurisdiction, has_meaning=True)
    inputs = [
        project.judgments.aggregate(Count("pk"), Sum("revision")),
        list(project.tags.live().order_by("pk").values_list("name", "definition", "examples")),
        list(project.assignments.order_by("pk").values_list("pk", flat=True)),
        list(with_meaning.values_list("name", flat=True)),
        project.gold_annotator_id,
        pool.roots,
        pool.jurisdiction.revision,
    ]
    return hashlib.blake2s(json.dumps(inputs).encode(), digest_size=16).hexdigest()


def request_ranking(pool: Pool) -> RankingState:
    """However often it is called, a pool has at most one job waiting, and that learns from all that came before it."""
    digest = digest_of_inputs(pool)
    if digest == pool.made_from:
        return RankingState.CURRENT
    if Queue.SERVE not in Worker.objects.live_queues():
        return RankingState.NO_WORKER
    if state := _state_of_job(pool, digest):
        return state
    with locked_pool(pool):
        pool.refresh_from_db(fields=["job_id"])
        if state := _state_of_job(pool, digest):
            return state
        _latest_job(pool).filter(finished_at__isnull=False).delete()
        order = JobSpec(KIND, "Rank for a screening", {"pool": pool.pk, "digest": digest}, Queue.SERVE)
        pool.job_id = launch(order, None).pk
        pool.save(update_fields=["job_id"])
    return RankingState.UNDER_WAY


def failure_of(pool: Pool) -> str:
    """Why its latest ranking failed, if it did."""
    return _latest_job(pool).filter(status=Status.FAILED).values_list("error", flat=True).first() or ""


def _latest_job(pool: Pool) -> JobQuerySet:
    return Job.objects.filter(pk=pool.job_id or 0, kind=KIND)


def _state_of_job(pool: Pool, digest: str) -> RankingState | None:
    """None if another job is needed."""
    job = _latest_job(pool).first()
    if job is None:
        return None
    is_same = job.params["digest"] == digest
    if job.status == Status.QUEUED or (job.status == Status.RUNNING and is_same):
        return RankingState.UNDER_WAY
    # It would only fail again.
    return RankingState.FAILED if job.status == Status.FAILED and is_same else None


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    # It loads scikit-learn, which the web process does without.
    from lexweave.screening.rounds import rank_pool

    pool = Pool.objects.select_related("screening__project", "jurisdiction").filter(pk=job.params["pool"]).first()
    if pool is None:
        return Outcome(None)
    if (digest := digest_of_inputs(pool)) != pool.made_from:
        rank_pool(pool, digest)
    # One after the other, so that a screening of fifty codes holds up no search or prediction for long.
    if pool.round == 1 and (unranked := [other for other in pools_of(pool.screening) if not other.round]):
        request_ranking(unranked[0])
    return Outcome(None)

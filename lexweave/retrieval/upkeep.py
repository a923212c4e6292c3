"""The job that keeps indexes up with the law.

No import, correction, restore or upgrade has to remember it. An idle worker compares the indexes with the law, and
launches what is due. Words come first, because they take seconds; meaning follows on the queue for long work.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from lexweave.errors import NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, Queue, Status, Worker
from lexweave.ml.monitor import Monitor, Stage
from lexweave.retrieval.indexes import index_of, index_with_meaning
from lexweave.retrieval.reranker import fetch_reranker
from lexweave.retrieval.states import IndexState, by_size, index_states, kept_to_words
from lexweave.statutes.importing.running import KIND as IMPORT_KIND
from lexweave.statutes.models import Jurisdiction

KIND = "index-for-find"
# In provisions. The first query indexes the words of fewer in about a second.
WORTH_A_JOB = 1000
REST_AFTER_FAILURE = timedelta(minutes=15)
TRY_ENCODER_AGAIN_AFTER = timedelta(days=1)


def launch_what_is_due(idle_queues: Collection[str]) -> None:
    if Queue.WORK not in idle_queues and Queue.TRAIN not in idle_queues:
        return
    due = [state for state in index_states() if not state.current or _is_due_for_meaning(state)]
    if not due:
        return
    if Job.objects.filter(kind=IMPORT_KIND, status=Status.RUNNING).exists():
        # Until its search index is written, an import is still using the processor, and may still be adding law.
        due = [state for state in due if state.jurisdiction.indexed_revision == state.jurisdiction.revision]
    # A jurisdiction that a workbook of answers made has no law, and must not cause an encoder to be fetched.
    ranked = [(size, state) for size, state in by_size(due) if size or state.stored]
    unindexed = [(size, state) for size, state in ranked if not state.current]
    needs_job = sum(size for size, _ in unindexed) > WORTH_A_JOB
    if needs_job and Queue.WORK in idle_queues:
        _launch([state for _, state in unindexed], False, Queue.WORK)
    elif queue := _queue_for_meaning(idle_queues):
        exempt = kept_to_words()
        lacking = [state for _, state in ranked if _is_due_for_meaning(state) and (state.current or not needs_job)]
        _launch([state for state in lacking if state.jurisdiction.pk not in exempt], True, queue)


def _is_due_for_meaning(state: IndexState) -> bool:
    if state.current and state.has_encoder_failed:
        return state.current.built_at < timezone.now() - TRY_ENCODER_AGAIN_AFTER
    return state.lacks_meaning


def _queue_for_meaning(idle_queues: Collection[str]) -> Queue | None:
    """Imports would wait behind it on `work`, so it goes there only while training has taken the other queue."""
    if Queue.TRAIN in idle_queues:
        return Queue.TRAIN
    is_training = Job.objects.filter(queue__in=[Queue.TRAIN, Queue.GPU], status=Status.RUNNING).exists()
    return Queue.WORK if is_training or Queue.TRAIN not in Worker.objects.live_queues() else None


def _launch(states: Sequence[IndexState], with_meaning: bool, queue: Queue) -> None:
    if not states:
        return
    alike = Job.objects.filter(kind=KIND, params__with_meaning=with_meaning)
    if alike.unfinished().exists():
        return
    stopped = alike.filter(
        status__in=[Status.FAILED, Status.CANCELLED], finished_at__gt=timezone.now() - REST_AFTER_FAILURE
    )
    resting = {pk for job in stopped for pk in job.params["jurisdictions"]}
    jurisdictions = [state.jurisdiction for state in states if state.jurisdiction.pk not in resting]
    if jurisdictions:
        names = ", ".join(map(str, jurisdictions[:3]))
        if len(jurisdictions) > 3:
            names += f" and {len(jurisdictions) - 3} more"
        title = f"Index {'meaning' if with_meaning else 'words'} for Find: {names}"
        params = {"jurisdictions": [jurisdiction.pk for jurisdiction in jurisdictions], "with_meaning": with_meaning}
        launch(JobSpec(KIND, title, params, queue), None)


def run_job(job: Job, monitor: Monitor) -> Outcome:
    pks, indexed = job.params["jurisdictions"], 0
    bring_up_to_date = index_with_meaning if job.params["with_meaning"] else index_of
    needs_reranker = False
    for done, pk in enumerate(pks):
        # Someone's job is waiting. The rest is launched again when the worker is idle.
        if done and Job.objects.filter(queue=job.queue, status=Status.QUEUED).exists():
            break
        with suppress(Jurisdiction.DoesNotExist, NotFound):
            stage = Stage(monitor, done / len(pks), (done + 1) / len(pks))
            index = bring_up_to_date(Jurisdiction.objects.get(pk=pk), stage)
            needs_reranker |= bool(index.encoder) and not index.is_chinese
            indexed += 1
    if needs_reranker and job.params["with_meaning"]:
        fetch_reranker(monitor)
    return Outcome({"jurisdictions": indexed}, f"Jurisdictions indexed: {indexed} of {len(pks)}.", reverse("status"))

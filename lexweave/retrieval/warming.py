"""Loading Find's models in an idle `serve` worker. That takes many seconds, which the first query would else wait."""

from collections.abc import Collection

from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, Queue, Status
from lexweave.ml.monitor import Monitor
from lexweave.ml.retrieval.finding import find
from lexweave.ml.retrieval.index import FORMAT
from lexweave.retrieval import upkeep
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import warm_index
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.reranker import has_reranker
from lexweave.retrieval.states import site_encoder

KIND = "warm-for-find"
QUERY_CHARACTERS = 80

# The names of the indexes that this process has warmed itself on.
_tried: set[str] = set()


def launch_if_cold(idle_queues: Collection[str]) -> None:
    """It is a job, because two threads cannot safely import and load models at once."""
    if Queue.SERVE not in idle_queues or not site_encoder():
        return
    newest = StoredIndex.objects.filter(has_meaning=True, format=FORMAT).order_by("pk").last()
    if newest is None or newest.name in _tried:
        return
    # A job that indexes may still fetch a model. After a failure, the row holds this back until it is swept away.
    is_indexing = Job.objects.filter(kind=upkeep.KIND).unfinished().exists()
    if not is_indexing and not Job.objects.filter(kind=KIND).exclude(status=Status.DONE).exists():
        launch(JobSpec(KIND, "Load the models for Find", {"index": newest.name}, Queue.SERVE), None)


def run_job(job: Job, monitor: Monitor) -> Outcome:
    """Asking for the words of one of its provisions loads whatever a query in that language needs."""
    _tried.add(job.params["index"])
    stored = StoredIndex.objects.filter(name=job.params["index"]).first()
    if stored and (index := warm_index(stored)):
        for document in read_documents(index.keys[:1]).values():
            find(document.text[:QUERY_CHARACTERS], [index], read_documents, deeply=has_reranker())
    return Outcome(None)

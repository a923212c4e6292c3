"""Mending what crashes leave behind. Every worker does this, so none has to be the scheduler."""

from collections.abc import Callable, Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from lexweave.jobs.dispatch import send
from lexweave.jobs.lifelines import lifeline_of
from lexweave.jobs.models import FALLBACK_QUEUES, Job, JobQuerySet, Queue, Status, Worker
from lexweave.jobs.running import finish, release

# A job that keeps taking its worker down, by using up the memory for one, must not do so for ever.
MAX_WORKERS_LOST = 3
DELIVERY_TIME = timedelta(seconds=3)
FORGET_AFTER = timedelta(minutes=10)
# Higher apps add functions that launch what nobody has to ask for. Each is given the queues of an idle worker.
WHEN_IDLE: list[Callable[[Collection[str]], None]] = []


def sweep(idle_queues: Collection[str]) -> None:
    """`idle_queues` are those of the calling worker, if it has nothing to do."""
    now = timezone.now()
    recover(Job.objects.silent())
    notice_deaths()
    queued = Job.objects.filter(status=Status.QUEUED)
    for queue, fallback in FALLBACK_QUEUES.items():
        if queued.filter(queue=queue).exists() and queue not in Worker.objects.live_queues():
            queued.filter(queue=queue).update(queue=fallback)
    # A job that waits while its worker is idle has lost its message.
    for job in queued.filter(queue__in=idle_queues, created_at__lt=now - DELIVERY_TIME).order_by("pk").only("queue"):
        send(job)
    leftovers = Job.objects.filter(queue=Queue.SERVE, created_at__lt=now - FORGET_AFTER)
    if leftovers.exists():
        leftovers.delete()
    for worker in Worker.objects.filter(seen_at__lt=now - FORGET_AFTER):
        worker.delete()
        if worker.has_lifeline and not (lifeline := lifeline_of(worker.name)).is_held():
            lifeline.drop()
    for launch_what_is_due in WHEN_IDLE if idle_queues else []:
        launch_what_is_due(idle_queues)


def recover(orphans: JobQuerySet) -> None:
    """Requeue the running jobs of workers that died, or that lost the database."""
    if not orphans.exists():
        return
    advice = (
        f"It lost its worker, or found the database away or busy, {MAX_WORKERS_LOST} times. "
        "Check the worker's memory and log."
    )
    with transaction.atomic():
        orphans.update(workers_lost=F("workers_lost") + 1)
        finish(orphans.filter(workers_lost__gte=MAX_WORKERS_LOST), Status.FAILED, error=advice)
        release(orphans)


def notice_deaths() -> None:
    """Take the questions from `serve` workers whose lifelines have ended.

    Their other jobs wait for their silence. A restart of PostgreSQL also ends a lifeline, until the next beat, and
    that must not interrupt a training.
    """
    for worker in Worker.objects.alive().filter(has_lifeline=True):
        if lifeline_of(worker.name).is_held():
            continue
        # A worker that has beaten since it was read has its lifeline again.
        if Worker.objects.filter(pk=worker.pk, seen_at=worker.seen_at, died_at=None).update(died_at=timezone.now()):
            recover(Job.objects.filter(worker=worker.name, status=Status.RUNNING, queue=Queue.SERVE))


def retire(worker: str, *, crashed: bool = False) -> None:
    """Act at once on a worker that is known to be gone, without waiting for its silence."""
    jobs = Job.objects.filter(worker=worker, status=Status.RUNNING)
    if crashed:
        Worker.objects.filter(name=worker, died_at=None).update(died_at=timezone.now())
        recover(jobs)
    else:
        Worker.objects.filter(name=worker).delete()
        release(jobs)

from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

HEARTBEAT_INTERVAL = timedelta(seconds=5)
SILENCE_LIMIT = timedelta(seconds=40)
# For this long after a worker's death, questions wait for whatever restarts it.
REPLACEMENT_TIME = timedelta(seconds=10)


class Queue(models.TextChoices):
    SERVE = "serve"
    WORK = "work"
    TRAIN = "train"
    GPU = "gpu"
    ASK = "ask"
    BATCH = "batch"


# A site does without these queues. While no worker serves one, its jobs go to the other.
FALLBACK_QUEUES = {Queue.GPU: Queue.TRAIN, Queue.ASK: Queue.WORK, Queue.BATCH: Queue.WORK}


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class JobQuerySet(models.QuerySet["Job"]):
    def listed(self) -> Self:
        """Predictions hold confidential facts, and appear in no list and on no job page."""
        return self.exclude(queue=Queue.SERVE)

    def unfinished(self) -> Self:
        return self.filter(status__in=[Status.QUEUED, Status.RUNNING])

    def silent(self) -> Self:
        return self.filter(status=Status.RUNNING, heartbeat_at__lt=timezone.now() - SILENCE_LIMIT)


class Job(models.Model):
    """The truth about a piece of work. A Celery message only says which row to look at."""

    kind = models.CharField(max_length=50)
    title = models.TextField()
    params = models.JSONField(default=dict)
    # Empty for a job that the command line runs itself.
    queue = models.CharField(max_length=10, choices=Queue, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    cancel_requested = models.BooleanField(default=False)
    # Counts claims. A worker may write only while the number is still the one it claimed.
    attempt = models.PositiveIntegerField(default=0)
    workers_lost = models.PositiveIntegerField(default=0)
    worker = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    checkpoint = models.TextField(blank=True)
    result = models.JSONField(null=True)
    result_url = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def finished(self) -> bool:
        return self.status not in (Status.QUEUED, Status.RUNNING)

    @property
    def activity(self) -> str:
        return self.message or (
            gettext("Starting") if self.status == Status.RUNNING else gettext("Waiting for its turn")
        )

    @property
    def stranded(self) -> bool:
        """No live worker listens to the queue that this job needs."""
        return not self.finished and bool(self.queue) and self.queue not in Worker.objects.live_queues()

    @property
    def duration(self) -> timedelta | None:
        if self.started_at is None:
            return None
        return timedelta(seconds=round(((self.finished_at or timezone.now()) - self.started_at).total_seconds()))

    def curves(self) -> dict[str, list[tuple[int, float]]]:
        curves: dict[str, list[tuple[int, float]]] = {}
        for point in self.points.all():
            curves.setdefault(point.curve, []).append((point.step, point.value))
        return curves


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log")
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Point(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="points")
    curve = models.CharField(max_length=100)
    step = models.PositiveIntegerField()
    value = models.FloatField()

    class Meta:
        ordering = ["curve", "step"]
        constraints = [models.UniqueConstraint(fields=["job", "curve", "step"], name="one_point_per_step")]

    def __str__(self) -> str:
        return f"{self.curve} at {self.step}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gte=timezone.now() - SILENCE_LIMIT, died_at=None)

    def live_queues(self) -> set[str]:
        return {queue for worker in self.alive() for queue in worker.queues}

    def may_answer(self) -> bool:
        """Whether a `serve` worker is alive, or died so lately that its replacement may still be starting."""
        now = timezone.now()
        expected = models.Q(seen_at__gte=now - SILENCE_LIMIT, died_at=None) | models.Q(
            died_at__gte=now - REPLACEMENT_TIME
        )
        return any(Queue.SERVE in queues for queues in self.filter(expected).values_list("queues", flat=True))

    def unserved_queues(self) -> list[Queue]:
        live = self.live_queues()
        return [queue for queue in Queue if queue not in live and queue not in FALLBACK_QUEUES]


class Worker(models.Model):
    name = models.TextField(unique=True)
    queues = models.JSONField(default=list)
    gpus = models.JSONField(default=list)
    seen_at = models.DateTimeField()
    # Whether it holds the lock of `lifelines.py`. If not, only its silence tells of its death.
    has_lifeline = models.BooleanField(default=False, db_default=False)
    died_at = models.DateTimeField(null=True)

    objects = WorkerQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

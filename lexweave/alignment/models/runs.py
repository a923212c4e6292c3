from django.db import models
from django.urls import reverse
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.alignment.models.corrections import KeptSubject, Series
from lexweave.annotation.models import Project
from lexweave.jobs.models import Job
from lexweave.statutes.models import Provision


class MethodComparison(models.Model):
    """Every method on the same provisions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Every method against {self.project}"

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.pk])


class _WholeRuns(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet["Run"]:
        return super().get_queryset().filter(is_whole=True)


class Run(models.Model):
    """Written in batches when its job succeeds, and hidden until it is whole. Only corrections change it then."""

    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    method = models.CharField(max_length=50)
    settings = models.JSONField()
    seed = models.PositiveIntegerField()
    # Null where it was chosen from the data.
    requested_k = models.PositiveIntegerField(null=True)
    # The project whose tags the run's page scores it against, until the reader picks another.
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    contest = models.ForeignKey(MethodComparison, models.SET_NULL, null=True, related_name="runs")
    # The project whose tags are its clusters, and how well they were found with each jurisdiction left out.
    guide = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    expected = models.JSONField(default=list)
    topics = models.JSONField(default=list)
    encoder = models.TextField(blank=True, default="")
    units = models.ManyToManyField(Provision, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # It has not read what was imported after this.
    law_as_of = models.DateTimeField(default=timezone.now)
    # Null until it is corrected or run again.
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="runs")
    # False while it is being written or deleted.
    is_whole = models.BooleanField(default=True)

    objects = _WholeRuns()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("alignment", args=[self.pk])

    def successor(self) -> "Run | None":
        """The latest run of its series, if that is another."""
        return Run.objects.filter(series=self.series_id, pk__gt=self.pk).first() if self.series_id else None


class Cluster(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="clusters", db_index=False)
    number = models.PositiveIntegerField()
    # Unique within its run.
    name = models.TextField()
    words = models.JSONField()
    # Null unless someone has corrected it.
    kept = models.ForeignKey(KeptSubject, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_cluster_per_number")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("cluster", args=[self.run_id, self.number])

    @property
    def subject(self) -> str:
        return self.name.removeprefix(f"{self.number}: ")


class Membership(models.Model):
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members")
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    score = models.FloatField()
    # The first and last words of the paragraph that treats the subject. Empty if that is the whole provision.
    passage_opening = models.TextField(blank=True, default="")
    passage_ending = models.TextField(blank=True, default="")
    # Null if the method put it there.
    placed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.provision} in {self.cluster}"

from django.db import models
from django.urls import reverse
from django.utils import timezone

from lexweave.annotation.models import Project
from lexweave.jobs.models import Job
from lexweave.statutes.models import Jurisdiction, Provision


class Contest(models.Model):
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
    """Written in batches when its job succeeds, hidden until it is whole, and then never changed."""

    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    method = models.CharField(max_length=50)
    settings = models.JSONField()
    seed = models.PositiveIntegerField()
    # Null where it was chosen from the data.
    requested_k = models.PositiveIntegerField(null=True)
    # The project whose tags the run's page scores it against, until the reader picks another.
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    contest = models.ForeignKey(Contest, models.SET_NULL, null=True, related_name="runs")
    # The project whose tags are its clusters, and how well they were found with each jurisdiction left out.
    guide = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    expected = models.JSONField(default=list)
    topics = models.JSONField(default=list)
    encoder = models.TextField(blank=True, default="")
    units = models.ManyToManyField(Provision, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # It has not read what was imported after this.
    law_as_of = models.DateTimeField(default=timezone.now)
    # False while it is being written or deleted.
    is_whole = models.BooleanField(default=True)

    objects = _WholeRuns()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("alignment", args=[self.pk])


class Cluster(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="clusters", db_index=False)
    number = models.PositiveIntegerField()
    # Unique within its run.
    name = models.TextField()
    words = models.JSONField()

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

    def __str__(self) -> str:
        return f"{self.provision} in {self.cluster}"


class CounterpartSearch(models.Model):
    """The latest search for the counterparts of one jurisdiction's provisions in another."""

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # Only this job may write the pair's counterparts.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # It has not read what was imported after this.
    law_as_of = models.DateTimeField()
    # False while its counterparts are being written.
    is_whole = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "other"], name="one_search_per_pair")]

    def __str__(self) -> str:
        return f"{self.jurisdiction} in {self.other}"


class Counterparts(models.Model):
    """What the latest search found for a provision in one other jurisdiction."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="counterparts", db_index=False)
    other = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    method = models.CharField(max_length=50)
    # Pairs of a provision's primary key and its score, best first.
    matches = models.JSONField()
    found = models.BooleanField()
    searched_on = models.DateField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provision", "other"], name="one_search_per_jurisdiction")]

    def __str__(self) -> str:
        return f"{self.provision} in {self.other}"


class Embedding(models.Model):
    """A text's vector, by a hash of the encoder's fingerprint and the text. Deleting one loses only time."""

    key = models.CharField(max_length=32, primary_key=True)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return self.key

from django.db import models
from django.urls import reverse

from lexweave.screening.models import Screening
from lexweave.statutes.models import SavedSearch
from lexweave.surveys.models import Survey


class Protocol(models.Model):
    """How a study was done, as its authors are writing it. A release keeps a copy."""

    survey = models.OneToOneField(Survey, models.CASCADE, related_name="protocol")
    title = models.TextField()
    authors = models.JSONField(default=list)
    publisher = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    scope = models.TextField(blank=True)
    inclusion = models.TextField(blank=True)
    exclusion = models.TextField(blank=True)
    coding_rules = models.TextField(blank=True)
    licence = models.CharField(max_length=30, blank=True)
    valid_through = models.DateField(null=True)
    names_coders = models.BooleanField(default=False)
    searches = models.ManyToManyField(SavedSearch, related_name="+")
    screenings = models.ManyToManyField(Screening, related_name="+")

    def __str__(self) -> str:
        return self.title


class Release(models.Model):
    """It names people and the survey in words, so it outlives them. Only its withdrawal is written afterwards."""

    survey = models.ForeignKey(Survey, models.SET_NULL, null=True, related_name="releases")
    survey_name = models.TextField()
    number = models.PositiveIntegerField()
    title = models.TextField()
    citation = models.TextField()
    made_at = models.DateTimeField()
    made_by = models.TextField(blank=True)
    # The token of the order that made it, by which a job that runs again finds it.
    order = models.CharField(max_length=32, unique=True)
    # By `files.Part`, each {"name", "stored", "bytes", "sha256"}.
    files = models.JSONField()
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.TextField(blank=True)
    withdrawn_because = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["survey", "number"], name="one_release_per_number")]

    def __str__(self) -> str:
        return f"{self.title} ({self.number})"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.pk])

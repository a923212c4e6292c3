import re
from datetime import timedelta
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_ID_LENGTH, MAX_NAME_LENGTH
from lexweave.jobs.models import Job
from lexweave.ml.predictors.base import Example

# The id of a case that an analyst shared. No two have the same, on any site.
SHARED_KEY = re.compile(r"added-[0-9a-f]{12}")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#][^\x00-\x1f]*", re.IGNORECASE | re.ASCII)
WRITER_SILENCE_LIMIT = timedelta(seconds=20)


class Split(models.TextChoices):
    TRAIN = "train", pgettext_lazy("split", "Train")
    VALID = "valid", pgettext_lazy("split", "Valid")
    TEST = "test", pgettext_lazy("split", "Test")


class Dataset(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # Counts changes to its cases.
    revision = models.PositiveIntegerField(default=0)
    # Statistics and warnings, with the revision that they describe.
    profile = models.JSONField(default=dict)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    @property
    def current_profile(self) -> dict[str, Any] | None:
        return self.profile if self.profile.get("revision") == self.revision else None

    def note_change(self) -> None:
        Dataset.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)

    def examples(self, split: str) -> list[Example]:
        rows = self.cases.filter(split=split).order_by("pk").values_list("fact", "statutes", "charges", "key")
        return [Example(*row) for row in rows.iterator()]


class UnfinishedWrite(models.Model):
    """An import or a deletion that has changed some of a data set's cases, and not yet all."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    # Random. Only the writer that is named here may go on.
    writer = models.CharField(max_length=32)
    # Null once the writer is known to have stopped.
    written_at = models.DateTimeField(null=True)
    is_deletion = models.BooleanField(default=False)
    # Of an import: its files' names, a digest of their ids, and the primary key of the last case before it.
    files = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)
    last_case = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        if self.is_deletion and self.is_interrupted:
            told = gettext("The deletion of {dataset} was interrupted. An admin can delete it again.")
        elif self.is_deletion:
            told = gettext("{dataset} is being deleted.")
        elif self.is_interrupted:
            told = gettext(
                "An import into {dataset} was interrupted, so it has only some of its cases. "
                "An admin can import {files} again, or delete the data set."
            )
        else:
            told = gettext("An import is writing the cases of {dataset}. Try again in a moment.")
        return told.format(dataset=self.dataset, files=self.files)

    @property
    def is_interrupted(self) -> bool:
        return self.written_at is None or timezone.now() - self.written_at > WRITER_SILENCE_LIMIT


class Case(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="cases", db_index=False)
    key = models.CharField(max_length=MAX_ID_LENGTH)
    split = models.CharField(max_length=5, choices=Split)
    year = models.PositiveSmallIntegerField(null=True)
    # Where the day is known, it decides the wording of the statutes in place of the year.
    date = models.DateField(null=True)
    # Set where an analyst accepted or corrected a prediction.
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    statutes = models.JSONField()
    charges = models.JSONField()
    fact = models.TextField()
    # These four are empty unless its file had them.
    name = models.TextField(blank=True, default="")
    court = models.TextField(blank=True, default="")
    # As the file wrote it. Only `web_link` may become a link.
    link = models.TextField(blank=True, default="")
    outcome = models.TextField(blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="one_case_per_id")]
        indexes = [models.Index(fields=["dataset", "split"], name="case_split")]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def title(self) -> str:
        return self.name or self.key

    @property
    def is_shared(self) -> bool:
        """Its statutes are an analyst's, and no court's. Its id says so even after an export and an import."""
        return bool(SHARED_KEY.fullmatch(self.key))

    @property
    def web_link(self) -> str:
        """Empty unless its link is an http or https address."""
        return self.link if _WEB_ADDRESS.fullmatch(self.link) else ""


class CaseTerms(models.Model):
    """What a search reads of a case. It is derived, so no backup holds it."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="terms")
    line = models.TextField()

    def __str__(self) -> str:
        return f"the terms of {self.case}"


class CaseCitation(models.Model):
    """One of a case's statutes, with the case's time, so that one index answers a provision's page. It is derived."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    # Of the label's number. They narrow the labels down to the few that may mean a given provision.
    digits = models.TextField()
    label = models.TextField()
    year = models.PositiveSmallIntegerField(null=True)
    date = models.DateField(null=True)

    class Meta:
        indexes = [models.Index(fields=["digits", "label", "year", "date", "case"], name="cases_by_statute")]

    def __str__(self) -> str:
        return self.label


class NamedModel(models.Model):
    """The name that analysts ask, whichever version answers."""

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    serving = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    # The number of a deleted version is not given again, so that a number always means one version.
    last_deleted_number = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])


class Version(models.Model):
    """Immutable. Its row is made only after its file is whole, so a half-written model is never seen."""

    model = models.ForeignKey(NamedModel, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    method = models.CharField(max_length=50)
    settings = models.JSONField()
    seed = models.PositiveIntegerField()
    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="+")
    # The data set as it was: its name, the cases in each split, and a digest of them.
    data = models.JSONField()
    # By split.
    scores = models.JSONField()
    # The name in the storage.
    file = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["model", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.model}, version {self.number}"

    @property
    def is_serving(self) -> bool:
        return self.model.serving_id == self.pk


class CasesLearnt(models.Model):
    """The ids of a version's train and valid cases, apart from its row because they are many."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True, related_name="+")
    keys = models.JSONField()

    def __str__(self) -> str:
        return f"the cases of {self.version}"


class Withdrawal(models.Model):
    """That a case was taken back. It holds nothing of the facts, and outlives the data set."""

    key = models.CharField(max_length=MAX_ID_LENGTH)
    dataset_name = models.CharField(max_length=MAX_NAME_LENGTH)
    # Null for a command.
    withdrawn_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(auto_now_add=True)
    # Those that learnt from it, until they are deleted.
    versions = models.ManyToManyField(Version, related_name="withdrawals")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.key} of {self.dataset_name}"


class Query(models.Model):
    """Facts that an analyst pasted, with the answer. Nobody else can see it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="queries")
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    year = models.PositiveSmallIntegerField(null=True)
    date = models.DateField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # The training case that its owner made of it.
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="+")
    answer = models.JSONField()
    fact = models.TextField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"query {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("query", args=[self.pk])


class Batch(models.Model):
    """Predictions for an uploaded file. Like a query, it is its owner's alone."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="batches")
    name = models.TextField()
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    # The rows, as JSON Lines in the storage, once the job is done.
    file = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])


class Comparison(models.Model):
    """Several methods, trained and scored on one data set. It stores scores and no models."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="comparisons")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Comparison {self.pk} on {self.dataset}"

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.pk])


class Trial(models.Model):
    """One method with one seed on one subset. Each is a job of its own, so that all workers share a comparison."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="trials")
    method = models.CharField(max_length=50)
    seed = models.PositiveIntegerField()
    # Of the training cases; 1 is the whole data set.
    share = models.FloatField()
    # The rest is filled when its job is done.
    data = models.JSONField(null=True)
    scores = models.JSONField(null=True)
    # For each test case what was cited and predicted, and how often the training cases cite each statute.
    details = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.method}, seed {self.seed}"

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.comparison_id, self.pk])

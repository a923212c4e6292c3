from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.annotation.models import Project
from lexweave.statutes.models import Jurisdiction, Provision


class Screening(models.Model):
    """A project that is read likeliest first. Its scope, codebook and judgments are the project's."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="screening")
    # As it was entered. A tag that was made from it may be edited later.
    definition = models.TextField(blank=True)
    # Each is {"citation", "text"}, with the words that the provision had then. A typed text has no citation.
    examples = models.JSONField(default=list)
    # The stopping rule's aim. It is chosen before the reading and never changed.
    target_recall = models.FloatField()
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["project__name"]

    def __str__(self) -> str:
        return self.project.name

    def get_absolute_url(self) -> str:
        return reverse("screening", args=[self.project_id])


class Guidance(models.Model):
    """Another project's gold, as it was at the start. It teaches the ranker and is nobody's judgment here."""

    screening = models.OneToOneField(Screening, models.CASCADE, related_name="guidance")
    project_name = models.TextField()
    # Pairs of a provision's primary key and the ids of this project's tags. No tags means not relevant.
    judged = models.JSONField()

    def __str__(self) -> str:
        return self.project_name


class Pool(models.Model):
    """What a screening covers of one jurisdiction, with the latest ranking of it."""

    screening = models.ForeignKey(Screening, models.CASCADE, related_name="pools")
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # The project's parts as last seen: the primary key of each root, or null for the whole jurisdiction.
    roots = models.JSONField()
    widened_at = models.DateTimeField(null=True)
    # The top of the ranking, as rows of provision, rank, score and the names of the likely tags.
    ranking = models.JSONField(default=list)
    # How many rankings there have been.
    round = models.PositiveIntegerField(default=0)
    # A digest of all that the ranking was made from.
    made_from = models.CharField(max_length=32, blank=True)
    # No foreign key, since such jobs are swept away.
    job_id = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["screening", "jurisdiction"], name="one_pool_each")]

    def __str__(self) -> str:
        return f"{self.screening} in {self.jurisdiction}"


class Search(models.Model):
    """What was sought in a pool, in which editions and how, from one round until any of that changed."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="searches")
    first_round = models.PositiveIntegerField()
    description = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.pool}, from round {self.first_round}"


class Draw(models.TextChoices):
    RANKED = "ranked"
    # No ranking was ready.
    RANDOM = "random"
    SAMPLE = "sample"


class Serving(models.Model):
    """A provision that was offered to an annotator. It says that they read it only once `read_at` is set."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="servings", db_index=False)
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    annotator = models.ForeignKey(User, models.CASCADE, related_name="+")
    draw = models.CharField(max_length=10, choices=Draw)
    # In the ranking from which it was last offered. Rank 1 is the likeliest of those then unread.
    round = models.PositiveIntegerField(null=True)
    rank = models.PositiveIntegerField(null=True)
    score = models.FloatField(null=True)
    # Until then it is offered to nobody else.
    held_until = models.DateTimeField()
    # They had it on screen, and moved on without a judgment.
    passed_over = models.BooleanField(default=False)
    read_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "provision", "annotator"], name="one_serving_each")]

    def __str__(self) -> str:
        return f"{self.provision} for {self.annotator}"


class Sample(models.Model):
    """A random draw from a pool's unread provisions, whose size was fixed before any of it was read."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="samples")
    provisions = models.JSONField()
    # How many were unread when it was drawn.
    unread = models.PositiveIntegerField()
    drawn_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    drawn_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"sample of {self.pool}"

"""What people have decided about the subjects of an alignment. It belongs to no one run, and so outlives each."""

from django.db import models

from lexweave.accounts.models import User
from lexweave.statutes.models import Provision


class Series(models.Model):
    """An alignment and its repetitions."""

    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Series {self.pk}"


class KeptSubject(models.Model):
    """A subject that someone has corrected. Every later run of its series has it, under this name."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="subjects")
    name = models.TextField()
    # In a guided run, the tags that it stands for.
    tags = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Placement(models.Model):
    """The latest word on whether a provision belongs to a subject."""

    subject = models.ForeignKey(KeptSubject, models.CASCADE, related_name="placements", db_index=False)
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="+")
    is_member = models.BooleanField()
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "provision"], name="one_placement_per_subject")]

    def __str__(self) -> str:
        return f"{self.provision} in {self.subject}"


class CorrectionKind(models.TextChoices):
    RENAME = "rename"
    MERGE = "merge"
    SPLIT = "split"
    MOVE = "move"
    ADD = "add"
    REMOVE = "remove"


class Correction(models.Model):
    """The record of who changed what. Rows are only ever added."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=10, choices=CorrectionKind)
    # The names at the time. `target` is the new name, or the subject that got the provisions.
    subject = models.TextField()
    target = models.TextField(blank=True)
    # The `jurisdiction`, `id` and `citation` of each.
    provisions = models.JSONField(default=list)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"

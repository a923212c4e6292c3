from typing import NamedTuple, Self

from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.annotation.models.projects import Project
from lexweave.formats.record import MAX_NAME_LENGTH


class TagQuerySet(models.QuerySet["Tag"]):
    def live(self) -> Self:
        return self.filter(retired=False)


class Tag(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tags")
    # Set in a free vocabulary.
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.TextField()
    definition = models.TextField(blank=True)
    examples = models.TextField(blank=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # Offered to every annotator. In a blind project, any other shared tag is offered only to those who have typed it.
    in_codebook = models.BooleanField(default=False)
    known_to = models.ManyToManyField(User, related_name="+")
    # When a person last set any of the above. An import launched before that leaves the tag alone.
    described_at = models.DateTimeField(null=True)
    # Deleted or merged away. The row stays, so that the change can be undone.
    retired = models.BooleanField(default=False)
    # What a retired tag's id now stands for. Null if it was deleted.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The keys of its earlier names.
    former_keys = models.JSONField(default=list)

    objects = TagQuerySet.as_manager()

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "owner", "key"], condition=models.Q(retired=False), name="one_own_tag_per_name"
            ),
            models.UniqueConstraint(
                fields=["project", "key"], condition=models.Q(owner=None, retired=False), name="one_shared_tag_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tag-detail", args=[self.project_id, self.pk])


class Move(NamedTuple):
    """One tag taken off one judgment. Stored in `TagChange.moves`, so fields may only be added, with defaults."""

    judgment: int
    # The revision that the change made.
    revision: int
    source: int
    # None for a deletion.
    target: int | None
    had_target: bool
    quotes: list[str]


class ChangeKind(models.TextChoices):
    RENAME = "rename"
    MERGE = "merge"
    SPLIT = "split"
    DELETE = "delete"


class TagChange(models.Model):
    """A rename, merge, split or deletion, with all that is needed to undo it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tag_changes")
    # Whose free vocabulary it changed.
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=10, choices=ChangeKind, default="")
    summary = models.TextField()
    # By primary key, the fields that each tag had before.
    tags = models.JSONField()
    # What happened to each judgment, as lists in the order of `Move`.
    moves = models.JSONField()
    undone_at = models.DateTimeField(null=True)
    # How many judgments its undo did not touch, because someone had decided on them since.
    left_alone = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy

from lexweave.accounts.models import User
from lexweave.annotation.models.projects import Project
from lexweave.annotation.models.tags import Tag, TagChange
from lexweave.statutes.models import Edition, Jurisdiction, Provision


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def given(self) -> Self:
        """Finished by an annotator."""
        return self.filter(finished=True, annotator__isnull=False)

    def adjudicated(self) -> Self:
        return self.filter(finished=True, annotator=None)


class Judgment(models.Model):
    """One annotator's set of tags on one provision. Finished with no tags means "read, nothing applies"."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="judgments", db_index=False)
    # Null for the adjudicated judgment, which so has a history and follows changes to tags like any other.
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="judgments")
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="judgments")
    # False while the provision is unread: it has only a flag or a note, or the tags were withdrawn.
    finished = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)
    flagged = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # Each is {"tag", "quote"}. Quoted words still mean something after an amendment, where offsets would not.
    passages = models.JSONField(default=list)
    # At any of its saves.
    suggestions_visible = models.BooleanField(default=False)
    # Which words of the provision were read, and when. A change to a tag moves neither.
    wording_since = models.ForeignKey(Edition, models.PROTECT, related_name="+", db_index=False)
    judged_at = models.DateTimeField()

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "annotator", "provision"], name="one_judgment_each"),
            models.UniqueConstraint(
                fields=["project", "provision"], condition=models.Q(annotator=None), name="one_adjudication_each"
            ),
        ]
        indexes = [models.Index(fields=["project", "annotator", "judged_at"], name="latest_judgments")]

    def __str__(self) -> str:
        return f"{self.annotator or 'gold'} on {self.provision}"


class Tagging(models.Model):
    """One tag of a judgment. Primary keys follow the order in which the tags were given."""

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="taggings", db_index=False)
    tag = models.ForeignKey(Tag, models.PROTECT, related_name="taggings")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["judgment", "tag"], name="one_tagging_per_tag")]

    def __str__(self) -> str:
        return str(self.tag)


class Cause(models.TextChoices):
    SAVED = "saved", gettext_lazy("Saved")
    RANGE = "range", gettext_lazy("as part of a range")
    IMPORTED = "imported", gettext_lazy("Imported")
    RETAGGED = "retagged", gettext_lazy("by a change to a tag")
    UNANIMOUS = "unanimous", gettext_lazy("accepted as unanimous")


class Revision(models.Model):
    """A state that a judgment had. It holds names, so it outlives any later change to the tags."""

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="history", db_index=False)
    number = models.PositiveIntegerField()
    # Null while the provision was unread.
    tags = models.JSONField(null=True)
    # Null in revisions from before ids were kept.
    tag_ids = models.JSONField(null=True)
    # The flag, note, passages and whether suggestions were visible, where it had any.
    extras = models.JSONField(default=dict)
    wording_since = models.ForeignKey(Edition, models.PROTECT, related_name="+", db_index=False)
    cause = models.CharField(max_length=10, choices=Cause)
    # Where that is not the annotator: who adjudicated, or changed a tag.
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # The change to tags that made it, by being done or undone.
    tag_change = models.ForeignKey(TagChange, models.SET_NULL, null=True, related_name="+", db_index=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["judgment", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"revision {self.number}"


class Link(models.Model):
    """An annotator's finding that two provisions answer to each other, or that one has no counterpart in `other`.

    A link has no direction, and is stored once.
    """

    project = models.ForeignKey(Project, models.PROTECT, related_name="links")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="links")
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="+")
    other = models.ForeignKey(Jurisdiction, models.PROTECT, related_name="+")
    counterpart = models.ForeignKey(Provision, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.provision} to {self.counterpart or f'nothing in {self.other}'}"


class Suggestion(models.Model):
    """A job's guess at a tag. It is nobody's judgment, and the project's next job replaces it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="suggestions", db_index=False)
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    # Null where the job read the provision and found that nothing applies.
    tag = models.ForeignKey(Tag, models.CASCADE, null=True, related_name="+")
    score = models.FloatField()

    class Meta:
        ordering = ["-score"]
        indexes = [models.Index(fields=["project", "provision"], name="suggestions_of_provision")]

    def __str__(self) -> str:
        return f"{self.tag} for {self.provision}"

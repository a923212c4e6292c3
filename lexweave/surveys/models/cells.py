from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.statutes.models import Dating, Edition, Jurisdiction, Provision
from lexweave.surveys.models.questions import Question


class Action(models.TextChoices):
    CONFIRMED = "confirmed"
    SILENT = "silent"
    REOPENED = "reopened"
    # An editor said that a decision holds for the question as they changed it.
    MAPPED = "mapped"
    # The days that a period no longer covers once its dates have been corrected.
    WITHDRAWN = "withdrawn"
    # An edition's date was corrected, so the periods that met on `moved_from` now meet on `effective`.
    MOVED = "moved"


REVIEWERS_ACTIONS = (Action.CONFIRMED, Action.SILENT, Action.REOPENED)


class Cause(models.TextChoices):
    """What added a step to a cell's history."""

    REVIEW = "review"
    FILE = "file"
    EDIT = "edit"
    AMENDMENT = "amendment"


class Chooser(models.TextChoices):
    """Who ticked a provision, or picked the words that are quoted from it."""

    REVIEWER = "reviewer"
    PROGRAM = "program"
    # Someone who decided the cell before.
    COLLEAGUE = "colleague"
    UNKNOWN = "unknown"


class Dated(models.Model):
    """The first and the last day of a period. An end that is null is open."""

    effective = models.DateField(null=True)
    until = models.DateField(null=True)
    # Unless it is DAY, that end comes from an edition with no known day. It orders periods, and is not shown as a day.
    effective_dating = models.CharField(max_length=10, choices=Dating, default=Dating.DAY)
    until_dating = models.CharField(max_length=10, choices=Dating, default=Dating.DAY)

    class Meta:
        abstract = True

    @property
    def dates(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Dated._meta.fields}


class Cell(Dated):
    """A job writes only the fields after `latest`, and what people decide lies in `Decision`, so neither can
    overwrite the other."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="cells")
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # The primary key of the step that was added last, to whichever period, or 0.
    last_step = models.PositiveBigIntegerField(default=0)
    # The step of the last period. The cell's dates are that period's.
    latest = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    # The job that last searched. Null until then, and again once the law or the question has changed.
    searched_by = models.PositiveBigIntegerField(null=True)
    # Each is {"provision", "span", "via"}, the best first. The first has "strong" too, if it may be ticked.
    found = models.JSONField(default=list)
    # Each is a `Proposal.as_stored`, the preferred first.
    proposals = models.JSONField(default=list)
    # A digest of what the answer server was last asked, and why its reply did not count.
    server_asked = models.CharField(max_length=32, blank=True)
    server_note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "jurisdiction"], name="one_cell_per_jurisdiction")]

    def __str__(self) -> str:
        return f"{self.question.key} in {self.jurisdiction}"

    def get_absolute_url(self) -> str:
        return reverse("cell", args=[self.question.survey_id, self.pk])

    @property
    def decision(self) -> "Decision | None":
        """The reviewer's decision that stands, as they gave it."""
        if self.latest is None or self.latest.action == Action.REOPENED:
            return None
        return self.latest.original or self.latest

    @property
    def answer(self) -> list[str]:
        """That decision's answer, in the options that the question has now."""
        return self.latest.answer if self.latest else []


class Decision(Dated):
    """One step of a cell's history. It is never changed."""

    cell = models.ForeignKey(Cell, models.PROTECT, related_name="decisions")
    action = models.CharField(max_length=10, choices=Action)
    answer = models.JSONField(default=list)
    note = models.TextField(blank=True)
    # Law that is not loaded. Each is {"citation", "url", "quote"}.
    sources = models.JSONField(default=list)
    # Null unless the reviewer said that the code has no such law. Then it lists what was searched.
    searched = models.JSONField(null=True)
    # As it was worded then.
    question = models.TextField()
    # By method, what was proposed at the time.
    proposed = models.JSONField(default=dict)
    # The reviewer's decision that this step maps. The evidence and the note are that one's.
    original = models.ForeignKey("self", models.CASCADE, null=True, related_name="mappings")
    # The edition that an imported answer was given for, if that was not the one loaded.
    other_edition = models.TextField(blank=True)
    cause = models.CharField(max_length=10, choices=Cause, default=Cause.REVIEW)
    moved_from = models.DateField(null=True)
    # The edition on whose first day an amendment opened this period.
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="+")
    # Null where a code's import, or a command without a user, reopened the cell.
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.action}: {'; '.join(self.answer)}" if self.answer else self.action

    @property
    def author(self) -> str:
        """For people to read. A workbook does not say who gave its answers."""
        return str(self.made_by) if self.made_by else gettext("an imported file")


class Support(models.Model):
    """A provision that a decision cites."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="supports")
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="+")
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+", db_index=False)
    quote = models.TextField(blank=True)
    # Such as "(c)(2)". Where it is empty, the subsection is the one that the quotation stands in.
    pinpoint = models.TextField(blank=True, default="")
    cited_by = models.CharField(max_length=10, choices=Chooser, default=Chooser.UNKNOWN)
    quoted_by = models.CharField(max_length=10, choices=Chooser, default=Chooser.UNKNOWN)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.provision)

    @property
    def is_outdated(self) -> bool:
        return self.provision.repealed or self.provision.since_id > self.edition_id

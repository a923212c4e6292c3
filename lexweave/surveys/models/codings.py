from django.db import models

from lexweave.accounts.models import User
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.surveys.models.cells import Action, Cause, Cell, Chooser, Dated, Decision
from lexweave.surveys.models.surveys import Survey


class CodingPlan(models.Model):
    """How a survey's jurisdictions were last dealt out to its coders."""

    survey = models.OneToOneField(Survey, models.CASCADE, related_name="coding_plan")
    percent_twice = models.PositiveSmallIntegerField(default=100)
    seed = models.PositiveIntegerField(default=0)
    hide_proposals = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"coding of {self.survey}"


class Assignment(models.Model):
    """A coder answers all of a survey's questions for a jurisdiction. Taking it back leaves their codings."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="assignments", db_index=False)
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    coder = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["survey", "jurisdiction", "coder"], name="one_assignment_per_coder")
        ]

    def __str__(self) -> str:
        return f"{self.coder} codes {self.jurisdiction}"


class Coding(Dated):
    """One step of a coder's independent work on a cell. What the coder gave is never changed."""

    cell = models.ForeignKey(Cell, models.PROTECT, related_name="codings")
    # Whose work the step belongs to. They did not make a step that an amendment caused.
    coder = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    answer = models.JSONField(default=list)
    # The answer in the options that the question has now. Null once an edit has changed what it means.
    mapped_answer = models.JSONField(null=True)
    # As it was worded then.
    question = models.TextField()
    note = models.TextField(blank=True)
    # Each is {"citation", "url", "quote"}.
    sources = models.JSONField(default=list)
    # Null unless the coder said that the code has no such law. Then it lists what was searched.
    searched = models.JSONField(null=True)
    cause = models.CharField(max_length=10, choices=Cause, default=Cause.REVIEW)
    # As in a decision: the edition of an imported answer whose law is not loaded, and what an amendment's step has.
    other_edition = models.TextField(blank=True, default="")
    moved_from = models.DateField(null=True)
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="+")
    # It replaces work that had been reconciled, so it is not independent and reliability leaves it out.
    after_reconciliation = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True)

    # No step stands for another, as one that maps a decision does.
    original = None

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.action}: {'; '.join(self.answer)}" if self.answer else self.action

    @property
    def is_answered(self) -> bool:
        """With an answer or silence that holds for the question as it is now."""
        return self.action in (Action.CONFIRMED, Action.SILENT) and self.mapped_answer is not None


class CodingSupport(models.Model):
    """A provision that a coding cites."""

    coding = models.ForeignKey(Coding, models.CASCADE, related_name="supports")
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="+")
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+", db_index=False)
    quote = models.TextField(blank=True)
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


class Basis(models.TextChoices):
    """How the codings stood when a supervisor settled them."""

    AGREED = "agreed"
    ONCE = "once"
    DIFFERED = "differed"


class Reconciliation(Dated):
    """What a supervisor's decision rests on. Its dates are the days whose codings they read."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="reconciliation")
    codings = models.ManyToManyField(Coding, related_name="reconciliations")
    basis = models.CharField(max_length=10, choices=Basis)
    reason = models.TextField(blank=True)
    # Accepted together with other cells, and not from its own page.
    in_bulk = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.basis}: {self.decision}"

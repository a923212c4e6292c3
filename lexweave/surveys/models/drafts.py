from django.db import models

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.surveys.models.cells import Cell


class Draft(models.Model):
    """What a reviewer has entered for a cell and not yet decided. Nobody else sees it, and nothing counts it."""

    cell = models.ForeignKey(Cell, models.CASCADE, related_name="drafts", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # Someone may both code a cell and settle it, and the two are different work.
    as_coder = models.BooleanField(default=False)
    # A day of the period that it corrects, "new" for one that it adds, or "first" if the cell had none.
    period = models.CharField(max_length=10, blank=True, default="")
    # The cell's version that the reviewer was reading.
    version = models.CharField(max_length=MAX_NAME_LENGTH)
    answer_ids = models.JSONField(default=list)
    # A number, a date or a text, as it was typed.
    typed_answer = models.TextField(blank=True, default="")
    effective = models.DateField(null=True)
    until = models.DateField(null=True)
    # Each is {"citation", "url", "quote"}, and may be incomplete.
    sources = models.JSONField(default=list)
    no_such_law = models.BooleanField(default=False)
    searches = models.JSONField(default=list)
    note = models.TextField(blank=True)
    # Each is {"provision", "ticked", "quote", "cited_by", "quoted_by"} and perhaps "pinpoint", in page order.
    evidence = models.JSONField(default=list)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cell", "user", "as_coder"], name="one_draft_per_desk")]

    def __str__(self) -> str:
        return f"{self.user}'s draft for {self.cell}"

"""What is worked out from a provision's words, and people's corrections to it."""

from django.db import models

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.statutes.models.jurisdictions import Code
from lexweave.statutes.models.law import EarlierWording, Provision


class IndexEntry(models.Model):
    """A wording in the search index. New words get a new entry, so the old ones are never found under it."""

    # One of these two is set: the first for the latest wording of a provision in force, the second for any other.
    provision = models.OneToOneField(Provision, models.CASCADE, null=True, related_name="entry")
    past_of = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")
    # As in `Period`.
    wording = models.ForeignKey(EarlierWording, models.CASCADE, null=True, related_name="+")
    # For a provision that has none.
    heading = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.provision or self.past_of)


class Citation(models.Model):
    """A reference as it is written. It is resolved when it is read, so it also finds what is imported later."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    # Of the citing provision.
    code = models.ForeignKey(Code, models.CASCADE, related_name="+", db_index=False)
    number = models.CharField(max_length=MAX_NAME_LENGTH)
    title = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    law = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    is_article = models.BooleanField()
    # Set if an earlier wording makes it.
    wording = models.ForeignKey(EarlierWording, models.CASCADE, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["number", "code", "law"], name="citations_of_number")]

    def __str__(self) -> str:
        return f"{self.law} {self.number}".strip()


class HeadingCorrection(models.Model):
    """The latest one stands in for a missing heading. An empty one goes back to the suggestion."""

    provision = models.ForeignKey(Provision, models.PROTECT, related_name="heading_corrections")
    heading = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.heading

from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.jobs.models import Job
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Part


class _PartOfCode(models.Model):
    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # Null for the whole jurisdiction.
    root = models.ForeignKey(Provision, models.CASCADE, null=True, related_name="+")

    class Meta:
        abstract = True

    @property
    def part(self) -> Part:
        return Part(self.jurisdiction, self.root)

    @property
    def part_name(self) -> str:
        return f"{self.jurisdiction}, {self.root.title}" if self.root else str(self.jurisdiction)


class CorrespondenceTable(_PartOfCode):
    """The sections of one chapter or model act, each with its counterparts in the table's columns."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # Null for the sample's.
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The latest that was launched for it. Only this one may write matches.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    encoder = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("correspondence", args=[self.pk])


class TableColumn(_PartOfCode):
    table = models.ForeignKey(CorrespondenceTable, models.CASCADE, related_name="columns")
    # Its matches have not read what was imported after this. Null until it has any.
    law_as_of = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.part_name


class TableMatch(models.Model):
    """What the method found for one section in one column."""

    column = models.ForeignKey(TableColumn, models.CASCADE, related_name="matches", db_index=False)
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    # Pairs of a provision's primary key and its likeness, best first. The first `found` are counterparts.
    nearest = models.JSONField()
    found = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "provision"], name="one_match_per_column")]

    def __str__(self) -> str:
        return f"{self.provision} in {self.column}"


class TableCorrection(models.Model):
    """A person's word on one section in one column. Rows are only ever added, and the latest counts."""

    column = models.ForeignKey(TableColumn, models.CASCADE, related_name="corrections")
    # A copy of the column's, by which the database refuses to delete a jurisdiction that was worked on.
    other = models.ForeignKey(Jurisdiction, models.PROTECT, related_name="+")
    provision = models.ForeignKey(Provision, models.PROTECT, related_name="+")
    # Primary keys. Empty for "none".
    counterparts = models.JSONField()
    note = models.TextField(blank=True)
    # The person had not read what was imported after this.
    law_as_of = models.DateTimeField()
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.provision} in {self.column}"

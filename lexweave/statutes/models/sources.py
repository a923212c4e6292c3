"""The files that law was read from, and admins' corrections to how they are read."""

from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.formats.codes.corrections import Correction
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.jobs.files import Folder
from lexweave.statutes.models.editions import Edition
from lexweave.statutes.models.jurisdictions import Jurisdiction
from lexweave.statutes.models.law import Provision


class SourceFile(models.Model):
    """An imported PDF. The storage has each content once, however many jurisdictions were read from it."""

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="source_files", db_index=False)
    name = models.TextField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "sha256"], name="one_source_per_content")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("source-file", args=[self.pk])

    @property
    def stored(self) -> str:
        return f"{Folder.SOURCES}/{self.sha256}"


class SourcePage(models.Model):
    """Where a wording of a provision begins in a file."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="source_pages")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    file = models.ForeignKey(SourceFile, models.CASCADE, related_name="+")
    # The first is 1, whatever number is printed on it.
    page = models.PositiveIntegerField()
    # Of the words, so that the page is never offered as the source of other ones.
    digest = models.CharField(max_length=20)

    def __str__(self) -> str:
        return f"{self.file}, {self.page}"

    def get_absolute_url(self) -> str:
        return f"{reverse('source-file', args=[self.file_id])}#page={self.page}"


class KeptCorrection(models.Model):
    """It has names and no foreign keys, so that it outlives an import that fails, and a deleted jurisdiction."""

    jurisdiction = models.CharField(max_length=MAX_NAME_LENGTH)
    code = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # See `Correction.as_json`.
    content = models.JSONField()
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    made_at = models.DateTimeField()
    taken_back_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    taken_back_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.correction)

    @property
    def correction(self) -> Correction:
        return Correction.from_json(self.content)

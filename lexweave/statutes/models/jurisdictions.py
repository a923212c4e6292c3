from typing import Self

from django.db import models
from django.urls import reverse

from lexweave.formats.places import MAX_PLACE_LENGTH
from lexweave.formats.record import MAX_NAME_LENGTH

# A hidden jurisdiction and its codes must not take a real one's name, and no real name begins with a space.
STAGED = " staged "


class JurisdictionQuerySet(models.QuerySet["Jurisdiction"]):
    def with_sizes(self) -> Self:
        # Each node knows its size, so only the top ones are read.
        provisions = self.model._meta.get_field("provisions").related_model.objects  # type: ignore[union-attr]
        tops = provisions.filter(jurisdiction=models.OuterRef("pk"), depth=0).values("jurisdiction")
        return self.annotate(size=models.Subquery(tops.annotate(size=models.Sum(models.F("below") + 1)).values("size")))

    def unindexed(self) -> Self:
        return self.exclude(indexed_revision=models.F("revision"))


class _Published(models.Manager["Jurisdiction"]):
    def get_queryset(self) -> models.QuerySet["Jurisdiction"]:
        return super().get_queryset().filter(is_hidden=False)


_JurisdictionManager = _Published.from_queryset(JurisdictionQuerySet)


class Jurisdiction(models.Model):
    key = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # What the workbook that made it calls it. Files and commands may use that for the key.
    alias = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="")
    # Its code in ISO 3166, such as KE or US-CO.
    place = models.CharField(max_length=MAX_PLACE_LENGTH, blank=True)
    # Until then, the name and the place follow from the key.
    is_named_by_admin = models.BooleanField(default=False)
    # Stored, so that a page needs no query to tell two Georgias apart.
    is_name_shared = models.BooleanField(default=False)
    # While an import is still writing it, or a deletion is under way.
    is_hidden = models.BooleanField(default=False)
    # It counts the imports that changed something. The other is that which the search index has caught up with.
    revision = models.PositiveIntegerField(default=0)
    indexed_revision = models.PositiveIntegerField(null=True)

    objects = _JurisdictionManager()

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        """For people. Files, addresses and form values take the `key`."""
        return f"{self.name} ({self.key})" if self.is_name_shared else self.name or self.key

    def get_absolute_url(self) -> str:
        return reverse("jurisdiction", args=[self.pk])


class Code(models.Model):
    """A law, apart from any dated text of it. Rows that name no code share one with an empty name."""

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="codes")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, db_index=True)
    # Both are an admin's. What is known of American codes is in `formats.american_codes`.
    citation_form = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    other_names = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "name"], name="one_code_per_name")]

    def __str__(self) -> str:
        """As a case's label has it."""
        return self.name or self.jurisdiction.key

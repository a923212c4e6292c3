from datetime import date
from typing import Self

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.statutes.models.jurisdictions import Code


class Dating(models.TextChoices):
    """What is known of the day from which an edition is law."""

    DAY = "day"
    # It counts from the first of January or, to keep one year's releases in order, from the day that its file was made.
    YEAR = "year"
    # It has no date and changes dated law, so it counts from the day of its import.
    IMPORT = "import"
    # It has no date, and counts for as long as the law that it was added to. The first of a code counts for any day.
    UNKNOWN = "unknown"


class Replacing(models.TextChoices):
    """What the files are the whole of, so that a provision which they lack there is repealed."""

    NOTHING = "nothing"
    PARTS = "parts"
    CODES = "codes"


class Statement(models.Model):
    """What one import said of one code. The law of any day follows from these, taken in order of their dates."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="+")
    replacing = models.CharField(max_length=10, choices=Replacing)
    # See `importing.statements.Stated`.
    rows = models.JSONField()

    def __str__(self) -> str:
        return str(self.code)


class EditionQuerySet(models.QuerySet["Edition"]):
    def imported(self) -> Self:
        return self.filter(restates=None)

    def in_order(self) -> Self:
        """The one that holds last comes last."""
        return self.order_by("starts", Coalesce("restates", "pk", output_field=models.BigIntegerField()))

    def begun(self, day: date) -> Self:
        return self.filter(starts__lte=day)


class Edition(models.Model):
    """One import of a code. Primary keys are in the order of the imports, which need not be that of the dates."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="editions")
    label = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    source = models.TextField()
    imported_at = models.DateTimeField(auto_now_add=True)
    dating = models.CharField(max_length=10, choices=Dating, default=Dating.UNKNOWN)
    # The first day for which it counts. It is a fact only if `dating` is DAY, so pages show `since` instead.
    starts = models.DateField(default=date.min)
    statement = models.ForeignKey(Statement, models.CASCADE, null=True, related_name="editions")
    # When other dates make an earlier import the latest law again, a copy of it records that as a new import would.
    restates = models.ForeignKey("self", models.CASCADE, null=True, related_name="copies")
    # Set if it is one provision that an admin pasted. `source` then says where from.
    pasted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    objects = EditionQuerySet.as_manager()

    def __str__(self) -> str:
        edition = gettext("Edition {label}").format(label=self.label) if self.label else gettext("Edition not stated")
        if self.effective and self.label != self.effective.isoformat():
            dated = gettext("{edition}, in force from {day}") if self.label else gettext("In force from {day}")
            edition = dated.format(edition=edition, day=self.effective.isoformat())
        return gettext("{edition}, imported from {source} on {imported_at:%Y-%m-%d}").format(
            edition=edition, source=self.source, imported_at=self.imported_at
        )

    def get_absolute_url(self) -> str:
        return reverse("edition", args=[self.restates_id or self.pk])

    @property
    def is_dated(self) -> bool:
        return self.dating in (Dating.DAY, Dating.YEAR)

    @property
    def effective(self) -> date | None:
        return self.starts if self.dating == Dating.DAY else None

    @property
    def since(self) -> str:
        """When it took effect, in words that claim no more than is known."""
        if self.dating == Dating.DAY:
            return self.starts.isoformat()
        if self.dating == Dating.YEAR:
            return gettext("about {year}").format(year=self.starts.year)
        if self.dating == Dating.IMPORT and self.starts > date.min:
            return gettext("an unknown date, counted as {day}").format(day=self.starts.isoformat())
        return gettext("an unknown date")

    def is_uncertain_on(self, day: date) -> bool:
        """Whether it may in truth have taken effect after that day."""
        return not self.is_dated or (self.dating == Dating.YEAR and day.year == self.starts.year)

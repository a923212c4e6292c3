"""When each wording was law."""

from datetime import date

from django.db import models

from lexweave.formats.record import MAX_ID_LENGTH
from lexweave.statutes.models.editions import Edition
from lexweave.statutes.models.imports import Change
from lexweave.statutes.models.law import EarlierWording, Provision


class Period(models.Model):
    """A time in which a provision had the same words, id and place. A provision's periods are in order of `pk`."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="periods")
    begun_by = models.ForeignKey(Edition, models.CASCADE, related_name="begun")
    ended_by = models.ForeignKey(Edition, models.CASCADE, null=True, related_name="ended")
    # Empty if it began with no amendment: by a first import, another place or other spacing.
    change = models.CharField(max_length=10, choices=Change, blank=True)
    ends_in_repeal = models.BooleanField(default=False)
    # Null for the words in the provision's own row.
    wording = models.ForeignKey(EarlierWording, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=MAX_ID_LENGTH)
    # No foreign key, whose index every import would have to fill. Provisions only go with their jurisdiction.
    parent_pk = models.BigIntegerField(null=True)
    # Its order among its parent's children or, at the top, within its code.
    rank = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["begun_by"], condition=~models.Q(change=""), name="periods_of_amendments")]

    def __str__(self) -> str:
        return self.key

    def covers(self, day: date) -> bool:
        return self.begun_by.starts <= day and (self.ended_by is None or day < self.ended_by.starts)


class HistoryNote(models.Model):
    """What the publisher says of a provision's enactment and amendments. It is no part of the text."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="history_notes")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text

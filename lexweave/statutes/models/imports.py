"""What an import would do, and what it did."""

from django.db import models
from django.urls import reverse

from lexweave.formats.record import MAX_ID_LENGTH
from lexweave.statutes.models.editions import Edition
from lexweave.statutes.models.law import EarlierWording, Provision


class Preview(models.Model):
    """An upload that was read, and waits for an admin's word."""

    title = models.TextField()
    # Those of the job that would import it.
    params = models.JSONField()
    found = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("preview", args=[self.pk])


class Change(models.TextChoices):
    ADDED = "added"
    # Its heading or text, and perhaps its number too.
    CHANGED = "changed"
    RENUMBERED = "renumbered"
    REPEALED = "repealed"


class Amendment(models.Model):
    """What one import did to the latest law, which people tag and results rest on. A code's first has none."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="amendments")
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="amendments")
    change = models.CharField(max_length=10, choices=Change)
    before = models.ForeignKey(EarlierWording, models.CASCADE, null=True, related_name="+")
    former_key = models.CharField(max_length=MAX_ID_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"{self.provision} {self.change}"

from django.db import models

from lexweave.jobs.models import Job
from lexweave.statutes.models import Jurisdiction, Provision


class CounterpartSearch(models.Model):
    """The latest search for the counterparts of one jurisdiction's provisions in another."""

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # Only this job may write the pair's counterparts.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # It has not read what was imported after this.
    law_as_of = models.DateTimeField()
    # False while its counterparts are being written.
    is_whole = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "other"], name="one_search_per_pair")]

    def __str__(self) -> str:
        return f"{self.jurisdiction} in {self.other}"


class Counterparts(models.Model):
    """What the latest search found for a provision in one other jurisdiction."""

    provision = models.ForeignKey(Provision, models.CASCADE, related_name="counterparts", db_index=False)
    other = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    method = models.CharField(max_length=50)
    # Pairs of a provision's primary key and its score, best first.
    matches = models.JSONField()
    found = models.BooleanField()
    searched_on = models.DateField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provision", "other"], name="one_search_per_jurisdiction")]

    def __str__(self) -> str:
        return f"{self.provision} in {self.other}"


class Embedding(models.Model):
    """A text's vector, by a hash of the encoder's fingerprint and the text. Deleting one loses only time."""

    key = models.CharField(max_length=32, primary_key=True)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return self.key

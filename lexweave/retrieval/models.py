from django.db import models

from lexweave.statutes.models import Jurisdiction


class StoredIndex(models.Model):
    """A file with the index of a jurisdiction's latest law, as that was at one moment. No backup holds either.

    An index with meaning outlives its law until the next one is built, because that reuses its vectors.
    """

    jurisdiction = models.ForeignKey(Jurisdiction, models.CASCADE, related_name="+")
    # Random, so that no copy on disk or in memory is mistaken for the index of a later jurisdiction with the same key.
    name = models.CharField(max_length=32, unique=True)
    format = models.PositiveSmallIntegerField()
    # The `Stamp` of the law that it was built from.
    revision = models.PositiveIntegerField()
    correction = models.PositiveBigIntegerField()
    has_meaning = models.BooleanField()
    # The site's choice of encoder when meaning was last tried, whether or not that encoder could be loaded.
    encoder_tried = models.TextField(blank=True)
    provisions = models.PositiveIntegerField()
    bytes = models.PositiveBigIntegerField()
    built_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["jurisdiction", "has_meaning"], name="one_index_of_each_kind")]

    def __str__(self) -> str:
        return self.name

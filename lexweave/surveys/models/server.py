from django.db import models

from lexweave.formats.record import MAX_NAME_LENGTH


class AnswerServer(models.Model):
    """There is at most one. Without it, nothing leaves the site."""

    url = models.TextField()
    model = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.TextField(blank=True)
    timeout = models.PositiveSmallIntegerField(default=120)
    retries = models.PositiveSmallIntegerField(default=2)
    # How many cells it is asked about at once.
    parallel = models.PositiveSmallIntegerField(default=4)
    # How many more searches it may ask for before it answers a cell.
    searches = models.PositiveSmallIntegerField(default=2)
    # Sent only if it is set.
    reasoning_effort = models.CharField(max_length=10, blank=True)

    def __str__(self) -> str:
        return f"{self.model} at {self.url}"

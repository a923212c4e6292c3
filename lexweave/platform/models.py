from django.db import models

from lexweave.platform.audit_words import in_words


class Sample(models.Model):
    """What loading the invented sample made, so that exactly that can be removed."""

    # Primary keys, by kind of thing.
    made = models.JSONField()
    # The row outlives the sample, so that the next `up --demo` does not bring it back.
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "the invented sample"


def sample_jurisdictions() -> list[int]:
    return [pk for sample in Sample.objects.filter(removed=False) for pk in sample.made["jurisdictions"]]


class AuditEntry(models.Model):
    """Something that an admin did. It holds names and no links, so that it outlives what it speaks of."""

    at = models.DateTimeField(auto_now_add=True)
    # Both are empty for a command.
    user = models.TextField(blank=True)
    address = models.TextField(blank=True)
    action = models.TextField()
    subject = models.TextField(blank=True)
    details = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.action

    @property
    def in_words(self) -> str:
        return in_words(self.action, self.details)

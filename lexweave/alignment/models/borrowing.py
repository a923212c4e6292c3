from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.jobs.models import Job
from lexweave.statutes.models import Jurisdiction, Provision


class BorrowingSearch(models.Model):
    """A search for the passages that some jurisdictions share."""

    title = models.TextField()
    jurisdictions = models.ManyToManyField(Jurisdiction, related_name="+")
    # The primary keys of the titles and chapters, for those of which it read only a part.
    subtrees = models.JSONField(default=list)
    # Null for one that a command made.
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # It has not read what was imported after this. Null until all its rows are written.
    law_as_of = models.DateTimeField(null=True)
    # By the primary key of a jurisdiction: its `words`, and how many of them are `shared` with each other one.
    totals = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("borrowing", args=[self.pk])


class SharedText(models.Model):
    """Two provisions of different jurisdictions, and the passages that they share."""

    search = models.ForeignKey(BorrowingSearch, models.CASCADE, related_name="pairs", db_index=False)
    provision = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    counterpart = models.ForeignKey(Provision, models.CASCADE, related_name="+")
    words = models.PositiveIntegerField()
    # Those that are no boilerplate in either code.
    distinctive = models.PositiveIntegerField()
    # Of each one's words.
    share = models.FloatField()
    counterpart_share = models.FloatField()
    # For each passage, its start and end in the provision and then in the counterpart.
    passages = models.JSONField()
    # Of both texts, since the offsets fit no others.
    digest = models.CharField(max_length=16)
    # Null unless the two are nearly identical.
    family = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["search", "-distinctive"], name="shared_text_rank"),
            models.Index(fields=["search", "family"], name="shared_text_family"),
        ]

    def __str__(self) -> str:
        return f"{self.provision} and {self.counterpart}"

    def get_absolute_url(self) -> str:
        return reverse("shared-text", args=[self.search_id, self.pk])

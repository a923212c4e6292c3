"""Saved searches. They name the law by key and in words, so a record outlives the jurisdiction that it searched."""

from typing import Self

from django.db import models
from django.urls import reverse

from lexweave.accounts.models import User
from lexweave.formats.record import MAX_NAME_LENGTH


class SavedSearchQuerySet(models.QuerySet["SavedSearch"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(models.Q(owner=user) | models.Q(is_shared=True)).select_related("owner")


class SavedSearch(models.Model):
    """Its query and filters never change, so all its runs can be compared."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="saved_searches", db_index=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_shared = models.BooleanField(default=False)
    query = models.TextField()
    # Their keys. None stands for all that are loaded when it runs.
    jurisdictions = models.JSONField(default=list)
    within_pk = models.BigIntegerField(null=True)
    as_of = models.DateField(null=True)
    # A primary key for some of `search.finding.FILTERS`.
    filters = models.JSONField(default=dict)
    # The subtree and those filters in words, as they were called when it was saved.
    narrowed_to = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SavedSearchQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_saved_search_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("saved-search", args=[self.pk])

    @property
    def can_be_shared(self) -> bool:
        """The hits of a filter such as a tag would show others what a blind project hides from them."""
        return not self.filters


class SearchRun(models.Model):
    search = models.ForeignKey(SavedSearch, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()
    # The name of the user.
    run_by = models.TextField()
    run_at = models.DateTimeField(auto_now_add=True)
    # The day whose law it searched.
    day = models.DateField()
    # The keys of those that it searched, and a `saved_searches.recording.SearchedEdition` for each of their editions.
    jurisdictions = models.JSONField()
    editions = models.JSONField()
    count = models.PositiveIntegerField()
    # False if the hits were cut at a limit.
    is_complete = models.BooleanField()
    # How many hits have each `saved_searches.comparing.Change` since the run before.
    changes = models.JSONField()
    # Each is a `saved_searches.comparing.RecordedHit`: the best first, and then those that are gone.
    hits = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["search", "number"], name="one_search_run_per_number")]

    def __str__(self) -> str:
        return f"{self.search} {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("saved-search", args=[self.search_id], query={"run": self.number})

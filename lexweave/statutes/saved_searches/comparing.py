"""What has become of a search's hits since its last run."""

from collections.abc import Sequence
from typing import TypedDict

from django.db import models
from django.utils.translation import gettext_lazy


class Change(models.TextChoices):
    NEW = "new", gettext_lazy("New hit")
    AMENDED = "amended", gettext_lazy("Amended hit")
    RENUMBERED = "renumbered", gettext_lazy("Renumbered hit")
    GONE = "gone", gettext_lazy("No longer found")


class RecordedHit(TypedDict):
    pk: int
    jurisdiction: str
    id: str
    citation: str
    heading: str
    edition: str
    # Of its heading and text, apart from their spacing.
    digest: str
    # A `Change`, or empty.
    change: str


def compared(
    hits: Sequence[RecordedHit], is_complete: bool, earlier: Sequence[RecordedHit], was_complete: bool
) -> list[RecordedHit]:
    """The hits with their changes, and then those that are gone.

    What a run that was cut lacks may lie past its limit, so that makes nothing new or gone.
    """
    left = {hit["pk"]: hit for hit in earlier if hit["change"] != Change.GONE}
    # A jurisdiction that was deleted and imported again has the same ids under other primary keys.
    current = {hit["pk"] for hit in hits}
    by_id = {(hit["jurisdiction"], hit["id"]): pk for pk, hit in left.items() if pk not in current}
    marked: list[RecordedHit] = []
    for hit in hits:
        before = left.pop(hit["pk"], None) or left.pop(by_id.get((hit["jurisdiction"], hit["id"]), 0), None)
        marked.append({**hit, "change": _change(hit, before, was_complete)})
    if is_complete:
        marked += [{**hit, "change": Change.GONE.value} for hit in left.values()]
    return marked


def _change(hit: RecordedHit, before: RecordedHit | None, was_complete: bool) -> str:
    if before is None:
        return Change.NEW.value if was_complete else ""
    if before["digest"] != hit["digest"]:
        return Change.AMENDED.value
    return Change.RENUMBERED.value if before["id"] != hit["id"] else ""

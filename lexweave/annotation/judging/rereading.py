"""Judgments whose provision has been amended since they were made."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from lexweave.accounts.models import User
from lexweave.annotation.models import Judgment, Project
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Amendment, Change, Provision


def amended_since() -> Exists:
    """For a query of judgments. A new number alone is no reason to read again."""
    # Editions are numbered in the order of their import.
    later = Amendment.objects.filter(
        provision=OuterRef("provision"), edition__gt=OuterRef("wording_since"), change=Change.CHANGED
    )
    return Exists(later)


def on_amended_words(project: Project) -> QuerySet[Judgment]:
    """All finished ones, whether or not the project still covers their provision."""
    return project.judgments.filter(amended_since(), finished=True)


def outdated(project: Project, reader: User | None = None) -> QuerySet[Judgment]:
    """Those to be read again that the reader may see, in document order."""
    covered = project.selection.provisions().filter(pk=OuterRef("provision"), repealed=False)
    judgments = _visible(project, reader, on_amended_words(project).filter(Exists(covered)))
    return judgments.order_by("provision__jurisdiction__key", "provision__position", "annotator")


def on_repealed(project: Project, reader: User | None = None) -> QuerySet[Judgment]:
    judgments = project.judgments.filter(finished=True, provision__repealed=True)
    return _visible(project, reader, judgments).order_by("provision", "annotator")


def previous_wordings(provision_ids: Collection[int]) -> dict[int, int]:
    """For each that has been amended, the `since_id` that it had before its latest amendment."""
    amendments = Amendment.objects.filter(change=Change.CHANGED, before__isnull=False).order_by("edition")
    rows = amendments.values_list("provision", "before__since")
    return {pk: since_id for chunk in chunks(provision_ids) for pk, since_id in rows.filter(provision__in=chunk)}


def _visible(project: Project, reader: User | None, judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
    return judgments if reader is None or project.shows_all_to(reader) else judgments.filter(annotator=reader)


def first_unread_amendment(provision: Provision, wording_since: int) -> Amendment | None:
    if wording_since == provision.since_id:
        return None
    later = provision.amendments.filter(edition__gt=wording_since, change=Change.CHANGED)
    return later.select_related("before").order_by("edition").first()

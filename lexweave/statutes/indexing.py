"""Keeping the search index, the citations and the suggested headings up with the law.

This follows an import's commit in short transactions, so that saves get in between. What one run leaves undone, the
next one does.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F

from lexweave.formats.references import references
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.headings import suggest_headings
from lexweave.ml.text.terms import spaced_terms
from lexweave.pages.locks import Lock, lock
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Citation, IndexEntry, Jurisdiction, Provision
from lexweave.statutes.search.engines import Terms, engine

# On SQLite, every save waits for one such transaction.
WRITTEN_AT_ONCE = 100


class _Found(NamedTuple):
    terms: tuple[Any, ...]
    heading: str
    citations: list[tuple[Any, ...]]


def forget(provision_ids: Collection[int]) -> None:
    for chunk in chunks(provision_ids):
        IndexEntry.objects.filter(provision__in=chunk).delete()
        Citation.objects.filter(provision__in=chunk).delete()


def index_pending(monitor: Monitor = SILENT) -> int:
    """Returns how many provisions it indexed."""
    indexed, pending = 0, list(Jurisdiction.objects.unindexed())
    for at, jurisdiction in enumerate(pending):
        stage = Stage(monitor, at / len(pending), (at + 1) / len(pending))
        wanted = jurisdiction.provisions.filter(entry=None).order_by("position")
        batches = list(chunks(wanted.values_list("pk", flat=True)))
        for done, batch in enumerate(batches):
            stage.progress(done / len(batches), f"Indexing {jurisdiction} for search")
            indexed += _index(jurisdiction, batch)
        Jurisdiction.objects.filter(pk=jurisdiction.pk, revision=jurisdiction.revision).update(
            indexed_revision=F("revision")
        )
    return indexed


def rebuild(monitor: Monitor = SILENT) -> int:
    """This also frees the room that superseded words take in the index."""
    _mark_all_unindexed()
    write_in_batches(list(IndexEntry.objects.values_list("provision", flat=True)), _forget_locked)
    with transaction.atomic():
        # Again, since an import may have indexed something meanwhile.
        _mark_all_unindexed()
        IndexEntry.objects.all().delete()
        Citation.objects.all().delete()
        engine().clear()
    return index_pending(monitor)


@transaction.atomic
def _mark_all_unindexed() -> None:
    lock(Lock.JURISDICTION, *Jurisdiction.objects.values_list("pk", flat=True))
    Jurisdiction.objects.update(revision=F("revision") + 1)


def _forget_locked(provision_ids: Collection[int]) -> None:
    lock(Lock.JURISDICTION, *Provision.objects.filter(pk__in=provision_ids).values_list("jurisdiction", flat=True))
    forget(provision_ids)


def _index(jurisdiction: Jurisdiction, ids: Sequence[int]) -> int:
    rows = list(
        Provision.objects.in_force()
        .filter(pk__in=ids)
        .order_by("position")
        .values_list("pk", "code", "heading", "text")
    )
    headless = {pk: text for pk, _, heading, text in rows if text and not heading}
    suggested = dict(zip(headless, suggest_headings(list(headless.values())), strict=True))
    search = engine()
    terms = {
        pk: search.values(Terms(jurisdiction.pk, spaced_terms(heading), spaced_terms(text)))
        for pk, _, heading, text in rows
    }
    cited = {pk: [(code, *target) for target in {own.target for own in references(text)}] for pk, code, _, text in rows}
    found = {pk: _Found(terms[pk], suggested.get(pk, ""), cited[pk]) for pk in terms}
    return sum(_store(jurisdiction, dict(part)) for part in chunks(found.items(), WRITTEN_AT_ONCE))


@transaction.atomic
def _store(jurisdiction: Jurisdiction, found: Mapping[int, _Found]) -> int:
    lock(Lock.JURISDICTION, jurisdiction.pk)
    # If an import has come between, these may be old words, and it indexes what is left itself.
    if not Jurisdiction.objects.filter(pk=jurisdiction.pk, revision=jurisdiction.revision).exists():
        return 0
    entries = IndexEntry.objects.filter(provision__in=list(found)).values_list("provision", "pk")
    indexed = dict(entries.all())
    new = {pk: own for pk, own in found.items() if pk not in indexed}
    bulk.insert(IndexEntry, ["provision_id", "heading"], [(pk, own.heading) for pk, own in new.items()])
    engine().add([(entry, *new[pk].terms) for pk, entry in entries.order_by("pk") if pk in new])
    columns = ["provision_id", "code_id", "number", "title", "law", "is_article"]
    bulk.insert(Citation, columns, [(pk, *row) for pk, own in new.items() for row in own.citations])
    return len(new)

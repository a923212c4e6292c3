"""Keeping the search index, the citations and the suggested headings up with the law.

This follows an import's commit in short transactions, so that saves get in between. What one run leaves undone, the
next one does.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import BigIntegerField, F, Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from lexweave.formats.references import references
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.headings import suggest_headings
from lexweave.ml.text.terms import spaced_terms
from lexweave.pages.locks import Lock, lock
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Citation, EarlierWording, IndexEntry, Jurisdiction, Provision
from lexweave.statutes.search.engines import Terms, engine

# On SQLite, every save waits for one such transaction.
WRITTEN_AT_ONCE = 100
# Asked for `wording IS NULL`, SQLite goes through that column's index, in which nearly every row is null.
_OF_LATEST_WORDS = Exact(Coalesce("wording", 0, output_field=BigIntegerField()), 0)


class _Wanted(NamedTuple):
    """What an `IndexEntry` stands for."""

    provision: int
    # That of an earlier wording.
    wording: int | None
    is_past: bool


class _Found(NamedTuple):
    terms: tuple[Any, ...]
    heading: str
    citations: list[tuple[Any, ...]]


def forget(provision_ids: Collection[int]) -> None:
    """Their latest words. An earlier wording never changes, so its entry stays."""
    for chunk in chunks(provision_ids):
        IndexEntry.objects.filter(provision__in=chunk).delete()
        IndexEntry.objects.filter(_OF_LATEST_WORDS, past_of__in=chunk).delete()
        Citation.objects.filter(_OF_LATEST_WORDS, provision__in=chunk).delete()


def index_pending(monitor: Monitor = SILENT) -> int:
    """Returns how many wordings it indexed."""
    indexed, pending = 0, list(Jurisdiction.objects.unindexed())
    for index, jurisdiction in enumerate(pending):
        stage = Stage(monitor, index / len(pending), (index + 1) / len(pending))
        batches = list(chunks(_unindexed(jurisdiction)))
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
    write_in_batches(
        list(IndexEntry.objects.exclude(provision=None).values_list("provision", flat=True)), _forget_locked
    )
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


def _unindexed(jurisdiction: Jurisdiction) -> list[_Wanted]:
    """The law in force first."""
    past = set(IndexEntry.objects.filter(past_of__jurisdiction=jurisdiction).values_list("past_of", "wording"))
    latest = jurisdiction.provisions.filter(entry=None).order_by("position").values_list("pk", "repealed")
    earlier = EarlierWording.objects.filter(since__code__jurisdiction=jurisdiction).order_by("pk")
    wanted = [_Wanted(pk, None, repealed) for pk, repealed in latest]
    wanted += [_Wanted(provision, pk, True) for provision, pk in earlier.values_list("provision", "pk")]
    return sorted((entry for entry in wanted if entry[:2] not in past), key=lambda entry: entry.is_past)


def _index(jurisdiction: Jurisdiction, wanted: Sequence[_Wanted]) -> int:
    latest = Provision.objects.filter(pk__in=[entry.provision for entry in wanted if not entry.wording])
    earlier = EarlierWording.objects.filter(pk__in=[entry.wording for entry in wanted if entry.wording])
    stored: dict[tuple[int, int | None], tuple[int, str, str]] = {}
    for pk, code, heading, text in latest.values_list("pk", "code", "heading", "text"):
        stored[pk, None] = code, heading, text
    for provision, pk, code, heading, text in earlier.values_list(
        "provision", "pk", "provision__code", "heading", "text"
    ):
        stored[provision, pk] = code, heading, text
    words = {entry: stored[entry.provision, entry.wording] for entry in wanted if entry[:2] in stored}
    headless = {entry: text for entry, (_, heading, text) in words.items() if text and not (heading or entry.is_past)}
    suggested = dict(zip(headless, suggest_headings(list(headless.values())), strict=True))
    search, found = engine(), {}
    for entry, (code, heading, text) in words.items():
        terms = search.values(Terms(jurisdiction.pk, spaced_terms(heading), spaced_terms(text)))
        targets = {reference.target for reference in references(text)}
        found[entry] = _Found(terms, suggested.get(entry, ""), [(code, *target) for target in targets])
    return sum(_store(jurisdiction, dict(part)) for part in chunks(found.items(), WRITTEN_AT_ONCE))


@transaction.atomic
def _store(jurisdiction: Jurisdiction, found: Mapping[_Wanted, _Found]) -> int:
    lock(Lock.JURISDICTION, jurisdiction.pk)
    # If an import has come between, these may be old words, and it indexes what is left itself.
    if not Jurisdiction.objects.filter(pk=jurisdiction.pk, revision=jurisdiction.revision).exists():
        return 0
    pks = [entry.provision for entry in found]
    columns = ["provision_id", "past_of_id", "wording_id"]
    indexed = set(IndexEntry.objects.filter(Q(provision__in=pks) | Q(past_of__in=pks)).values_list(*columns))
    new = {_columns(entry): parts for entry, parts in found.items() if _columns(entry) not in indexed}
    rows = [(*entry, parts.heading) for entry, parts in new.items()]
    entries = bulk.insert(IndexEntry, [*columns, "heading"], rows, f"RETURNING id, {', '.join(columns)}")
    engine().add([(entry[0], *new[entry[1:]].terms) for entry in sorted(entries)])
    citations = [
        (provision or past_of, wording, *citation)
        for (provision, past_of, wording), parts in new.items()
        for citation in parts.citations
    ]
    bulk.insert(Citation, ["provision_id", "wording_id", "code_id", "number", "title", "law", "is_article"], citations)
    return len(new)


def _columns(entry: _Wanted) -> tuple[int | None, ...]:
    return (None, entry.provision, entry.wording) if entry.is_past else (entry.provision, None, None)

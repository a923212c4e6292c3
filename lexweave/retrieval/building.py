"""Building a jurisdiction's index, and registering it in place of the one before."""

from contextlib import suppress

from django.db import transaction

from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.retrieval.index import FORMAT, CodeIndex, build_index
from lexweave.pages.locks import Lock, lock
from lexweave.retrieval import files
from lexweave.retrieval.documents import digest_of, documents_in
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.states import IndexState, site_encoder, stamp_of
from lexweave.statutes.models import Jurisdiction


def build(state: IndexState, with_meaning: bool, monitor: Monitor = SILENT) -> None:
    """The stamp was read before the law is, so an index that an import overtakes is never taken for current."""
    monitor.progress(0, f"Reading {state.jurisdiction}")
    documents = documents_in(state.jurisdiction.pk)
    index = build_index(documents, with_meaning, _earlier(state, with_meaning), monitor)
    name, size = files.save_index(index, [digest_of(document) for document in documents])
    built = StoredIndex(
        jurisdiction=state.jurisdiction,
        name=name,
        format=FORMAT,
        revision=state.stamp.revision,
        correction=state.stamp.correction,
        has_meaning=index.vectors is not None,
        encoder_tried=site_encoder() if with_meaning else "",
        provisions=len(index.keys),
        bytes=size,
    )
    if not _register(built):
        files.discard(name)
    files.discard_unused_archives()


def _earlier(state: IndexState, with_meaning: bool) -> CodeIndex | None:
    """Vectors take the longest to make. For words, the latest index has the most to give."""
    for stored in state.stored if with_meaning else sorted(state.stored, key=stamp_of, reverse=True):
        with suppress(files.IndexLost):
            return files.open_index(stored.name)
    return None


@transaction.atomic
def _register(built: StoredIndex) -> bool:
    """Returns False if its jurisdiction is gone, or if another process has registered an index that is as good."""
    lock(Lock.JURISDICTION, built.jurisdiction_id)
    if not Jurisdiction.objects.filter(pk=built.jurisdiction_id).exists():
        return False
    others = StoredIndex.objects.filter(jurisdiction=built.jurisdiction_id)
    others.exclude(format=FORMAT).delete()
    if any(_makes_needless(other, built) for other in others.all()):
        return False
    for other in others.all():
        if other.has_meaning == built.has_meaning or (built.has_meaning and stamp_of(other) <= stamp_of(built)):
            other.delete()
        elif other.has_meaning and built.encoder_tried and stamp_of(other) == stamp_of(built):
            # The site has changed to an encoder that cannot be loaded, and the old one's vectors are of no use.
            other.delete()
    built.save()
    return True


def _makes_needless(other: StoredIndex, built: StoredIndex) -> bool:
    if built.has_meaning and not other.has_meaning:
        return False
    if stamp_of(other) != stamp_of(built):
        return stamp_of(other) > stamp_of(built)
    return not built.encoder_tried or (other.has_meaning and other.encoder_tried == built.encoder_tried)

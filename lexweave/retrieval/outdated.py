"""Using an index that an import has overtaken, for the provisions that the import left alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.retrieval import files
from lexweave.retrieval.documents import digest_of, read_documents
from lexweave.retrieval.indexes import warm_index
from lexweave.retrieval.states import IndexState, stamp_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision


@dataclass(frozen=True)
class OutdatedIndex:
    index: CodeIndex
    # Of the wording that each of its keys had.
    digests: np.ndarray


def outdated_index(state: IndexState) -> OutdatedIndex | None:
    stored = max(state.stored, key=stamp_of, default=None)
    if stored and (index := warm_index(stored)) and (digests := files.digests_in(stored.name)) is not None:
        return OutdatedIndex(index, digests)
    return None


def read_unchanged(outdated: Sequence[OutdatedIndex], keys: Sequence[int]) -> dict[int, Document]:
    """It leaves out each provision of these indexes that has been repealed or reworded since."""
    documents = read_documents(keys)
    if not outdated:
        return documents
    for chunk in chunks(documents):
        for repealed in Provision.objects.filter(pk__in=chunk, repealed=True).values_list("pk", flat=True):
            del documents[repealed]
    for earlier in outdated:
        rows = np.flatnonzero(np.isin(earlier.index.keys, list(documents)))
        for key, digest in zip(earlier.index.keys[rows].tolist(), earlier.digests[rows].tolist(), strict=True):
            if digest != digest_of(documents[key]):
                del documents[key]
    return documents

"""What the models know of a provision: the terms of its text, of its heading and of the headings above it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from lexweave.ml.retrieval.documents import Document, Read
from lexweave.ml.retrieval.index import CodeIndex, term_counts

_NO_DOCUMENT = Document(0, "", "", "")


@dataclass(frozen=True)
class Features:
    """Counts of terms, with a row for each provision."""

    text: sparse.csr_array
    heading: sparse.csr_array
    context: sparse.csr_array
    # Without columns where the ranking goes by words alone.
    vectors: np.ndarray

    def __len__(self) -> int:
        return self.text.shape[0]

    def __getitem__(self, rows: np.ndarray) -> "Features":
        return Features(self.text[rows], self.heading[rows], self.context[rows], self.vectors[rows])

    @property
    def fields(self) -> tuple[sparse.csr_array, ...]:
        return self.text, self.heading, self.context

    @cached_property
    def frequencies(self) -> sparse.csr_array:
        """A row for each field: how many of the provisions have each term."""
        rows = [np.bincount(field.indices, minlength=field.shape[1]) for field in self.fields]
        return sparse.csr_array(np.array(rows, np.int32))


@dataclass(frozen=True)
class Background:
    """How common each term is in the codes at hand. Its arrays have a row for each field."""

    frequencies: np.ndarray
    provisions: int

    @classmethod
    def of(cls, codes: Sequence[Features]) -> "Background":
        frequencies = sum((code.frequencies for code in codes[1:]), codes[0].frequencies)
        return cls(frequencies.toarray().astype(np.float32), sum(map(len, codes)))

    @cached_property
    def rarity(self) -> np.ndarray:
        """Zero for a term that no provision has, so that a definition is not judged by words that match nothing."""
        return np.log((2 + self.provisions) / (1 + self.frequencies)) * (self.frequencies > 0)

    def tfidf(self, features: Features) -> list[sparse.csr_array]:
        """Of each field, with rows of unit length. A count c weighs 1 + log c."""
        weighted = [
            with_values(field, np.log(np.e * field.data, dtype=np.float32) * rarity[field.indices])
            for field, rarity in zip(features.fields, self.rarity, strict=True)
        ]
        return [divide_rows(field, np.sqrt(squared_lengths(field))) for field in weighted]


_known: WeakKeyDictionary[CodeIndex, Features] = WeakKeyDictionary()


def code_features(index: CodeIndex, read: Read, with_meaning: bool) -> Features:
    """Headings are read once for each index, and kept as long as it is."""
    if index not in _known:
        keys = index.keys.tolist()
        found = read(keys)
        documents = [found.get(key, _NO_DOCUMENT) for key in keys]
        headings = _counts_of_repeated([document.heading for document in documents])
        contexts = _counts_of_repeated([document.context for document in documents])
        _known[index] = Features(index.counts, headings, contexts, _no_vectors(len(keys)))
    if with_meaning and index.vectors is not None:
        return replace(_known[index], vectors=index.vectors)
    return _known[index]


def text_features(texts: Sequence[str], vectors: np.ndarray | None) -> Features:
    """The words of a definition or an example may stand in any field of a relevant provision."""
    counts = term_counts(texts)
    return Features(counts, counts, counts, _no_vectors(len(texts)) if vectors is None else vectors)


def stacked(parts: Sequence[Features]) -> Features:
    fields = zip(*(part.fields for part in parts), strict=True)
    text, heading, context = (sparse.vstack(field, format="csr") for field in fields)
    return Features(text, heading, context, np.concatenate([part.vectors for part in parts]))


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def squared_lengths(matrix: sparse.csr_array) -> np.ndarray:
    return with_values(matrix, matrix.data**2).sum(axis=1)


def divide_rows(matrix: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    return with_values(matrix, matrix.data / np.repeat(np.maximum(divisors, 1e-6), np.diff(matrix.indptr)))


def _counts_of_repeated(texts: Sequence[str]) -> sparse.csr_array:
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    return term_counts(list(rows))[np.array([rows[text] for text in texts], int)]


def _no_vectors(count: int) -> np.ndarray:
    return np.empty((count, 0), np.float32)

"""For each term and pair, the provisions that hold it, with its BM25F weight in each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.terms import terms_and_pairs
from lexweave.ml.retrieval.weights import Weights

# BM25's k1, and its b for headings.
SATURATION = 1.0
HEADING_DAMPING = 0.5
# A weight is between 0 and 1, and is kept in a byte.
LEVELS = 255


@dataclass(frozen=True)
class Postings:
    # Sorted. The postings of `terms[i]` are those from `starts[i]` to `starts[i + 1]`.
    terms: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    levels: np.ndarray

    def ranges(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each term's postings start and end. The range of an unknown term is empty."""
        return self.starts[self.terms.searchsorted(terms)], self.starts[self.terms.searchsorted(terms, "right")]

    def scores(self, terms: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
        starts, ends = self.ranges(terms)
        slices = list(map(slice, starts.tolist(), ends.tolist()))
        if not slices:
            return np.zeros(size)
        gains = (weights / LEVELS).repeat(ends - starts)
        gains *= np.concatenate([self.levels[part] for part in slices])
        return np.bincount(np.concatenate([self.rows[part] for part in slices], dtype=np.intp), gains, size)


def build_postings(documents: Sequence[Document], weights: Weights, shares: np.ndarray) -> tuple[Postings, np.ndarray]:
    """Also returns the number of terms in each text. A document gets only its `shares` of the weights."""
    fields = (
        ([document.context for document in documents], weights.context, 0.0),
        ([document.heading for document in documents], weights.heading, HEADING_DAMPING),
        ([document.text for document in documents], 1.0, weights.length_damping),
    )
    # An occurrence is one number, of its term, its row and its field, since plain numbers sort fastest.
    packed = []
    worth = np.zeros((len(documents), 4), np.float32)
    for field, (texts, weight, damping) in enumerate(fields):
        terms, pairs = terms_and_pairs(texts)
        lengths = np.bincount(terms.rows, minlength=len(documents))
        relative_lengths = lengths * np.count_nonzero(lengths) / max(lengths.sum(), 1)
        worth[:, field] = weight / (1 - damping + damping * relative_lengths)
        for found in (terms, pairs):
            packed.append(found.terms.astype(np.uint64) << 32 | (found.rows.astype(np.uint32) << 2 | field))
    occurrences = np.concatenate(packed)
    packed.clear()
    occurrences.sort()
    firsts = _firsts(occurrences >> 2)
    frequencies = np.add.reduceat(worth.ravel()[occurrences.astype(np.uint32)], firsts)
    occurrences = occurrences[firsts]
    rows = (occurrences.astype(np.uint32) >> 2).astype(np.int32)
    levels = np.ceil(LEVELS * shares[rows] * frequencies / (frequencies + SATURATION)).astype(np.uint8)
    numbers = (occurrences >> 32).astype(np.uint32)
    starts = _firsts(numbers)
    return Postings(numbers[starts], np.append(starts, len(rows)).astype(np.int32), rows, levels), lengths


def _firsts(ordered: np.ndarray) -> np.ndarray:
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(is_first)

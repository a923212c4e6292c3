"""The first stage: the provisions whose words match best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.queries import Query


@dataclass(frozen=True)
class Scope:
    """Where a query looks."""

    indexes: Sequence[CodeIndex]
    # For each index, which of its rows may be found. None allows all.
    allowed: Sequence[np.ndarray] | None = None


@dataclass(frozen=True)
class Shortlist:
    # For each provision, the position of its index in the scope, its row there, and its score for words.
    codes: np.ndarray
    rows: np.ndarray
    scores: np.ndarray

    def located(self, scope: Scope) -> list[tuple[CodeIndex, int]]:
        return [(scope.indexes[code], row) for code, row in zip(self.codes.tolist(), self.rows.tolist(), strict=True)]


def by_words(query: Query, scope: Scope, size: int) -> Shortlist:
    return _best(
        (index.postings.scores(query.terms, query.gains, len(index.keys)) for index in scope.indexes), scope, size
    )


def widened(shortlist: Shortlist, vector: np.ndarray, encoder: str, scope: Scope, size: int) -> Shortlist:
    """Filled up to `size` with the nearest in meaning. This reads every vector, so it is for when words find little."""
    cosines = []
    for code, index in enumerate(scope.indexes):
        is_comparable = index.encoder == encoder
        near = index.vectors @ vector if index.vectors is not None and is_comparable else np.zeros(len(index.keys))
        near[shortlist.rows[shortlist.codes == code]] = 0
        cosines.append(near)
    more = _best(cosines, scope, size - len(shortlist.rows))
    return Shortlist(
        np.append(shortlist.codes, more.codes),
        np.append(shortlist.rows, more.rows),
        np.append(shortlist.scores, np.zeros(len(more.rows))),
    )


def _best(scores_by_index: Iterable[np.ndarray], scope: Scope, size: int) -> Shortlist:
    """Best first, and in document order among equals. A score of 0 is no match."""
    codes = [np.empty(0, int)]
    rows = [np.empty(0, int)]
    scores = [np.empty(0)]
    for code, all_scores in enumerate(scores_by_index):
        if scope.allowed is not None:
            all_scores = all_scores * scope.allowed[code]
        lowest = np.partition(all_scores, -size)[-size] if len(all_scores) > size else 0
        best = np.flatnonzero(all_scores >= lowest if lowest > 0 else all_scores > 0)
        codes.append(np.full(len(best), code))
        rows.append(best)
        scores.append(all_scores[best])
    joined = np.concatenate(scores)
    order = (-joined).argsort(kind="stable")[:size]
    return Shortlist(np.concatenate(codes)[order], np.concatenate(rows)[order], joined[order])

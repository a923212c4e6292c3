"""Sets of tags as rows of a matrix, and how alike two sets are."""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from scipy import sparse

# From the size of two sets' intersection and their own sizes, none of which is 0, to between 0 and 1.
Similarity = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
# A set has twice as many subsets with each further member.
SMALL = 6
CHUNK = 512


def jaccard(shared: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return shared / (first + second - shared)


def masi(shared: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Passonneau's: Jaccard, times 1 for equal sets, 2/3 if one holds the other and 1/3 if they only overlap."""
    return jaccard(shared, first, second) * (1 + (shared == first) + (shared == second)) / 3


def incidence(sets: Sequence[Collection[Any]]) -> tuple[sparse.csr_array, list[Any]]:
    """Sets × labels, and the label of each column."""
    labels = sorted(set().union(*sets), key=str)
    column_of = {label: column for column, label in enumerate(labels)}
    columns = np.array([column_of[label] for label_set in sets for label in label_set], np.int32)
    starts = np.cumsum([0, *map(len, sets)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(sets), len(labels))), labels


def distinct(sets: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Each different row once, and for every row which of those it is."""
    # Two different sets have the same sum of random 64-bit numbers about once in 10^19 times.
    marks = np.random.default_rng(0).integers(0, 2**64, sets.shape[1], np.uint64)
    sums = np.concatenate([np.zeros(1, np.uint64), marks[sets.indices].cumsum()])
    _, firsts, which = np.unique(np.diff(sums[sets.indptr]), return_index=True, return_inverse=True)
    return sets[firsts], which


def summed_similarity(sets: sparse.csr_array, weights: np.ndarray, similarity: Similarity) -> float:
    """Over every ordered pair of rows, times both their weights. Only large sets are compared one by one."""
    sizes, transposed = np.diff(sets.indptr), sets.T.tocsr()
    small, large = np.flatnonzero(sizes <= SMALL), np.flatnonzero(sizes > SMALL)
    total = _among_small(sets[small], weights[small], similarity)
    # A small set never has its own turn, so a pair with one counts twice.
    partners = weights * (1 + (sizes <= SMALL))
    for start in range(0, len(large), CHUNK):
        shared = (sets[large[start : start + CHUNK]] @ transposed).tocoo()
        rows, columns = large[shared.row + start], shared.col
        total += weights[rows] * partners[columns] @ similarity(shared.data, sizes[rows], sizes[columns])
    return total


def _among_small(sets: sparse.csr_array, weights: np.ndarray, similarity: Similarity) -> float:
    """Two sets that share s members share C(s, j) subsets of j, so counting by subset gives the counts by s."""
    sets.sort_indices()
    sizes, moments = np.diff(sets.indptr), {}
    groups = [(size, sizes == size) for size in range(1, SMALL + 1)]
    members = {size: sets[rows].indices.reshape(-1, size) for size, rows in groups}
    for j in range(1, SMALL + 1):
        parts = [(size, rows, list(part)) for size, rows in groups for part in combinations(range(size), j)]
        subsets = np.vstack([members[size][:, part] for size, _, part in parts])
        which = np.zeros(len(subsets), int)
        for column in subsets.T:
            which = np.unique(which * sets.shape[1] + column, return_inverse=True)[1]
        columns = np.concatenate([sizes[rows] - 1 for _, rows, _ in parts])
        held = np.concatenate([weights[rows] for _, rows, _ in parts])
        by_size = np.bincount(which * SMALL + columns, held, SMALL * (which.max(initial=0) + 1)).reshape(-1, SMALL)
        moments[j] = by_size.T @ by_size
    total = 0.0
    for shared in range(1, SMALL + 1):
        pairs = np.sum([(-1) ** (j - shared) * comb(j, shared) * moments[j] for j in range(shared, SMALL + 1)], axis=0)
        first, second = np.mgrid[shared : SMALL + 1, shared : SMALL + 1]
        total += (pairs[first - 1, second - 1] * similarity(np.array(shared), first, second)).sum()
    return total

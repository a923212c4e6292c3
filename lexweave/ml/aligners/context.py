"""What a provision's surroundings say about it: its neighbours, its chapter, and its likes in other jurisdictions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Unit
from lexweave.ml.monitor import Monitor

# The most similarities that are held at once.
CELLS = 2**24
MUTUAL_BONUS, CYCLE_BONUS = 2, 1
# On either side.
LIKE_NEIGHBOURS = 4


def slices(rows: int, columns: int) -> Iterator[slice]:
    """Of the rows of a matrix that is too large to hold."""
    step = max(CELLS // max(columns, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def by_jurisdiction(units: Sequence[Unit]) -> dict[str, np.ndarray]:
    keys = np.array([unit.jurisdiction for unit in units])
    return {str(key): np.flatnonzero(keys == key) for key in np.unique(keys)}


def with_neighbours(vectors: np.ndarray, units: Sequence[Unit], weight: float) -> np.ndarray:
    """A section is often on the subject of the next. Titles are not: many codes list them by the alphabet."""
    pairs = [
        (a, b) for family in _siblings(units) for a, b in pairwise(family) if not (units[a].outline or units[b].outline)
    ]
    if not pairs:
        return vectors
    following = sparse.csr_array((np.ones(len(pairs), np.float32), np.transpose(pairs)), (len(units), len(units)))
    return _moved(vectors, normalize(following + following.T, "l1") @ vectors, weight)


def with_like_neighbours(vectors: np.ndarray, units: Sequence[Unit], weight: float) -> np.ndarray:
    """Each section moves towards those around it, as far as they are like it.

    A run of sections on one subject so draws together, while a section that stands alone among others stays as it is.
    """
    pulls = sparse.csr_array((len(units), len(units)), dtype=np.float32)
    for distance, (first, second) in enumerate(sibling_pairs(units, LIKE_NEIGHBOURS), start=1):
        cosines = np.einsum("ij,ij->i", vectors[first], vectors[second]).clip(0)
        following = sparse.csr_array((cosines / np.float32(distance**0.5), (first, second)), pulls.shape)
        pulls += following + following.T
    return _moved(vectors, pulls @ vectors, weight)


def surroundings(units: Sequence[Unit], reach: int) -> sparse.csr_array:
    """Its rows average over each section and up to `reach` siblings on either side. A title stands alone."""
    near = sparse.eye_array(len(units), dtype=np.float32, format="csr")
    for first, second in sibling_pairs(units, reach):
        following = sparse.csr_array((np.ones(len(first), np.float32), (first, second)), near.shape)
        near += following + following.T
    return normalize(near, "l1")


def sibling_pairs(units: Sequence[Unit], reach: int) -> Iterator[np.ndarray]:
    """For each distance up to `reach`: the sections, and their siblings that come so much later."""
    families = [[unit for unit in siblings if not units[unit].outline] for siblings in _siblings(units)]
    for distance in range(1, reach + 1):
        pairs = [pair for family in families for pair in zip(family, family[distance:], strict=False)]
        yield np.array(pairs, np.int64).reshape(-1, 2).T


def apart_from_siblings(vectors: np.ndarray, units: Sequence[Unit], weight: float) -> np.ndarray:
    """Less of what its whole chapter says, and so more of what it says itself."""
    shared = np.zeros_like(vectors)
    for family in _siblings(units):
        shared[family] = vectors[family].sum(axis=0)
    return _moved(vectors, normalize(shared, copy=False), -weight)


def with_recurrence(vectors: np.ndarray, units: Sequence[Unit], weight: float, monitor: Monitor) -> np.ndarray:
    """A subject recurs across jurisdictions, so each unit moves towards its best match in every other.

    A match counts for more if it is mutual, and if third jurisdictions lead to it too.
    """
    groups = by_jurisdiction(units)
    if not weight or len(groups) < 2:
        return vectors
    best = np.zeros((len(units), len(groups)), np.int64)
    strengths = np.zeros(best.shape, np.float32)
    homes = np.zeros(len(units), np.int64)
    for column, jurisdiction in enumerate(monitor.each(list(groups), "Looking for the same subjects in")):
        members = groups[jurisdiction]
        there, others = vectors[members], np.setdiff1d(np.arange(len(units)), members)
        best[members, column], homes[members] = members, column
        for part in slices(len(others), len(members)):
            similarities = vectors[others[part]] @ there.T
            best[others[part], column] = members[similarities.argmax(axis=1)]
            strengths[others[part], column] = similarities.max(axis=1).clip(0)
    is_mutual = best[best, homes[:, None]] == np.arange(len(units))[:, None]
    strengths *= 1 + MUTUAL_BONUS * is_mutual + CYCLE_BONUS * cycle_agreement(best)
    pulls = sparse.csr_array((strengths.ravel(), best.ravel(), np.arange(len(units) + 1) * len(groups)))
    pulls.resize(len(units), len(units))
    return _moved(vectors, normalize(pulls, "l1") @ vectors, weight)


def cycle_agreement(best: np.ndarray) -> np.ndarray:
    """The share of third jurisdictions in which a unit's best match has the same best match as the unit itself.

    `best` is units × jurisdictions, and in a unit's own it is the unit.
    """
    jurisdictions = best.shape[1]
    agreeing = sum((best[best[:, third]] == best).astype(np.float32) for third in range(jurisdictions))
    # Going by way of either end always agrees.
    return np.clip(agreeing - 2, 0, None) / max(jurisdictions - 2, 1)


def _siblings(units: Sequence[Unit]) -> list[list[int]]:
    families = defaultdict(list)
    for index, unit in sorted(enumerate(units), key=lambda numbered: numbered[1].position):
        if unit.parent is not None:
            families[unit.jurisdiction, unit.parent].append(index)
    return list(families.values())


def _moved(vectors: np.ndarray, direction: np.ndarray, weight: float) -> np.ndarray:
    """A unit without words stays without a vector."""
    return normalize(vectors + np.float32(weight) * direction * vectors.any(axis=1, keepdims=True), copy=False)

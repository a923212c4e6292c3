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


def slices(rows: int, columns: int) -> Iterator[slice]:
    """Of the rows of a matrix that is too large to hold."""
    step = max(CELLS // max(columns, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def by_jurisdiction(units: Sequence[Unit]) -> dict[str, np.ndarray]:
    places = np.array([unit.jurisdiction for unit in units])
    return {str(place): np.flatnonzero(places == place) for place in np.unique(places)}


def with_neighbours(vectors: np.ndarray, units: Sequence[Unit], weight: float) -> np.ndarray:
    """A section is often on the subject of the next. Titles are not: many codes list them by the alphabet."""
    pairs = [(a, b) for own in _siblings(units) for a, b in pairwise(own) if not (units[a].outline or units[b].outline)]
    if not pairs:
        return vectors
    following = sparse.csr_array((np.ones(len(pairs), np.float32), np.transpose(pairs)), (len(units), len(units)))
    return _moved(vectors, normalize(following + following.T, "l1") @ vectors, weight)


def surroundings(units: Sequence[Unit], reach: int) -> sparse.csr_array:
    """Its rows average over each section and up to `reach` siblings on either side. A title stands alone."""
    pairs = [(unit, unit) for unit in range(len(units))]
    for siblings in _siblings(units):
        sections = [unit for unit in siblings if not units[unit].outline]
        for distance in range(1, reach + 1):
            for first, second in zip(sections, sections[distance:], strict=False):
                pairs += [(first, second), (second, first)]
    near = sparse.csr_array((np.ones(len(pairs), np.float32), np.transpose(pairs)), (len(units), len(units)))
    return normalize(near, "l1")


def apart_from_siblings(vectors: np.ndarray, units: Sequence[Unit], weight: float) -> np.ndarray:
    """Less of what its whole chapter says, and so more of what it says itself."""
    shared = np.zeros_like(vectors)
    for own in _siblings(units):
        shared[own] = vectors[own].sum(axis=0)
    return _moved(vectors, normalize(shared, copy=False), -weight)


def with_recurrence(vectors: np.ndarray, units: Sequence[Unit], weight: float, monitor: Monitor) -> np.ndarray:
    """A subject recurs across jurisdictions, so each unit moves towards its best match in every other."""
    groups = by_jurisdiction(units)
    if not weight or len(groups) < 2:
        return vectors
    pull, total = np.zeros_like(vectors), np.full((len(units), 1), 1e-6, np.float32)
    for place in monitor.each(list(groups), "Looking for the same subjects in"):
        there, others = vectors[groups[place]], np.setdiff1d(np.arange(len(units)), groups[place])
        for part in slices(len(others), len(there)):
            similarity = vectors[others[part]] @ there.T
            best = similarity.argmax(axis=1)
            strength = np.take_along_axis(similarity, best[:, None], axis=1).clip(0)
            pull[others[part]] += strength * there[best]
            total[others[part]] += strength
    return _moved(vectors, pull / total, weight)


def _siblings(units: Sequence[Unit]) -> list[list[int]]:
    families = defaultdict(list)
    for at, unit in sorted(enumerate(units), key=lambda numbered: numbered[1].position):
        if unit.parent is not None:
            families[unit.jurisdiction, unit.parent].append(at)
    return list(families.values())


def _moved(vectors: np.ndarray, direction: np.ndarray, weight: float) -> np.ndarray:
    """A unit without words stays without a vector."""
    return normalize(vectors + np.float32(weight) * direction * vectors.any(axis=1, keepdims=True), copy=False)

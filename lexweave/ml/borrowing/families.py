"""Families of provisions that are nearly the same."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# Of the words of each of two provisions.
NEARLY_IDENTICAL = 0.7


def families_of(pairs: Sequence[tuple[int, int]]) -> list[int]:
    """For each nearly identical pair, the number of its family, from 1. The largest family comes first."""
    if not pairs:
        return []
    members, ends = np.unique(np.ravel(pairs), return_inverse=True)
    ends = ends.reshape(-1, 2)
    graph = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(members), len(members)))
    _, components = connected_components(graph, directed=False)
    ranks = np.argsort(-np.bincount(components), kind="stable").argsort()
    return (ranks[components[ends[:, 0]]] + 1).tolist()

"""Average linkage by cosine, and the grouping on which the linkages of many samples agree."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lexweave.ml.aligners.clustering import one_hot
from lexweave.ml.aligners.latent import unit_rows

# Without k: this many clusters for each square root of the number of units...
CLUSTERS_PER_ROOT = 2.4
# ...but groups whose mean cosine is below the first are never joined, and above the second always.
NEVER_JOINED, ALWAYS_JOINED = 0.2, 0.35
# So many random halves of the vectors are linked.
HALVES = 24


def agreed_labels(vectors: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Each vector's group, from 0.

    One section more or less can change a single linkage widely. So random halves are linked first, and the share of
    them that put two vectors into different groups is added to the distance of the two.
    """
    distances = distances_of(vectors)
    random = np.random.default_rng(seed)
    times_apart = np.zeros(distances.shape, np.uint8)
    for _ in range(HALVES):
        half = random.permutation(len(vectors))[: (len(vectors) + 1) // 2]
        labels = linked_labels(distances[np.ix_(half, half)], k)
        centres = unit_rows(one_hot(labels).T @ vectors[half])
        nearest = (vectors @ centres.T).argmax(axis=1)
        times_apart += nearest[:, None] != nearest
    return linked_labels(distances + times_apart / np.float32(HALVES), k)


def natural_count(vectors: np.ndarray, units: int) -> int:
    """The number of groups for so many units, of which `vectors` may be a sample."""
    if len(vectors) < 2:
        return 1
    heights = _tree(distances_of(vectors))[:, 2]
    fewest, most = (1 + np.count_nonzero(heights > 1 - cosine) for cosine in (NEVER_JOINED, ALWAYS_JOINED))
    return int(np.clip(round(CLUSTERS_PER_ROOT * units**0.5), fewest, most))


def linked_labels(distances: np.ndarray, k: int) -> np.ndarray:
    if len(distances) < 2:
        return np.zeros(len(distances), int)
    return fcluster(_tree(distances), k, "maxclust") - 1


def distances_of(vectors: np.ndarray) -> np.ndarray:
    return (1 - vectors @ vectors.T).clip(0)


def _tree(distances: np.ndarray) -> np.ndarray:
    return linkage(squareform(distances, checks=False), "average")

"""The centres of `auto`'s clusters: found among sections, and then completed and sharpened by their paragraphs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.clustering import one_hot
from lexweave.ml.aligners.context import slices
from lexweave.ml.aligners.features import Features
from lexweave.ml.aligners.latent import unit_rows

# Linkage compares every pair, so of more than this it sees a sample, and the rest join the nearest cluster.
MAX_LINKED = 4000
# Without k: this many clusters for each square root of the number of units...
CLUSTERS_PER_ROOT = 2.4
# ...but groups whose mean cosine is below the first are never joined, and above the second always.
NEVER_JOINED, ALWAYS_JOINED = 0.2, 0.35
REFINEMENTS = 2
# How far a centre moves towards the paragraphs that are nearest to it.
PARAGRAPH_PULL = 0.5
# A group of paragraphs is a subject if it has so many, of two jurisdictions, that on average are this much nearer to
# it than to any centre, and if no centre has this cosine with its own.
FEWEST_PARAGRAPHS = 5
LEAST_GAIN = 0.04
SAME_SUBJECT = 0.68
GROUPS_PER_CLUSTER = 2
# The most clusters, as a share of all, that come from paragraphs alone.
MOST_FROM_PARAGRAPHS = 0.25


def centres_of(
    units: Sequence[Unit], vectors: np.ndarray, features: Features, k: int | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Those that sections gave, and those that only paragraphs did. Together they are at most `k`."""
    usable = np.flatnonzero(vectors.any(axis=1))
    linked = _sample(usable, seed)
    labels = _linked(vectors[linked], k, len(usable))
    centres = unit_rows(one_hot(labels).T @ vectors[linked])
    for _ in range(REFINEMENTS):
        sums = _sums(vectors, centres)
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    centres = unit_rows(centres + np.float32(PARAGRAPH_PULL) * unit_rows(_sums(features.paragraph_vectors, centres)))
    hidden = _hidden_subjects(units, features, centres, seed)
    if k:
        # They take the place of the smallest clusters, if they are larger.
        sizes = np.bincount(nearest(features.paragraph_vectors, centres)[0], minlength=len(centres))
        smallest = np.argsort(sizes, kind="stable")
        hidden = hidden[: k - len(centres) + np.count_nonzero(sizes < FEWEST_PARAGRAPHS)]
        centres = centres[np.sort(smallest[max(len(centres) + len(hidden) - k, 0) :])]
    return centres, hidden


def nearest(vectors: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each, its nearest centre and the cosine with that."""
    columns, closeness = np.zeros(len(vectors), np.int64), np.zeros(len(vectors), np.float32)
    for part in slices(len(vectors), len(centres)):
        cosines = vectors[part] @ centres.T
        columns[part], closeness[part] = cosines.argmax(axis=1), cosines.max(axis=1)
    return columns, closeness


def _hidden_subjects(units: Sequence[Unit], features: Features, centres: np.ndarray, seed: int) -> np.ndarray:
    """The centres of subjects that codes treat inside their long sections, and seldom in one of their own."""
    sample = _sample(np.flatnonzero(features.paragraph_vectors.any(axis=1)), seed)
    vectors = features.paragraph_vectors[sample]
    jurisdictions = np.array([units[unit].jurisdiction for unit in features.paragraphs.owners[sample]])
    closeness = nearest(vectors, centres)[1]
    labels = _linked(vectors, GROUPS_PER_CLUSTER * len(centres), len(vectors))
    found = []
    for label in np.flatnonzero(np.bincount(labels) >= FEWEST_PARAGRAPHS):
        inside = np.flatnonzero(labels == label)
        total = vectors[inside].sum(axis=0)
        # A paragraph is measured against the others, since it is always near to itself.
        gains = (vectors[inside] * unit_rows(total - vectors[inside])).sum(axis=1) - closeness[inside]
        is_new = gains.mean() >= LEAST_GAIN and (centres @ total).max() < SAME_SUBJECT * np.linalg.norm(total)
        if is_new and len(set(jurisdictions[inside])) > 1:
            found.append((float(gains.mean()), total))
    found.sort(key=lambda subject: -subject[0])
    kept = [total for _, total in found[: round(MOST_FROM_PARAGRAPHS * len(centres))]]
    return unit_rows(np.array(kept, np.float32).reshape(len(kept), centres.shape[1]))


def _sample(rows: np.ndarray, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(rows)[:MAX_LINKED])


def _sums(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each centre, of the vectors to which it is the nearest."""
    cells = nearest(vectors, centres)[0], np.arange(len(vectors))
    return sparse.csr_array((np.ones(len(vectors), np.float32), cells), (len(centres), len(vectors))) @ vectors


def _linked(vectors: np.ndarray, k: int | None, units: int) -> np.ndarray:
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    tree = linkage(squareform((1 - vectors @ vectors.T).clip(0), checks=False), "average")
    fewest, most = (1 + np.count_nonzero(tree[:, 2] > 1 - cosine) for cosine in (NEVER_JOINED, ALWAYS_JOINED))
    return fcluster(tree, k or np.clip(round(CLUSTERS_PER_ROOT * units**0.5), fewest, most), "maxclust") - 1

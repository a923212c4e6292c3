"""The centres of `auto`'s clusters: found among sections, and then completed and sharpened by their paragraphs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.clustering import one_hot
from lexweave.ml.aligners.context import slices
from lexweave.ml.aligners.features import Features
from lexweave.ml.aligners.latent import sampled_rows, unit_rows
from lexweave.ml.aligners.linkage import agreed_labels, distances_of, linked_labels, natural_count

# Linkage compares every pair, so of more than this it sees a sample, and the rest join the nearest cluster.
MAX_LINKED = 4000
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
    linked = vectors[sampled_rows(vectors, MAX_LINKED, seed)]
    usable = int(vectors.any(axis=1).sum())
    labels = agreed_labels(linked, k or natural_count(linked, usable), seed)
    centres = unit_rows(one_hot(labels).T @ linked)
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
    sample = sampled_rows(features.paragraph_vectors, MAX_LINKED, seed)
    vectors = features.paragraph_vectors[sample]
    jurisdictions = np.array([units[unit].jurisdiction for unit in features.paragraphs.owners[sample]])
    closeness = nearest(vectors, centres)[1]
    labels = linked_labels(distances_of(vectors), GROUPS_PER_CLUSTER * len(centres))
    found = []
    for label in np.flatnonzero(np.bincount(labels) >= FEWEST_PARAGRAPHS):
        inside = np.flatnonzero(labels == label)
        total = vectors[inside].sum(axis=0)
        # A paragraph is measured against the others, since it is always near to itself.
        gains = (vectors[inside] * unit_rows(total - vectors[inside])).sum(axis=1) - closeness[inside]
        is_new = gains.mean() >= LEAST_GAIN and (centres @ total).max() < SAME_SUBJECT * np.linalg.norm(total)
        if is_new and len(set(jurisdictions[inside])) > 1:
            found.append((float(gains.mean()), _centre_across_codes(vectors, jurisdictions, inside)))
    found.sort(key=lambda subject: -subject[0])
    kept = [centre for _, centre in found[: round(MOST_FROM_PARAGRAPHS * len(centres))]]
    return unit_rows(np.array(kept, np.float32).reshape(len(kept), centres.shape[1]))


def _centre_across_codes(vectors: np.ndarray, jurisdictions: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Of the paragraphs `inside`, with one voice for each jurisdiction, and of each one's nearest further paragraph.

    Most of such a group is usually one long section. Its plain mean would have that code's term, such as "alimony",
    and miss the codes that say "maintenance".
    """
    codes = np.unique(jurisdictions, return_inverse=True)[1]
    by_code = unit_rows(one_hot(codes[inside]).T @ vectors[inside])
    centre = unit_rows(by_code.sum(axis=0, keepdims=True))[0]
    cosines = (vectors @ centre).clip(0)
    cosines[inside] = 0
    cosines_by_code = one_hot(codes).multiply(cosines[:, None]).toarray()
    further = cosines_by_code.max(axis=0) @ vectors[cosines_by_code.argmax(axis=0)]
    return centre + unit_rows(further[None])[0]


def _sums(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each centre, of the vectors to which it is the nearest."""
    cells = nearest(vectors, centres)[0], np.arange(len(vectors))
    return sparse.csr_array((np.ones(len(vectors), np.float32), cells), (len(centres), len(vectors))) @ vectors

"""Second thoughts on each section's best matches: do they match it back, and do its neighbours go there too?"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import sibling_pairs

SHORTLIST = 40
WEAK_MATCH = 0.25
MUTUAL_WEIGHT, NEIGHBOUR_WEIGHT = 0.35, 0.25
# How sharply a section's vote goes to its best matches.
MUTUAL_SHARPNESS, NEIGHBOUR_SHARPNESS = 15, 25
# In sections: a neighbour counts less by a factor of e with each such distance, and not at all beyond the reach.
DISTANCE, REACH = 4, 12


class Shortlists(NamedTuple):
    """For each section of one code, the places of its best matches among the other's, and their scores."""

    places: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> Self:
        count = min(SHORTLIST, scores.shape[1])
        places = np.argpartition(-scores, count - 1, axis=1)[:, :count].astype(np.int32)
        places.sort(axis=1)
        return cls(places, np.take_along_axis(scores, places, axis=1))

    def votes(self, sharpness: float, others: int) -> sparse.csr_array:
        shares = softmax(sharpness * self.scores, axis=1) * (self.scores > 0)
        starts = np.arange(len(shares) + 1) * shares.shape[1]
        return sparse.csr_array((shares.ravel(), self.places.ravel(), starts), (len(shares), others))


def neighbours_of(units: Sequence[Unit], vectors: np.ndarray) -> sparse.csr_array:
    """Units × units: how much each sibling says about a section, by its nearness in the code and in subject."""
    total = sparse.csr_array((len(units), len(units)), dtype=np.float32)
    for distance, (first, second) in enumerate(sibling_pairs(units, REACH), start=1):
        likeness = np.einsum("ij,ij->i", vectors[first], vectors[second]).clip(0) ** 2
        total += sparse.csr_array((likeness * np.exp(-distance / DISTANCE), (first, second)), total.shape)
    return normalize(total + total.T, "l1")


def agreed(forward: Shortlists, backward: Shortlists, neighbours: sparse.csr_array) -> np.ndarray:
    """The scores of `forward` anew, on about the same scale. `neighbours` is among its own sections."""
    sections, others = len(forward.scores), len(backward.scores)
    rows, columns = np.arange(sections).repeat(forward.places.shape[1]), forward.places.ravel()
    mutual = backward.votes(MUTUAL_SHARPNESS, sections)[columns, rows]
    around = (neighbours @ forward.votes(NEIGHBOUR_SHARPNESS, others))[rows, columns]
    bonus = (MUTUAL_WEIGHT * np.sqrt(mutual) + NEIGHBOUR_WEIGHT * np.sqrt(around)).reshape(forward.scores.shape)
    # In a chapter of a few sections each is some other's best match, however unlike they are.
    trust = (forward.scores / WEAK_MATCH).clip(0, 1)
    return (forward.scores + trust * bonus) / (1 + MUTUAL_WEIGHT)

"""Pairwise precision, recall and F1 for units that carry several labels (Hynes §4.4).

A pair is true if it shares a gold label and predicted if it shares a cluster. Each label is a bit set over the
units, so a unit's partners are the union of a few rows and no n × n matrix is built.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import sparse

from lexweave.ml.metrics.sets import distinct, incidence

Labels = Collection[Hashable]

WORDS_AT_ONCE = 2**18


@dataclass(frozen=True)
class PairScores:
    """A score is None where its denominator is zero."""

    hits: int
    predicted: int
    true: int

    @classmethod
    def of_partners(cls, partners: np.ndarray) -> Self:
        return cls(*(partners.sum(axis=0) // 2).tolist())

    @property
    def precision(self) -> float | None:
        return self.hits / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.hits / self.true if self.true else None

    @property
    def f1(self) -> float | None:
        return 2 * self.hits / (self.predicted + self.true) if self.predicted + self.true else None

    def as_row(self) -> dict[str, float | None]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "true_pairs": self.true,
            "predicted_pairs": self.predicted,
        }


@dataclass(frozen=True)
class PairwiseResult:
    all_pairs: PairScores
    cross_jurisdiction: PairScores
    # For each of the two, units × (hits, predicted, true): how many partners of each sort a unit has.
    partners: tuple[np.ndarray, np.ndarray] = field(compare=False, repr=False)


def pairwise_scores(gold: Sequence[Labels], clusters: Sequence[Labels], jurisdictions: Sequence[str]) -> PairwiseResult:
    return scores_of_rows(incidence(gold)[0], incidence(clusters)[0], np.array(jurisdictions))


def scores_of_rows(gold: sparse.csr_array, clusters: sparse.csr_array, jurisdictions: np.ndarray) -> PairwiseResult:
    """The first two are units × labels."""
    sides = _Side(gold), _Side(clusters)
    # Units that are alike on both sides have the same partners.
    _, firsts, kind_of = np.unique(sides[0].which * gold.shape[0] + sides[1].which, True, True)
    tags, groups = sides[0].which[firsts], sides[1].which[firsts]
    overall, within = np.zeros((3, len(firsts)), int), np.zeros((3, len(kind_of)), int)
    step = 64 * max(WORDS_AT_ONCE // (len(firsts) + 1), 1)
    for jurisdiction in np.unique(jurisdictions):
        units, counts = np.flatnonzero(jurisdictions == jurisdiction), np.zeros_like(overall)
        for start in range(0, len(units), step):
            true, predicted = (side.sharing(units[start : start + step]) for side in sides)
            hits = true.take(tags, axis=0) & predicted.take(groups, axis=0)
            counts += np.array([_bits(hits), _bits(predicted)[groups], _bits(true)[tags]])
        overall += counts
        within[:, units] = counts[:, kind_of[units]]
    # A set of partners that is not empty holds the unit itself.
    partners, across = (overall[:, kind_of].T - 1).clip(0), (overall[:, kind_of] - within).T
    return PairwiseResult(PairScores.of_partners(partners), PairScores.of_partners(across), (partners, across))


def _bits(rows: np.ndarray) -> np.ndarray:
    # A product with ones sums short rows several times faster than `sum` does.
    return (np.bitwise_count(rows).astype(np.float32) @ np.ones(rows.shape[1], np.float32)).astype(int)


class _Side:
    def __init__(self, labels: sparse.csr_array) -> None:
        self._labels = labels
        sets, which = distinct(labels)
        # The largest first, so that those with a second label, a third and so on are each the first so many.
        order = np.argsort(-np.diff(sets.indptr))
        self.which, sets = np.argsort(order)[which], sets[order]
        self._count, sizes = len(order), np.diff(sets.indptr)
        self._nth = [sets.indices[sets.indptr[:-1][sizes > n] + n] for n in range(sizes.max(initial=0))]

    def sharing(self, units: np.ndarray) -> np.ndarray:
        """For each distinct set, a row of bits: which of these units have any of its labels."""
        label_counts = self._labels[units].tocoo()
        carriers = np.zeros((label_counts.shape[1], -(-len(units) // 64)), np.uint64)
        np.bitwise_or.at(
            carriers,
            (label_counts.col, label_counts.row // 64),
            np.uint64(1) << (label_counts.row % 64).astype(np.uint64),
        )
        rows = np.zeros((self._count, carriers.shape[1]), np.uint64)
        for labels in self._nth:
            rows[: len(labels)] |= carriers.take(labels, axis=0)
        return rows

"""Which terms of the facts are worth searching for: those that the cited provisions tend to have too."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

# As how many cases the mean of all terms, or of all pairs, counts beside a term's own cases.
PRIOR_CASES = 2


class TermUse(NamedTuple):
    """The terms and pairs of one case's facts."""

    terms: np.ndarray
    is_pair: np.ndarray
    # The share of its cited provisions that hold each.
    shares: np.ndarray


@dataclass(frozen=True)
class TermRecall:
    """The chance that a cited provision holds a term of the facts. It is low for "can I" and for people's names."""

    # Sorted.
    terms: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))
    recalls: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    # For a term, and for a pair, that no case has.
    means: list[float] = field(default_factory=lambda: [1.0, 1.0])

    @classmethod
    def learn(cls, cases: Sequence[TermUse]) -> Self:
        if not cases:
            return cls()
        used, is_pair, shares = map(np.concatenate, zip(*cases, strict=True))
        kinds = is_pair.astype(int)
        means = (np.bincount(kinds, shares, 2) + 1) / (np.bincount(kinds, minlength=2) + 2)
        terms, first, columns, counts = np.unique(used, return_index=True, return_inverse=True, return_counts=True)
        recalls = (np.bincount(columns, shares) + PRIOR_CASES * means[kinds[first]]) / (counts + PRIOR_CASES)
        return cls(terms, recalls.astype(np.float32), means.tolist())

    def of(self, terms: np.ndarray, is_pair: np.ndarray) -> np.ndarray:
        recalls = np.array(self.means)[is_pair.astype(int)]
        _, asked, known = np.intersect1d(terms, self.terms, return_indices=True)
        recalls[asked] = self.recalls[known]
        return recalls

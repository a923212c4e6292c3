"""95% intervals for pairwise scores, by resampling units.

Recounting every pair for each resample would be quadratic. A pair has two ends, so to first order a score moves
twice as far as the same ratio of the units' own partner counts does, and those need only be summed again.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import pdtr

RESAMPLES = 1000
MIN_UNITS = 10
# More units are dealt at random into this many groups, whose sums vary as much.
MOST_DRAWN = 2048
# How often a unit is drawn is Poisson with mean 1. Looking it up by a random byte is several times quicker.
_DRAWS = np.searchsorted(pdtr(np.arange(10), 1), (np.arange(256) + 0.5) / 256).astype(np.float32)

Intervals = dict[str, tuple[float, float] | None]


def pairwise_intervals(partners: Sequence[np.ndarray]) -> list[Intervals]:
    """For each table of units × (hits, predicted, true). The seed is fixed, so a page shows the same on each visit."""
    counts, random = np.hstack(partners).astype(np.float32), np.random.default_rng(0)
    if len(counts) > MOST_DRAWN:
        shuffled = np.pad(random.permutation(counts), ((0, -len(counts) % MOST_DRAWN), (0, 0)))
        counts = shuffled.reshape(-1, MOST_DRAWN, counts.shape[1]).sum(axis=0)
    totals = _DRAWS[np.frombuffer(random.bytes(RESAMPLES * len(counts)), np.uint8)].reshape(RESAMPLES, -1) @ counts
    return [
        _intervals(partner_scores, sums)
        for partner_scores, sums in zip(partners, np.hsplit(totals, len(partners)), strict=True)
    ]


def _intervals(partners: np.ndarray, resampled: np.ndarray) -> Intervals:
    intervals: Intervals = {}
    for measure, divisor in {"precision": (0, 1, 0), "recall": (0, 0, 1), "f1": (0, 0.5, 0.5)}.items():
        intervals[measure], sizes = None, resampled @ divisor
        if np.count_nonzero(partners @ divisor) >= MIN_UNITS:
            observed = partners[:, 0].sum() / (partners @ divisor).sum()
            scores = 2 * resampled[sizes > 0, 0] / sizes[sizes > 0] - observed
            low, high = np.quantile(scores, [0.025, 0.975]).clip(0, 1).round(4).tolist()
            intervals[measure] = (low, high)
    return intervals

"""The weight at which a second model's probabilities best add to a first one's, and whether that is more than luck."""

from typing import NamedTuple

import numpy as np

from lexweave.ml.metrics.multilabel import best_threshold

WEIGHTS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
# The best of ten weights nearly always gains something by luck. The gain must hold in this share of resamples.
RESAMPLES, NEEDED_SHARE = 1000, 0.95


class Blend(NamedTuple):
    # The member's share of each probability.
    weight: float
    threshold: float
    f1: float
    f1_without: float
    # Of resamples of the cases, those in which the blend is the better.
    winning_share: float

    @property
    def helps(self) -> bool:
        return self.winning_share >= NEEDED_SHARE


def best_blend(without: np.ndarray, member: np.ndarray, cited: np.ndarray, may_be_empty: bool, seed: int) -> Blend:
    """Each is cases × statutes. The case model alone gets its best threshold on these cases too, to be fair to it."""

    def tried(weight: float) -> tuple[float, np.ndarray]:
        """The best threshold, and the numerator and denominator of micro-F1 for each case."""
        scores = (1 - weight) * without + weight * member
        threshold = best_threshold(scores, cited, int(cited.sum()))
        chosen = scores >= max(threshold, 1e-9)
        if not may_be_empty:
            chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
        return threshold, np.stack([2 * (chosen & cited).sum(axis=1), chosen.sum(axis=1) + cited.sum(axis=1)])

    def f1(counts: np.ndarray) -> np.ndarray:
        return counts[0].sum(axis=-1) / np.maximum(counts[1].sum(axis=-1), 1)

    results = {weight: tried(weight) for weight in WEIGHTS}
    weight = max(WEIGHTS, key=lambda weight: float(f1(results[weight][1])))
    threshold, counts = results[weight]
    _, counts_without = tried(0)
    resamples = np.random.default_rng(seed).integers(len(cited), size=(RESAMPLES, len(cited)))
    wins = f1(counts[:, resamples]) > f1(counts_without[:, resamples])
    return Blend(weight, threshold, float(f1(counts)), float(f1(counts_without)), float(wins.mean()))

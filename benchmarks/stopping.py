"""The stopping rule's coverage on made-up rankings: `python -m benchmarks.stopping`.

`benchmarks.screening` applies the same checks to real rankings.
"""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.common import report
from lexweave.ml.screening import stopping

LOOK_EVERY = 25
RECALLS = (0.8, 0.95)
RUNS = 200
PROVISIONS = 2500

Lift = Callable[[np.random.Generator, int], np.ndarray]
# How far each relevant provision's score is above an irrelevant one's, in standard deviations.
RANKERS: dict[str, Lift] = {
    "good": lambda random, count: np.full(count, 3.0),
    "poor": lambda random, count: np.full(count, 1.0),
    "random": lambda random, count: np.zeros(count),
    "blind to 30%": lambda random, count: np.where(random.random(count) < 0.3, 0.0, 3.0),
    # This breaks the rule's assumption, and shows what happens then.
    "buries 30%": lambda random, count: np.where(random.random(count) < 0.3, -2.0, 3.0),
}


def read_at_stop(finds: np.ndarray, recall: float) -> int:
    """For a reader who looks after every batch, and stops as soon as the rule allows."""
    positions = np.flatnonzero(finds) + 1
    for read in range(LOOK_EVERY, len(finds), LOOK_EVERY):
        seen = positions[: np.searchsorted(positions, read, side="right")]
        if stopping.ruled_out(stopping.too_many_missed(len(seen), recall), seen, read, len(finds), stopping.CONFIDENCE):
            return read
    return len(finds)


def coverage(orders: Sequence[np.ndarray], recall: float) -> dict[str, float]:
    """Each order says of every provision of a code, as ranked, whether it is relevant."""
    outcomes = []
    for finds in orders:
        read = read_at_stop(finds, recall)
        estimate = stopping.estimate(finds[:read], len(finds), recall)
        assert estimate.can_stop
        reached = estimate.found / finds.sum()
        outcomes.append([reached >= recall, finds[read:].sum() <= estimate.missed_at_most, reached, read / len(finds)])
    means = np.mean(outcomes, axis=0).tolist()
    return dict(zip(("target_met", "bound_held", "recall", "share_read"), means, strict=True))


def made_up_order(random: np.random.Generator, lift: Lift, relevant: int) -> np.ndarray:
    scores = random.normal(size=PROVISIONS)
    scores[:relevant] += lift(random, relevant)
    return np.argsort(-scores) < relevant


def main() -> None:
    random = np.random.default_rng(0)
    for name, lift in RANKERS.items():
        for relevant in (20, 150):
            orders = [made_up_order(random, lift, relevant) for _ in range(RUNS)]
            for recall in RECALLS:
                report(ranker=name, relevant=relevant, target=recall, runs=RUNS, **coverage(orders, recall))


if __name__ == "__main__":
    main()

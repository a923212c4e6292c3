"""Where a model goes wrong: the three charts of Feng et al.'s Figure 4."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lexweave.ml.metrics.pairwise import PairScores

FREQUENCY_EDGES = (0, 1, 10, 100, 1000, 5000)
COUNT_EDGES = (0, 1, 2, 3, 4, 5, 6, 8, 10)
LENGTH_QUANTILES = (0, 0.2, 0.4, 0.6, 0.8)


class Outcome(NamedTuple):
    id: str
    length: int
    cited: list[str]
    predicted: list[str]

    @property
    def missed(self) -> list[str]:
        return [label for label in self.cited if label not in self.predicted]

    @property
    def extra(self) -> list[str]:
        return [label for label in self.predicted if label not in self.cited]


@dataclass
class Bucket:
    name: str
    hits: int = 0
    predicted: int = 0
    cited: int = 0
    # By id, so that each counts once.
    wrong: dict[str, Outcome] = field(default_factory=dict)

    @property
    def scores(self) -> PairScores:
        return PairScores(self.hits, self.predicted, self.cited)

    def as_row(self) -> dict[str, object]:
        scores = {measure: getattr(self.scores, measure) for measure in ("precision", "recall", "f1")}
        return {"bucket": self.name, "cited": self.cited, **scores, "wrong": list(self.wrong)}


def breakdowns(outcomes: Sequence[Outcome], train_counts: Mapping[str, int]) -> dict[str, list[Bucket]]:
    lengths = sorted({int(edge) for edge in np.quantile([outcome.length for outcome in outcomes], LENGTH_QUANTILES)})
    return {
        "frequency": _buckets(outcomes, FREQUENCY_EDGES, lambda _, label: train_counts.get(label, 0)),
        "length": _buckets(outcomes, lengths, lambda outcome, _: outcome.length),
        "count": _buckets(outcomes, COUNT_EDGES, lambda outcome, _: len(outcome.cited)),
    }


def _buckets(outcomes: Sequence[Outcome], edges: Sequence[int], measure: Callable[[Outcome, str], int]) -> list[Bucket]:
    """Each cited or predicted statute of each case falls in the bucket whose lower edge its measure has reached."""
    buckets: dict[int, Bucket] = defaultdict(lambda: Bucket(""))
    for outcome in outcomes:
        for label in {*outcome.cited, *outcome.predicted}:
            bucket = buckets[bisect_right(edges, measure(outcome, label)) - 1]
            cited, predicted = label in outcome.cited, label in outcome.predicted
            bucket.hits += cited and predicted
            bucket.cited += cited
            bucket.predicted += predicted
            if cited != predicted:
                bucket.wrong[outcome.id] = outcome
    for key, bucket in buckets.items():
        low, high = edges[key], edges[key + 1] - 1 if key + 1 < len(edges) else None
        bucket.name = f"{low:,} or more" if high is None else f"{low:,}" if low == high else f"{low:,}–{high:,}"
    return [buckets[key] for key in sorted(buckets)]

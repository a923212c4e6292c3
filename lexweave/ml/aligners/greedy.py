"""Greedy TF-IDF cosine matching between two jurisdictions (Hynes §4.6)."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse

from lexweave.errors import InvalidInput
from lexweave.ml.aligners.base import Aligner, Unit
from lexweave.ml.aligners.clustering import describe_clusters, require_words
from lexweave.ml.aligners.context import by_jurisdiction, slices
from lexweave.ml.aligners.word_vectors import ReductionSettings
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.text.reduction import tfidf

# A provision whose best matches are all taken by then stays unmatched.
CANDIDATES = 100


class GreedyTfidf(Aligner):
    """The closest pair is matched first, then the closest of the rest. Each pair is a cluster, so k plays no part."""

    settings_class = ReductionSettings
    settings: ReductionSettings

    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        if len(sides := list(by_jurisdiction(units).values())) != 2:
            raise InvalidInput(f"Greedy matching is between two jurisdictions, and these provisions have {len(sides)}.")
        monitor.progress(0, "Counting words")
        bags = require_words(self.settings.bags(units, lambda unit: unit.text), monitor)
        weights, (left, right) = tfidf(bags), sides
        candidates = []
        for part in slices(len(left), len(right)):
            monitor.progress(part.start / len(left), "Comparing")
            for unit, cosines in zip(left[part], (weights[left[part]] @ weights[right].T).toarray(), strict=True):
                best = np.argsort(-cosines, kind="stable")[:CANDIDATES]
                candidates += [(-cosines[index], unit, right[index]) for index in best if cosines[index] > 0]
        pair_of: dict[int, tuple[int, float]] = {}
        for negated, a, b in sorted(candidates):
            if a not in pair_of and b not in pair_of:
                pair_of[a] = pair_of[b] = (len(pair_of) // 2, -negated)
        pairs, scores = zip(*pair_of.values(), strict=True)
        members = sparse.csr_array((scores, (list(pair_of), pairs)), (len(units), len(pair_of) // 2))
        self.clusters = describe_clusters(members, bags)
        return self

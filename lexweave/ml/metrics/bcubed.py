"""Extended BCubed (Amigó et al.), for units that are in several clusters and have several tags."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexweave.ml.metrics.multilabel import harmonic_mean
from lexweave.ml.metrics.pairwise import Labels
from lexweave.ml.metrics.sets import incidence

CHUNK = 256


def extended_bcubed(gold: Sequence[Labels], clusters: Sequence[Labels]) -> dict[str, float | None]:
    """Precision is a mean over the units that have a cluster, and recall over those that have a tag."""
    kinds = Counter(zip(map(frozenset, gold), map(frozenset, clusters), strict=True))
    alike = np.array(list(kinds.values()), float)
    tags, groups = (incidence([kind[side] for kind in kinds])[0] for side in (0, 1))
    means = np.zeros((2, len(kinds)))
    for start in range(0, len(kinds), CHUNK):
        rows = slice(start, start + CHUNK)
        shared = [(matrix[rows] @ matrix.T).toarray() for matrix in (groups, tags)]
        for side, side_counts in enumerate(shared):
            means[side, rows] = np.minimum(*shared) / side_counts.clip(1) @ alike / ((side_counts > 0) @ alike).clip(1)
    precision, recall = (
        float(np.average(side_means, weights=weights)) if (weights := alike * (matrix.sum(axis=1) > 0)).any() else None
        for side_means, matrix in zip(means, (groups, tags), strict=True)
    )
    f1 = None if precision is None or recall is None else harmonic_mean(precision, recall)
    return {"precision": precision, "recall": recall, "f1": f1}

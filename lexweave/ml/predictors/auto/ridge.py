"""Ridge regression in the dual: a score is a weighted sum over the training cases, by their similarity."""

import numpy as np
from scipy import linalg, sparse

from lexweave.ml.monitor import Monitor

# Up to this many cases, all their similarities take 100 MB and the solution is exact. Beyond it none are kept.
EXACT_CASES = 5000
# Added to every similarity, which gives each label an intercept.
INTERCEPT = 0.3


def solve_exactly(similarities: np.ndarray, targets: sparse.csr_array, penalty: float) -> np.ndarray:
    system = similarities + np.float32(INTERCEPT)
    system[np.diag_indices_from(system)] += penalty
    factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
    return np.ascontiguousarray(linalg.cho_solve(factor, targets.toarray(), check_finite=False))


def solve_by_descent(
    vectors: sparse.csr_array,
    targets: sparse.csr_array,
    penalty: float,
    seed: int,
    monitor: Monitor,
    start_from: np.ndarray | None = None,
) -> np.ndarray:
    """Time and memory grow in proportion to the number of cases."""
    # Small data sets are spared numba's import and compilation.
    from lexweave.ml.predictors.auto.descent import descend

    return descend(vectors, targets, penalty, INTERCEPT, seed, monitor, start_from)

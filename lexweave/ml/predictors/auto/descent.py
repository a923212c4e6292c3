"""Randomised dual coordinate descent for ridge regression, a block of labels at a time."""

import math
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from joblib import cpu_count
from scipy import sparse

from lexweave.ml.monitor import Monitor

# The time goes into fetching each n-gram's weights from memory, and a long row costs little more than a short one.
WIDEST_BLOCK = 128
# On validation data, three were as accurate as ten.
SWEEPS = 4
# From the solution for nearly the same cases, these are enough.
FURTHER_SWEEPS = 2


def descend(
    vectors: sparse.csr_array,
    targets: sparse.csr_array,
    penalty: float,
    intercept: float,
    seed: int,
    monitor: Monitor,
    start_from: np.ndarray | None = None,
) -> np.ndarray:
    cases, labels = targets.shape
    random = np.random.default_rng(seed)
    sweeps = SWEEPS if start_from is None else FURTHER_SWEEPS
    visits = np.concatenate([random.permutation(cases) for _ in range(sweeps)])
    by_label = targets.tocsc()
    coefficients = np.zeros((cases, labels), np.float32) if start_from is None else start_from.copy()
    width = min(WIDEST_BLOCK, math.ceil(labels / cpu_count()))

    def solve(start: int) -> None:
        columns = slice(start, start + width)
        block = np.ascontiguousarray(coefficients[:, columns])
        weights = np.zeros((vectors.shape[1], block.shape[1]), np.float32)
        if start_from is not None:
            weights += vectors.T @ block
        wanted = by_label[:, columns].toarray(order="C")
        rows = (vectors.indptr, vectors.indices, vectors.data)
        _descend(*rows, wanted, visits, np.float32(penalty), np.float32(intercept), block, weights)
        coefficients[:, columns] = block

    starts = range(0, labels, width)
    pool = ThreadPoolExecutor(cpu_count())
    try:
        for done, _ in enumerate(pool.map(solve, starts), start=1):
            monitor.progress(done / len(starts), f"Fitting {labels:,} labels on {cases:,} cases")
    finally:
        pool.shutdown(cancel_futures=True)
    return coefficients


@numba.njit(nogil=True, fastmath=True, cache=True)
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    wanted: np.ndarray,
    visits: np.ndarray,
    penalty: np.float32,
    intercept: np.float32,
    coefficients: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Improves `coefficients` in place, and keeps the n-grams' `weights` in step with them."""
    labels = wanted.shape[1]
    offsets = intercept * coefficients.sum(axis=0)
    step = np.empty(labels, np.float32)
    for case in visits:
        for label in range(labels):
            step[label] = wanted[case, label] - offsets[label] - penalty * coefficients[case, label]
        for entry in range(starts[case], starts[case + 1]):
            row, value = weights[np.uint32(columns[entry])], values[entry]
            for label in range(labels):
                step[label] -= value * row[label]
        for label in range(labels):
            # Each case's vector has unit length.
            step[label] /= 1 + intercept + penalty
            coefficients[case, label] += step[label]
            offsets[label] += intercept * step[label]
        for entry in range(starts[case], starts[case + 1]):
            row, value = weights[np.uint32(columns[entry])], values[entry]
            for label in range(labels):
                row[label] += value * step[label]

"""One linear SVM per label."""

import warnings

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from lexweave.ml.methods import Settings
from lexweave.ml.monitor import Monitor

# Most weights of a rare label's SVM are next to nothing; without them a model is a fraction of the size.
SMALLEST_WEIGHT = 1e-3


class SvmSettings(Settings):
    cost: float = Field(1.0, gt=0)


def learn_svms(
    vectors: sparse.csr_array, targets: sparse.csr_array, cost: float, seed: int, monitor: Monitor
) -> sparse.csr_array:
    """A column of weights for each label, with its bias in the last row."""
    count = targets.shape[1]
    by_label = targets.T.tocsr()
    vectors = vectors.astype(np.float64)
    rows = [sparse.csr_array((0, vectors.shape[1] + 1), dtype=np.float32)]
    for label in range(count):
        monitor.progress(label / count, f"SVM {label + 1:,} of {count:,}")
        wanted = by_label[[label]].toarray()[0]
        if wanted.all():
            # A label that every case has leaves no boundary to find.
            weights = np.append(np.zeros(vectors.shape[1]), 1)
        else:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm = LinearSVC(C=cost, dual=True, tol=0.01, random_state=seed).fit(vectors, wanted)
            weights = np.append(svm.coef_, svm.intercept_)
        rows.append(sparse.csr_array(np.where(abs(weights) < SMALLEST_WEIGHT, 0, weights)[None].astype(np.float32)))
    return sparse.vstack(rows).T.tocsr()


def margins(svms: sparse.csr_array, vectors: sparse.csr_array) -> np.ndarray:
    with_bias = sparse.hstack([vectors, sparse.csr_array(np.ones((vectors.shape[0], 1), np.float32))], format="csr")
    return (with_bias @ svms).toarray()


def weights_of(svms: sparse.csr_array, label: int) -> np.ndarray:
    return svms[:, [label]].toarray()[:-1, 0]

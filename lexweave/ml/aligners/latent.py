"""Word counts as weights and as dense vectors, by a recipe that can be kept and applied to further texts."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

# The mean of a few vectors is mostly those vectors, so it is taken as if this many more were zero.
MEAN_SHRINKAGE = 5


class Latent(NamedTuple):
    """Latent semantic analysis of some `columns` of the counts."""

    columns: np.ndarray
    idf: np.ndarray
    axes: np.ndarray
    mean: np.ndarray

    @classmethod
    def learn(cls, counts: sparse.csr_array, columns: np.ndarray, dimensions: int, seed: int) -> Self:
        idf = idf_of(counts[:, columns])
        weights = weighted(counts[:, columns], idf)
        axes = np.zeros((0, 0), np.float32)
        if len(columns):
            _, _, axes = randomized_svd(weights, min(dimensions, *weights.shape), random_state=seed)
        return cls(columns, idf, axes, mean_of(unit_rows(weights @ axes.T)))

    def weights(self, counts: sparse.csr_array) -> sparse.csr_array:
        return weighted(counts[:, self.columns], self.idf)

    def vectors(self, counts: sparse.csr_array) -> np.ndarray:
        return centred(unit_rows(self.weights(counts) @ self.axes.T), self.mean)


def idf_of(counts: sparse.csr_array) -> np.ndarray:
    return (np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=0))) + 1).astype(np.float32)


def weighted(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """TF-IDF with logarithmic counts, in rows of unit length."""
    weights = counts.astype(np.float32)
    weights.data = (1 + np.log(weights.data)) * idf[weights.indices]
    return normalize(weights, copy=False) if all(weights.shape) else weights


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """A row of zeros stays one. Unlike scikit-learn's, it takes a matrix without columns."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def sampled_rows(vectors: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The numbers of up to `most` rows that are not zero, in their order."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(vectors.any(axis=1)))[:most])


def mean_of(vectors: np.ndarray) -> np.ndarray:
    return vectors.sum(axis=0) / np.float32(vectors.any(axis=1).sum() + MEAN_SHRINKAGE)


def centred(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Without what all of them share, which is only that they are law."""
    return unit_rows(vectors - mean * vectors.any(axis=1, keepdims=True))

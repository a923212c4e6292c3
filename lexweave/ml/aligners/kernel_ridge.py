"""Kernel ridge regression on dense vectors and exact words together."""

import numpy as np
from scipy import linalg, sparse

from lexweave.ml.aligners.context import slices

# Every example is learnt from, but compared with at most this many (Nyström), so that memory stays linear.
LANDMARKS = 4000
WORD_WEIGHT = 0.5


class KernelRidge:
    """`vectors` and `words` have a row for each item. It learns from any part of the rows that are `examples`."""

    def __init__(
        self,
        vectors: np.ndarray,
        words: sparse.csr_array,
        examples: np.ndarray,
        sharpness: float,
        penalty: float,
        seed: int,
    ) -> None:
        self._vectors = vectors
        self._words = words
        self._sharpness = sharpness
        self._penalty = np.float32(penalty)
        self._is_exact = len(examples) <= LANDMARKS
        landmarks = examples if self._is_exact else np.random.default_rng(seed).permutation(examples)[:LANDMARKS]
        self._landmarks, self._landmark_words = vectors[landmarks], words[landmarks].T.tocsr()
        self._inputs = self._kernel(examples)
        if not self._is_exact:
            among = self._kernel(landmarks).astype(float) + 1e-3 * np.eye(LANDMARKS)
            self._whitening = linalg.lapack.dtrtri(linalg.cholesky(among))[0].astype(np.float32)
            self._inputs = self._inputs @ self._whitening
            self._products = self._inputs.T @ self._inputs

    def scores(self, used: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For these `rows`, by the examples that are `used`, each of which has a row of `targets`."""
        if self._is_exact:
            weights = np.zeros((len(used), targets.shape[1]), np.float32)
            weights[used] = self._solved(self._inputs[np.ix_(used, used)], targets)
        else:
            unused = self._inputs[~used]
            products = self._products - unused.T @ unused
            weights = self._whitening @ self._solved(products, self._inputs[used].T @ targets)
        return np.vstack([self._kernel(rows[part]) @ weights for part in slices(len(rows), len(self._landmarks))])

    def _solved(self, system: np.ndarray, targets: np.ndarray) -> np.ndarray:
        system[np.diag_indices_from(system)] += self._penalty
        return linalg.cho_solve(linalg.cho_factor(system.T, overwrite_a=True), targets)

    def _kernel(self, rows: np.ndarray) -> np.ndarray:
        by_vectors = np.exp(np.float32(self._sharpness) * (self._vectors[rows] @ self._landmarks.T - 1))
        return by_vectors + np.float32(WORD_WEIGHT) * (self._words[rows] @ self._landmark_words).toarray()

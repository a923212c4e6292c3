"""The tags that a provision would get if it is relevant: ridge regression on the relevant rows alone."""

from collections.abc import Collection, Sequence
from typing import Self

import numpy as np
from scipy import linalg, sparse

from lexweave.ml.screening.features import Background, Features

PENALTY = 0.7
HEADINGS_WEIGHT = 0.45
MEANING_WEIGHT = 0.5
# How common a tag is differs between codes, so a score keeps only this much of it.
PRIOR_WEIGHT = 0.5
MOST_TAGGED = 1500
THRESHOLDS = np.arange(0.1, 0.61, 0.02)
USUAL_THRESHOLD = 0.4
FEWEST_TO_CHOOSE_THRESHOLD = 30


class Tagger:
    def __init__(self, background: Background, seed: int) -> None:
        self.background = background
        self.seed = seed

    def fit(self, features: Features, tags: Sequence[Collection[str]], definitions: int) -> Self:
        """The first rows are the definitions, and the rest are tagged provisions."""
        self.names = sorted({tag for row_tags in tags for tag in row_tags})
        if len(self.names) < 2:
            return self
        rows = self._rows(tags, definitions)
        truth = np.array([[name in tags[row] for name in self.names] for row in rows])
        matrix = self._matrix(features[rows])
        self.columns = np.unique(matrix.indices)
        matrix = matrix[:, self.columns]
        vectors = MEANING_WEIGHT * features.vectors[rows]
        shares = truth.mean(axis=0)
        kernel = _products(matrix) + vectors @ vectors.T
        inverse = linalg.inv(kernel + PENALTY * np.eye(len(rows), dtype=np.float32), assume_a="pos")
        duals = inverse @ (truth - shares).astype(np.float32)
        self.coefficients = matrix.T @ duals
        self.directions = MEANING_WEIGHT * vectors.T @ duals
        self.offsets = PRIOR_WEIGHT * shares + (1 - PRIOR_WEIGHT) * shares.mean()
        # Ridge regression gives each row's score as if it had been left out, without fitting again.
        left_out = truth - duals / np.diag(inverse)[:, None] - shares + self.offsets
        is_provision = rows >= definitions
        self.threshold = _best_threshold(left_out[is_provision], truth[is_provision])
        return self

    def tags(self, features: Features) -> list[list[str]]:
        """At least one for each provision, if there are any, and the likeliest first."""
        if len(self.names) < 2:
            return [list(self.names) for _ in range(len(features))]
        scores = self._matrix(features)[:, self.columns] @ self.coefficients
        scores += features.vectors @ self.directions + self.offsets
        counts = _chosen(scores, self.threshold).sum(axis=1)
        orders = np.argsort(-scores, axis=1, kind="stable")
        return [[self.names[tag] for tag in order[:count]] for order, count in zip(orders, counts, strict=True)]

    def _rows(self, tags: Sequence[Collection[str]], definitions: int) -> np.ndarray:
        """The definitions, and a sample of the tagged provisions in which no tag is missing."""
        shuffled = np.random.default_rng(self.seed).permutation(np.arange(definitions, len(tags))).tolist()
        one_of_each = {tag: row for row in reversed(shuffled) for tag in tags[row]}
        return np.unique([*range(definitions), *one_of_each.values(), *shuffled[:MOST_TAGGED]])

    def _matrix(self, features: Features) -> sparse.csr_array:
        text, heading, context = self.background.tfidf(features)
        return sparse.hstack([text, HEADINGS_WEIGHT * heading, HEADINGS_WEIGHT * context], format="csr")


def _products(matrix: sparse.csr_array) -> np.ndarray:
    """Of each row with each. Nearly all the work is in the common terms, which go much faster as a dense array."""
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > matrix.shape[0] / 20
    common = matrix[:, is_common].toarray()
    rare = matrix[:, ~is_common]
    return common @ common.T + (rare @ rare.T).toarray()


def _chosen(scores: np.ndarray, threshold: float) -> np.ndarray:
    chosen = scores >= threshold
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """By micro-averaged F1."""
    if len(scores) < FEWEST_TO_CHOOSE_THRESHOLD:
        return USUAL_THRESHOLD

    def f1(threshold: float) -> float:
        chosen = _chosen(scores, threshold)
        return 2 * (chosen & truth).sum() / (chosen.sum() + truth.sum())

    return max(THRESHOLDS.tolist(), key=f1)

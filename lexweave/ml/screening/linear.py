"""The first stage: a linear SVM that scores every provision."""

import warnings
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from lexweave.ml.screening.features import Background, Features, divide_rows, squared_lengths, with_values
from lexweave.ml.screening.training import TrainingSet

COST = 0.3
TOPIC_WEIGHT = 0.6
CONTEXT_WEIGHT = 0.5
# With few examples the counts say little, so a term also weighs this much for each unit of its rarity.
RARITY_WEIGHT = 0.04


def enrichment(relevant: Features, background: Background, smoothing: float) -> np.ndarray:
    """For each field and term, the log of how much commoner it is in the relevant than in law at large."""
    expected = background.frequencies * (len(relevant) / background.provisions)
    return np.log((relevant.frequencies.astype(np.float32).toarray() + smoothing) / (expected + smoothing))


class LinearModel:
    """It reads a provision in two ways, because one clause may make it relevant, or its whole subject may.

    For clauses, a term counts once, by how well it tells the relevant from the rest, and length counts only a little
    against a provision. For subjects, there is TF-IDF of the text and of the headings above.
    """

    def __init__(self, background: Background, seed: int) -> None:
        self.background = background
        self.seed = seed

    def fit(self, training: TrainingSet) -> Self:
        relevant = training.features[np.flatnonzero(training.is_relevant)]
        self.term_weights = np.abs(enrichment(relevant, self.background, 1)) + RARITY_WEIGHT * self.background.rarity
        self.term_weights[self.background.frequencies < 2] = 0
        self.usual_length = max(float(np.median(self._clause_terms(relevant)[1])), 1)
        blocks = self._blocks(training.features)
        matrix = sparse.hstack(blocks, format="csr")
        # The solver is much faster without the millions of columns that no term has.
        used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
        # It needs one, even if no provision has a word.
        used[0] = True
        columns = (np.cumsum(used, dtype=np.int32) - 1)[matrix.indices]
        matrix = sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], used.sum()))
        svm = LinearSVC(C=COST, dual=True, tol=0.1, max_iter=15, random_state=self.seed)
        # A rough solution ranks as well as an exact one.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(matrix, training.is_relevant, training.weights)
        coefficients = np.zeros(len(used), np.float32)
        coefficients[used] = svm.coef_[0]
        self.coefficients = np.split(coefficients, len(blocks))
        self.intercept = float(svm.intercept_[0])
        self.training_margins = matrix @ coefficients[used] + self.intercept
        return self

    def margins(self, features: Features) -> np.ndarray:
        blocks = zip(self._blocks(features), self.coefficients, strict=True)
        return np.sum([block @ coefficients for block, coefficients in blocks], axis=0) + self.intercept

    def _blocks(self, features: Features) -> list[sparse.csr_array]:
        clause_terms, lengths = self._clause_terms(features)
        divisors = np.sqrt(lengths * self.usual_length)
        text, _, context = self.background.tfidf(features)
        return [
            *(divide_rows(field, divisors) for field in clause_terms),
            TOPIC_WEIGHT * text,
            CONTEXT_WEIGHT * context,
        ]

    def _clause_terms(self, features: Features) -> tuple[list[sparse.csr_array], np.ndarray]:
        """Those of the text and of the heading, and their length together."""
        text = with_values(features.text, self.term_weights[0][features.text.indices])
        heading = with_values(features.heading, self.term_weights[1][features.heading.indices])
        return [text, heading], np.sqrt(squared_lengths(text) + squared_lengths(heading))

"""The second stage: randomised trees that score a shortlist. They learn which terms matter only together."""

from typing import Self

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from lexweave.ml.screening.features import Background, Features
from lexweave.ml.screening.linear import enrichment
from lexweave.ml.screening.training import TrainingSet

TREES = 40
TERMS = 400
MOST_RELEVANT = 1500
HARDEST_NEGATIVES = 2500


class Forest:
    def __init__(self, background: Background, seed: int) -> None:
        self.background = background
        self.seed = seed

    def fit(self, training: TrainingSet, margins: np.ndarray) -> Self:
        """It learns against the negatives to which the first stage gave the highest `margins`."""
        tagged = np.random.default_rng(self.seed).permutation(training.tagged)[:MOST_RELEVANT]
        negatives = np.flatnonzero(~training.is_relevant)
        rows = np.concatenate([tagged, negatives[np.argsort(-margins[negatives], kind="stable")[:HARDEST_NEGATIVES]]])
        relevant = training.features[tagged]
        seen = relevant.frequencies.tocoo()
        merits = enrichment(relevant, self.background, 3)[seen.row, seen.col] * np.sqrt(seen.data)
        best = np.argsort(-merits, kind="stable")[:TERMS]
        self.columns = [seen.col[best][seen.row[best] == field] for field in range(len(relevant.fields))]
        self.trees = ExtraTreesClassifier(TREES, min_samples_leaf=2, random_state=self.seed)
        table = np.asfortranarray(self._table(training.features[rows]))
        self.trees.fit(table, training.is_relevant[rows], training.weights[rows])
        return self

    def votes(self, features: Features) -> np.ndarray:
        """Between 0 and 1. The root spreads out the many small shares, which order the end of the shortlist."""
        return np.sqrt(self.trees.predict_proba(self._table(features))[:, 1])

    def _table(self, features: Features) -> np.ndarray:
        fields = zip(features.fields, self.columns, strict=True)
        # The constant column keeps the table from being empty when the tagged provisions have no words.
        return np.hstack(
            [np.ones((len(features), 1), bool), *(field[:, terms].toarray() > 0 for field, terms in fields)]
        )

"""Between label names and the columns of a score matrix."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Self

import numpy as np
from scipy import sparse

from lexweave.errors import InvalidInput
from lexweave.ml.predictors.base import Example, Prediction, Scored

NEAR_MISSES = 5


class LabelSpace:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.columns = {name: column for column, name in enumerate(self.names)}

    @classmethod
    def learn(cls, label_sets: Iterable[Collection[str]]) -> Self:
        """Columns run from the most to the least frequent label."""
        counts = Counter(label for labels in label_sets for label in set(labels))
        return cls(sorted(counts, key=lambda label: (-counts[label], label)))

    @classmethod
    def cited_by(cls, cases: Iterable[Example]) -> Self:
        """The statutes that a method can name if it learns from these cases alone."""
        statutes = cls.learn(case.statutes for case in cases)
        if not statutes.names:
            raise InvalidInput("No training case cites a statute, so this method has nothing to learn.")
        return statutes

    def __len__(self) -> int:
        return len(self.names)

    def encode(self, labels: Iterable[str]) -> list[int]:
        """Keeps the order, and drops repeats and unknown labels."""
        return [self.columns[label] for label in dict.fromkeys(labels) if label in self.columns]

    def matrix(self, label_sets: Iterable[Collection[str]]) -> sparse.csr_array:
        rows = [sorted(self.encode(labels)) for labels in label_sets]
        columns = np.array([column for row in rows for column in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(self)))

    def ranked(self, scores: np.ndarray, columns: Iterable[int]) -> list[Scored]:
        order = sorted(columns, key=lambda column: (-scores[column], column))
        return [Scored(self.names[column], float(scores[column])) for column in order]

    def chosen(self, scores: np.ndarray, threshold: float, may_be_empty: bool = False) -> list[Scored]:
        """The labels that reach the threshold. If none does, the best one, unless the answer may be empty."""
        if not self.names:
            return []
        columns = np.flatnonzero(scores >= max(threshold, 1e-9)).tolist()
        if not columns and not may_be_empty:
            columns = [int(scores.argmax())]
        return self.ranked(scores, columns)

    def prediction(
        self, scores: np.ndarray, threshold: float, charges: Sequence[Scored] = (), may_be_empty: bool = False
    ) -> Prediction:
        chosen = self.chosen(scores, threshold, may_be_empty)
        return Prediction(chosen, list(charges), self.runners_up(scores, chosen))

    def runners_up(self, scores: np.ndarray, chosen: Sequence[Scored]) -> list[Scored]:
        taken = {label for label, _ in chosen}
        best = self.ranked(scores, np.argsort(-scores, kind="stable")[: len(taken) + NEAR_MISSES].tolist())
        return [scored for scored in best if scored.label not in taken and scored.score > 0][:NEAR_MISSES]

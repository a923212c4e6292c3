"""The trivial baseline: the same commonest statutes and charge for every case."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from lexweave.ml.archive import State
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Prediction, Predictor, Scored, TrainingData
from lexweave.ml.predictors.drivers import Driver
from lexweave.ml.predictors.labels import LabelSpace


class MostFrequent(Predictor):
    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        """As many statutes as give the best micro-F1 on the training cases. A score is a share of those cases.

        That is at least one, however many cases cite none, since always naming none scores 0.
        """
        monitor.progress(0.5, "Counting")
        statutes = _shares(LabelSpace.cited_by(data.train), [case.statutes for case in data.train])
        charged = [case.charges for case in data.train]
        shares = np.array([share for _, share in statutes])
        count = int(np.argmax(shares.cumsum() / (np.arange(1, len(shares) + 1) + shares.sum()))) + 1
        self.answer = Prediction(statutes[:count], _shares(LabelSpace.learn(charged), charged)[:1])
        return self

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        return [self.answer] * len(facts)

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        return {label: [] for label in labels}

    def state(self) -> State:
        return {"statutes": self.answer.statutes, "charges": self.answer.charges}

    def restore(self, state: State) -> Self:
        self.answer = Prediction(
            [Scored(*row) for row in state["statutes"]], [Scored(*row) for row in state["charges"]]
        )
        return self


def _shares(labels: LabelSpace, label_sets: Sequence[Sequence[str]]) -> list[Scored]:
    return labels.ranked(labels.matrix(label_sets).sum(axis=0) / len(label_sets), range(len(labels)))

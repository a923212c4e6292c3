"""`auto`, the default predictor."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from lexweave.ml.archive import State
from lexweave.ml.methods import Settings
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.auto.from_cases import QUERY_BATCH, CaseModel
from lexweave.ml.predictors.base import Prediction, Predictor, TrainingData
from lexweave.ml.predictors.drivers import Driver


class AutoSettings(Settings):
    penalty: float = Field(0.2, ge=0.01, le=100)


class Auto(Predictor):
    settings_class = AutoSettings
    settings: AutoSettings
    learns_from_validation = True

    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        self.from_cases = CaseModel(self.settings.penalty, self.seed)
        self.from_cases.fit(data, monitor)
        return self

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        model = self.from_cases
        return [
            model.statutes.prediction(statutes, model.threshold, model.charges.chosen(charges, 0.5))
            for start in range(0, len(facts), QUERY_BATCH)
            for statutes, charges in zip(*model.probabilities(facts[start : start + QUERY_BATCH]), strict=True)
        ]

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        return self.from_cases.explain(fact, labels)

    def state(self) -> State:
        return self.from_cases.state()

    def restore(self, state: State) -> Self:
        self.from_cases = CaseModel(self.settings.penalty, self.seed).restore(state)
        return self

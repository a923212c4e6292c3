"""`auto`, the default predictor: what decided cases say, what the loaded law says, and each part of long facts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Self

import numpy as np
from pydantic import Field

from lexweave.errors import InvalidInput
from lexweave.ml.archive import State
from lexweave.ml.monitor import SILENT, Monitor, ResumableStage, Stage
from lexweave.ml.phrases import gettext_noop
from lexweave.ml.predictors.auto.from_cases import QUERY_BATCH
from lexweave.ml.predictors.auto.from_law import LawModel, Opinion
from lexweave.ml.predictors.auto.joining import JoinedModel, JoiningSettings
from lexweave.ml.predictors.auto.law_evidence import LawEvidence
from lexweave.ml.predictors.auto.law_rows import NONE
from lexweave.ml.predictors.auto.parts import Parts
from lexweave.ml.predictors.base import Prediction, Predictor, Scored, TrainingData
from lexweave.ml.predictors.drivers import Driver
from lexweave.ml.predictors.labels import NEAR_MISSES, LabelSpace
from lexweave.ml.predictors.law import LoadedLaw

LAW_MISSING = gettext_noop(
    "Law that this model searches is not loaded here, or is still being indexed, so the answer was made without it."
)
POOR_FIT = gettext_noop("This model learnt from no cases, and no provision fits the words of these facts well.")
# A new statute that is less likely than this is not even a near miss.
LEAST_LIKELY = 0.005


class AutoSettings(JoiningSettings):
    penalty: float = Field(0.2, ge=0.01, le=100)
    in_parts: bool = True


class Auto(Predictor):
    settings_class = AutoSettings
    settings: AutoSettings
    learns_from_validation = True
    # It has either or both.
    from_cases: JoinedModel | None = None
    from_law: LawModel | None = None
    # None if it reads facts whole, as every model of format 1 does.
    parts: Parts | None = None
    _searched: tuple[LoadedLaw, LawEvidence] | None = None

    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        cases, self.law = [*data.train, *data.valid], data.law
        if cases:
            self.from_cases = self._case_model()
            held_out = self.from_cases.fit(data, ResumableStage(monitor, 0, 0.7) if self.law else monitor)
            if self.law:
                self.from_law = LawModel.learn(self.law, cases, self.from_cases, held_out, Stage(monitor, 0.7, 1))
        elif self.law and any(len(index.keys) for index in self.law.indexes):
            self.from_law = LawModel(self.law.wanted, np.zeros(0))
        else:
            raise InvalidInput("With no cases to learn from, a model needs a jurisdiction whose law is loaded.")
        self.law_wanted = self.from_law.wanted if self.from_law else None
        self.parts = Parts.learn([case.fact for case in cases]) if self.settings.in_parts else None
        return self

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        if self.parts is None:
            return self._read_whole(facts)
        spans = [self.parts.spans(fact) for fact in facts]
        pieces = [fact[start:end] for fact, parts in zip(facts, spans, strict=True) for start, end in parts]
        predictions = iter(self._read_whole([*facts, *pieces]))
        wholes = list(islice(predictions, len(facts)))
        return [
            self.parts.joined(fact, whole, dict(zip(parts, predictions, strict=False)), self._threshold())
            for fact, whole, parts in zip(facts, wholes, spans, strict=True)
        ]

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        """Where the cases point to no words, it gives those that the provision's own text has too."""
        drivers: dict[str, list[Driver]] = {label: [] for label in labels}
        if self.from_cases and (seen := [label for label in labels if label in self.from_cases.statutes.columns]):
            drivers |= self.from_cases.explain(fact, seen)
        unexplained = [label for label in labels if not drivers[label]]
        if unexplained and self.law and (evidence := self._evidence()):
            keys = self.law.keys_of(unexplained)
            rows = zip(keys, evidence.rows.of_keys(list(keys.values())).tolist(), strict=True)
            indexed = {label: row for label, row in rows if row != NONE}
            drivers.update(zip(indexed, evidence.rows.matching_words(fact, list(indexed.values())), strict=True))
        return drivers

    def state(self) -> State:
        return {
            "from_cases": self.from_cases and self.from_cases.state(),
            "from_law": self.from_law and self.from_law.state(),
            "parts": self.parts and asdict(self.parts),
        }

    def restore(self, state: State) -> Self:
        if "from_cases" not in state:
            # Format 1 holds only what was learnt from cases.
            state = {"from_cases": state, "from_law": None, "parts": None}
        if state["from_cases"]:
            self.from_cases = self._case_model().restore(state["from_cases"])
        if state["from_law"]:
            self.from_law = LawModel.restore(state["from_law"])
            self.law_wanted = self.from_law.wanted
        self.parts = Parts(**state["parts"]) if state["parts"] else None
        return self

    def _case_model(self) -> JoinedModel:
        return JoinedModel(self.settings.penalty, self.seed, self.settings)

    def _evidence(self) -> LawEvidence | None:
        """None if it searches no law, or if none of that is at hand."""
        if not (self.from_law and self.law and self.law.indexes):
            return None
        if self._searched is None or self._searched[0] is not self.law:
            self._searched = self.law, LawEvidence(self.law)
        return self._searched[1]

    def _threshold(self) -> float:
        if self.from_cases and not self._evidence():
            return self.from_cases.threshold
        return self.from_law.threshold if self.from_law else 1.0

    def _read_whole(self, texts: Sequence[str]) -> list[Prediction]:
        starts = range(0, len(texts), QUERY_BATCH)
        predictions = [said for start in starts for said in self._read_batch(texts[start : start + QUERY_BATCH])]
        if not self.from_law or (self.law and len(self.law.indexes) >= len(self.from_law.wanted.jurisdictions)):
            return predictions
        matters = self.from_law.share > 0
        return [
            replace(said, warnings=[LAW_MISSING, *said.warnings], is_doubtful=matters or said.is_doubtful)
            for said in predictions
        ]

    def _read_batch(self, texts: Sequence[str]) -> list[Prediction]:
        model, threshold = self.from_cases, self._threshold()
        statutes = model.statutes if model else LabelSpace([])
        may_be_empty = bool(model and model.may_be_empty)
        by_cases, charges = model.probabilities(texts) if model else (np.zeros((len(texts), 0)),) * 2
        charged = [model.charges.chosen(scores, 0.5) if model else [] for scores in charges]
        if not (self.from_law and self.law and (evidence := self._evidence())):
            return [
                replace(statutes.prediction(scores, threshold, chosen, may_be_empty), abstains=not model)
                for scores, chosen in zip(by_cases, charged, strict=True)
            ]
        opinions = [self.from_law.opinion(evidence, *asked) for asked in zip(texts, by_cases, strict=True)]
        names = self.law.labels_of({key for opinion in opinions for key in _worth_naming(opinion, threshold)})
        return [self._prediction(opinion, names, chosen) for opinion, chosen in zip(opinions, charged, strict=True)]

    def _prediction(self, opinion: Opinion, names: dict[int, str], charges: list[Scored]) -> Prediction:
        model, threshold = self.from_cases, self._threshold()
        statutes = model.statutes if model else LabelSpace([])
        may_be_empty = bool(model and model.may_be_empty)
        new = {names[key]: opinion.by_key[key] for key in _worth_naming(opinion, threshold) if key in names}
        scores = {label: score for label, score in new.items() if label not in statutes.columns}
        scores |= {statutes.names[column]: score for column, score in opinion.by_column.items()}
        if not scores and not may_be_empty:
            scores = dict.fromkeys(statutes.names[:1], 0.0)
        said = LabelSpace(list(scores)).prediction(np.array(list(scores.values())), threshold, charges, may_be_empty)
        named = {label for label, _ in (*said.statutes, *said.near_misses)}
        is_guess = not model and not (opinion.fits_well and said.statutes)
        return replace(
            said,
            unseen=frozenset(named - statutes.columns.keys()),
            abstains=not said.statutes and not may_be_empty,
            warnings=[POOR_FIT] if is_guess else [],
            is_doubtful=is_guess,
        )


def _worth_naming(opinion: Opinion, threshold: float) -> list[int]:
    """Naming a provision takes queries, so only those that may be shown are named. One may turn out to have no name."""
    scores = sorted([*opinion.by_column.values(), *opinion.by_key.values()], reverse=True)
    shown = scores[: sum(score >= threshold for score in scores) + NEAR_MISSES + 2]
    lowest = max(shown[-1], LEAST_LIKELY) if shown else 1
    return [key for key, score in opinion.by_key.items() if score >= lowest]

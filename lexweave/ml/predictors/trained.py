"""A trained predictor as it is stored and served: with its library of cases, and the checks on new facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from lexweave.ml import archive
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.phrases import gettext_noop
from lexweave.ml.predictors.base import Example, Prediction, Predictor, TrainingData, score, seen_and_unseen
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.text.tokens import UNIT

if TYPE_CHECKING:
    from lexweave.ml.predictors.library import Library

MODEL_FORMAT = ("lexweave-model", 2)
BATCH = 256
NO_WORDS = gettext_noop("The facts have no words, so nothing was predicted.")
OTHER_LANGUAGE = gettext_noop("The facts are in another language than this model's cases, so nothing was predicted.")
FEWEST_WORDS = 6
TOO_SHORT = gettext_noop(
    "These facts are too short to go by, so the answer is little more than the commonest statutes."
)
UNFAMILIAR = gettext_noop(
    "These facts are unlike the cases that this model learnt from, so its answer may well be wrong."
)
OTHER_FIELD = gettext_noop(
    "These facts seem to be from another field of law than this model's cases, so its answer may well be wrong."
)


@dataclass(frozen=True)
class Answer:
    prediction: Prediction
    warnings: list[str]
    confident: bool

    @property
    def none_applies(self) -> bool:
        return not self.prediction.statutes and not self.prediction.abstains


@dataclass
class TrainedModel:
    method: str
    predictor: Predictor
    library: "Library"
    # What the file says of its own making: data and scores.
    provenance: dict[str, Any] = field(default_factory=dict)
    # The statutes that its cases cite. Only a model that was just trained knows them, and needs them for its scores.
    seen: frozenset[str] | None = None
    # By label, digests of the texts that it had on the site which trained the model.
    wordings: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def train(cls, method: str, predictor: Predictor, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        library = _library().learn([*data.train, *data.valid], monitor)
        learnt = [*data.train, *data.valid] if predictor.learns_from_validation else data.train
        seen = frozenset(label for case in learnt for label in case.statutes)
        return cls(method, predictor.fit(data, monitor), library, seen=seen)

    def answer(self, facts: Sequence[str], monitor: Monitor = SILENT) -> Iterator[Answer]:
        """A batch at a time, so that memory stays bounded and the work can be stopped."""
        for start in range(0, len(facts), BATCH):
            monitor.progress(start / len(facts), f"Predicting for {len(facts):,} cases")
            batch = facts[start : start + BATCH]
            yield from map(self._checked, batch, self.predictor.predict(batch))

    def evaluate(
        self, cases: Sequence[Example], monitor: Monitor = SILENT
    ) -> tuple[dict[str, float], list[Prediction]]:
        predictions = [answer.prediction for answer in self.answer([case.fact for case in cases], monitor)]
        apart = {} if self.seen is None else seen_and_unseen(cases, predictions, self.seen)
        return {"cases": len(cases), **score(cases, predictions), **apart}, predictions

    def dump(self) -> bytes:
        content = {
            "method": self.method,
            "seed": self.predictor.seed,
            # Every setting is written out, so a later change of a default cannot alter a stored model.
            "settings": self.predictor.settings.model_dump(),
            "state": self.predictor.state(),
            "library": self.library.state(),
            "provenance": self.provenance,
            "wordings": self.wordings,
        }
        return archive.pack(*MODEL_FORMAT, content)

    @classmethod
    def load(cls, content: bytes) -> Self:
        stored = archive.unpack(*MODEL_FORMAT, content)
        predictor = PREDICTORS.create(stored["method"], stored["seed"], settings=stored["settings"])
        predictor, library = predictor.restore(stored["state"]), _library()(**stored["library"])
        return cls(stored["method"], predictor, library, stored["provenance"], wordings=stored.get("wordings", {}))

    def _checked(self, fact: str, prediction: Prediction) -> Answer:
        if not any(character.isalnum() for character in fact):
            return Answer(Prediction([], [], abstains=True), [NO_WORDS], confident=False)
        if not self.library.speaks(fact):
            return Answer(Prediction([], [], abstains=True), [OTHER_LANGUAGE], confident=False)
        warnings = self._doubts(fact)
        confident = not warnings and not prediction.is_doubtful
        warnings += prediction.warnings
        if prediction.truncated_to:
            warnings.append(f"The model read only the first {prediction.truncated_to:,} words of the facts.")
        return Answer(prediction, warnings, confident)

    def _doubts(self, fact: str) -> list[str]:
        if self.library.is_unfamiliar(fact):
            return [UNFAMILIAR]
        if self.library.ids and len(UNIT.findall(fact[:1000])) < FEWEST_WORDS:
            return [TOO_SHORT]
        return [OTHER_FIELD] if self.library.is_of_other_field(fact) else []


def _library() -> "type[Library]":
    # Imported on use, as the predictors are, so that the web process does not load scikit-learn.
    from lexweave.ml.predictors.library import Library

    return Library

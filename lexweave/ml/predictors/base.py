"""The one interface behind which every predictor stands."""

import random
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from lexweave.ml.archive import State
from lexweave.ml.methods import Method
from lexweave.ml.metrics.multilabel import charge_accuracy, statute_scores
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.drivers import Driver
from lexweave.ml.predictors.law import LawWanted, LoadedLaw


@dataclass(frozen=True)
class Example:
    """A decided case."""

    fact: str
    statutes: Sequence[str]
    charges: Sequence[str] = ()
    id: str = ""


@dataclass(frozen=True)
class TrainingData:
    """Holds no test split, so that no method can choose a setting on one."""

    train: Sequence[Example]
    valid: Sequence[Example] = ()
    statute_texts: Mapping[str, str] = field(default_factory=dict)
    # For a method that can name statutes which no case cites.
    law: LoadedLaw | None = None

    @property
    def has_uncited(self) -> bool:
        """Whether some case cites no statute. Only then may a model that learns from cases answer with none."""
        return any(not case.statutes for case in (*self.train, *self.valid))

    def words_of(self, statute: str) -> str:
        """The label's own words stand in where its code is not loaded."""
        return f"{statute} {self.statute_texts.get(statute, '')}"

    def describe_texts(self, statutes: Sequence[str]) -> str:
        found = sum(statute in self.statute_texts for statute in statutes)
        advice = "" if found == len(statutes) else " Importing the codes of the others may improve the model."
        return f"The text of {found:,} of {len(statutes):,} statutes is loaded.{advice}"

    def with_validation(self, seed: int) -> Self:
        """Hold out a tenth of the training cases where there is no validation split and they can spare it."""
        if self.valid or len(self.train) < 50:
            return self
        shuffled = random.Random(seed).sample(self.train, len(self.train))
        cut = len(shuffled) // 10
        return replace(self, train=shuffled[cut:], valid=shuffled[:cut])


class Scored(NamedTuple):
    label: str
    score: float


class Issue(NamedTuple):
    """A part of long facts that raises a point of law of its own."""

    # Offsets in the facts, in code points.
    start: int
    end: int
    # Each is among the prediction's statutes or near misses.
    statutes: list[str]


@dataclass(frozen=True)
class Prediction:
    """Each list is best first, with scores between 0 and 1."""

    statutes: list[Scored]
    charges: list[Scored]
    near_misses: list[Scored] = field(default_factory=list)
    # How many words were read, if the facts had more.
    truncated_to: int | None = None
    # Those of the statutes and near misses that no training case cites.
    unseen: frozenset[str] = frozenset()
    # Empty unless the facts were read in parts.
    issues: list[Issue] = field(default_factory=list)
    # It names no statute because it has nothing to go by, which is not to say that none applies.
    abstains: bool = False
    # What the method itself has to say of this answer, and whether that makes it doubtful.
    warnings: list[str] = field(default_factory=list)
    is_doubtful: bool = False


class Predictor(Method, ABC):
    # True for a method that cross-validates, and in the end learns from the validation split too.
    learns_from_validation: ClassVar[bool] = False
    # Set by a method that searches the law as it predicts. Whoever serves it then keeps `law` up to date.
    law_wanted: LawWanted | None = None
    law: LoadedLaw | None = None

    @abstractmethod
    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self: ...

    @abstractmethod
    def predict(self, facts: Sequence[str]) -> list[Prediction]: ...

    @abstractmethod
    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        """The words of the facts that drove each of these statutes, which come from `predict`."""

    @abstractmethod
    def state(self) -> State:
        """All that was learnt, as JSON values and arrays."""

    @abstractmethod
    def restore(self, state: State) -> Self: ...


def score(cases: Sequence[Example], predictions: Sequence[Prediction]) -> dict[str, float]:
    scores = statute_scores(
        [case.statutes for case in cases], [[label for label, _ in said.statutes] for said in predictions]
    )
    accuracy = charge_accuracy(
        [case.charges for case in cases], [[label for label, _ in said.charges] for said in predictions]
    )
    return (
        scores
        if accuracy is None or not any(said.charges for said in predictions)
        else {**scores, "charge_accuracy": accuracy}
    )


def seen_and_unseen(
    cases: Sequence[Example], predictions: Sequence[Prediction], seen: Container[str]
) -> dict[str, float]:
    """The micro-averaged measures on the statutes that training cases cite, and on all others."""
    scores: dict[str, float] = {}
    for group, is_seen in (("seen", True), ("unseen", False)):
        gold = [{label for label in case.statutes if (label in seen) == is_seen} for case in cases]
        named = [{label for label, _ in said.statutes if (label in seen) == is_seen} for said in predictions]
        measures = statute_scores(gold, named)
        scores[f"citations_{group}"] = sum(map(len, gold))
        scores |= {f"{name}_{group}": measures[f"{name}_micro"] for name in ("precision", "recall", "f1")}
    return scores

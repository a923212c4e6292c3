"""A fine-tuned encoder as a member of `auto`, kept only if it helps on cases that neither model has seen."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, cast

import numpy as np
import pydantic
from scipy.special import expit, logit

from lexweave.ml.archive import State
from lexweave.ml.methods import Settings
from lexweave.ml.monitor import Monitor, ResumableStage, Stage
from lexweave.ml.predictors.auto.blending import NEEDED_SHARE, Blend, best_blend
from lexweave.ml.predictors.auto.from_cases import QUERY_BATCH, CaseModel, HeldOut
from lexweave.ml.predictors.base import TrainingData
from lexweave.ml.predictors.drivers import Driver, strongest
from lexweave.ml.predictors.registry import PREDICTORS

if TYPE_CHECKING:
    from lexweave.ml.predictors.pretrained.predictor import FineTuned

MemberName = Literal["", "transformer", "transformer-jgm"]
FEWEST_TRIAL_CASES, MOST_TRIAL_CASES = 50, 2000
# The part of the progress that the case model gets.
CASE_MODEL_SHARE = 0.1


class JoiningSettings(Settings):
    # The method that may join, or none.
    member: MemberName = ""
    # Its settings. On a command line they are a JSON object.
    member_settings: dict[str, Any] = pydantic.Field(default_factory=dict)

    @pydantic.field_validator("member_settings", mode="before")
    @classmethod
    def _from_json(cls, value: Any) -> Any:
        return pydantic.TypeAdapter(dict[str, Any]).validate_json(value) if isinstance(value, str) else value

    @pydantic.field_validator("member_settings")
    @classmethod
    def _need_a_member(cls, value: dict[str, Any], info: pydantic.ValidationInfo) -> dict[str, Any]:
        if value and not info.data.get("member"):
            raise ValueError("it needs the setting member")
        return value


class JoinedModel(CaseModel):
    """Without a member it is a `CaseModel`, and opens the state of one. Charges are always the case model's."""

    member: "FineTuned | None" = None

    def __init__(self, penalty: float, seed: int, settings: JoiningSettings) -> None:
        super().__init__(penalty, seed)
        self.joining = settings

    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        """What it returns is the case model's alone, because the member learnt from most of those cases."""
        self.member = None
        if not self.joining.member:
            return super().fit(data, monitor)
        member = _created(self.joining.member, self.seed, self.joining.member_settings)
        # A wrong name should not be found only once the case model is trained.
        member.require_encoder(data, Stage(monitor, 0, 0))
        held_out = super().fit(data, Stage(monitor, 0, CASE_MODEL_SHARE))
        trial = trial_rows(held_out, data, self.seed)
        if len(trial) < FEWEST_TRIAL_CASES:
            monitor.log(
                f"{self.joining.member} was not trained: {len(trial)} cases can be spared to try it on, "
                f"and that takes {FEWEST_TRIAL_CASES}."
            )
            return held_out
        member.fit(_without(data, held_out.cases[trial]), ResumableStage(monitor, CASE_MODEL_SHARE, 0.97))
        self.consider(member, HeldOut(*(part[trial] for part in held_out)), data, Stage(monitor, 0.97, 1))
        return held_out

    def consider(self, member: "FineTuned", trial: HeldOut, data: TrainingData, monitor: Monitor) -> Blend:
        """Keep a trained member if it helps on the trial cases, from which it must not have learnt."""
        everything = [*data.train, *data.valid]
        cases = [everything[index] for index in trial.cases]
        without = np.zeros((len(cases), len(self.statutes)))
        np.put_along_axis(without, trial.columns, trial.probabilities, axis=1)
        said = []
        for start in range(0, len(cases), QUERY_BATCH):
            monitor.progress(start / len(cases), f"Trying {self.joining.member} on {len(cases):,} cases")
            said.append(self._said_by(member, [case.fact for case in cases[start : start + QUERY_BATCH]]))
        cited = self.statutes.matrix(case.statutes for case in cases).toarray() > 0
        blend = best_blend(without, np.vstack(said), cited, self.may_be_empty, self.seed)
        self.member = member if blend.helps else None
        self.weight, self.blend_threshold = blend.weight, blend.threshold
        monitor.log(
            f"On {len(cases):,} cases that neither had seen, micro-F1 is {blend.f1_without:.3f} without "
            f"{self.joining.member} and {blend.f1:.3f} with it at a weight of {blend.weight:.1f}. That is better in "
            f"{blend.winning_share:.1%} of resamples, where {NEEDED_SHARE:.0%} is needed, "
            f"so it {'joins' if blend.helps else 'is left out'}."
        )
        return blend

    def probabilities(self, facts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        statutes, charges = super().probabilities(facts)
        if self.member is None:
            return statutes, charges
        blended = (1 - self.weight) * statutes + self.weight * self._said_by(self.member, facts)
        # Shifting the odds keeps the order, and puts the blend's threshold where the case model has its own.
        thresholds = logit(np.clip([self.threshold, self.blend_threshold], 1e-6, 1 - 1e-6))
        return expit(logit(blended.clip(0, 1)) + thresholds[0] - thresholds[1]), charges

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        drivers = super().explain(fact, labels)
        if self.member is None:
            return drivers
        known = [label for label in labels if label in self.member.statutes.columns]
        for label, of_member in self.member.explain(fact, known).items():
            weights: dict[tuple[int, int], float] = defaultdict(float)
            for share, found in ((1 - self.weight, drivers[label]), (self.weight, of_member)):
                for start, end, weight in found:
                    weights[start, end] += share * weight
            drivers[label] = strongest(list(weights), list(weights.values()))
        return drivers

    def state(self) -> State:
        if self.member is None:
            return super().state()
        member = {
            "settings": self.member.settings.model_dump(),
            "state": self.member.state(),
            "weight": self.weight,
            "threshold": self.blend_threshold,
        }
        return {**super().state(), "member": member}

    def restore(self, state: State) -> Self:
        super().restore(state)
        if stored := state.get("member"):
            self.member = _created(self.joining.member, self.seed, stored["settings"]).restore(stored["state"])
            self.weight, self.blend_threshold = float(stored["weight"]), float(stored["threshold"])
        return self

    def _said_by(self, member: "FineTuned", facts: Sequence[str]) -> np.ndarray:
        """In this model's columns. The member learnt from fewer cases, so it may lack some statutes."""
        scores = np.zeros((len(facts), len(self.statutes)))
        scores[:, self.statutes.encode(member.statutes.names)] = member.probabilities(facts)
        return scores


def trial_rows(held_out: HeldOut, data: TrainingData, seed: int) -> np.ndarray:
    """The rows of `held_out` to hide from the member too: the validation cases, filled up to a tenth of all cases."""
    shuffled = np.random.default_rng(seed).permutation(len(held_out.cases))
    is_training = held_out.cases[shuffled] < len(data.train)
    wanted = max(int((~is_training).sum()), (len(data.train) + len(data.valid)) // 10)
    return np.sort(shuffled[np.argsort(is_training, kind="stable")][: min(wanted, MOST_TRIAL_CASES)])


def _without(data: TrainingData, hidden: np.ndarray) -> TrainingData:
    positions = set(hidden.tolist())
    train = [case for index, case in enumerate(data.train) if index not in positions]
    valid = [case for index, case in enumerate(data.valid, len(data.train)) if index not in positions]
    # A handful of cases would choose the member's epoch by chance. Given none, it sets a tenth aside.
    if len(valid) < FEWEST_TRIAL_CASES:
        return TrainingData([*train, *valid], (), data.statute_texts)
    return TrainingData(train, valid, data.statute_texts)


def _created(name: str, seed: int, settings: dict[str, Any]) -> "FineTuned":
    return cast("FineTuned", PREDICTORS.create(name, seed, settings=settings))

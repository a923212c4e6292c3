"""A fine-tuned encoder as a member of `auto`."""

import random

import numpy as np
import pytest

from lexweave.errors import InvalidInput
from lexweave.ml import archive
from lexweave.ml.methods import Method
from lexweave.ml.monitor import SILENT
from lexweave.ml.predictors.auto import joining
from lexweave.ml.predictors.auto.blending import best_blend
from lexweave.ml.predictors.auto.from_cases import CaseModel, HeldOut
from lexweave.ml.predictors.auto.joining import JoinedModel, JoiningSettings, trial_rows
from lexweave.ml.predictors.auto.predictor import Auto
from lexweave.ml.predictors.base import Example, TrainingData
from lexweave.ml.predictors.pretrained.predictor import FineTuned
from lexweave.ml.predictors.trained import TrainedModel
from tests.ml.test_jgm import Recorder
from tests.ml.test_predictors import FACTS, FEW
from tests.samples import tiny_encoder


class Log(Recorder):
    def __init__(self):
        super().__init__()
        self.lines = []

    def log(self, line):
        self.lines.append(line)


def with_member(**settings):
    small = {"encoder": tiny_encoder().name, "width": 32, "head_epochs": 8, "epochs": 0, "learning_rate": 0.01}
    return JoinedModel(0.2, 0, JoiningSettings(member="transformer", member_settings=small | settings))


def marked_cases(count, seed):
    """A punctuation mark decides. The case model reads only words; an encoder's tokens include marks."""
    draw, words = random.Random(seed), ["wife", "husband", "child", "court", "house"]
    statutes = [draw.choice("ab") for _ in range(count)]
    marks = {"a": ".", "b": "?"}
    return [
        Example(" ".join(draw.choices(words, k=6)) + marks[statute], [statute], id=f"{seed}-{index}")
        for index, statute in enumerate(statutes)
    ]


MARKED = TrainingData(marked_cases(100, 0), marked_cases(50, 1))


def test_a_member_that_helps_joins_and_is_stored(monkeypatch):
    given, fit = [], FineTuned.fit
    monkeypatch.setattr(FineTuned, "fit", lambda self, data, monitor: given.append(data) or fit(self, data, monitor))
    model, log = with_member(), Log()
    model.fit(MARKED, log)
    assert (given[0].train, given[0].valid) == (MARKED.train, ())
    assert log.lines[-1].startswith("On 50 cases that neither had seen")
    assert log.lines[-1].endswith("so it joins.")
    assert log.checkpoint

    cases = marked_cases(30, 2)
    facts = [case.fact for case in cases]
    statutes, _ = model.probabilities(facts)
    assert [[label for label, _ in model.statutes.chosen(row, model.threshold)] for row in statutes] == [
        case.statutes for case in cases
    ]
    assert max(driver.weight for drivers in model.explain(facts[0], ["a", "b"]).values() for driver in drivers) == 1
    state = archive.unpack("test", 1, archive.pack("test", 1, model.state()))
    assert np.array_equal(with_member().restore(state).probabilities(facts)[0], statutes)


def test_auto_takes_a_member_only_on_request_and_stores_it():
    assert Auto().settings.member == ""
    trained = TrainedModel.train("auto", Auto(**with_member().joining.model_dump()), MARKED)
    assert TrainedModel.load(trained.dump()).evaluate(marked_cases(30, 2))[0]["f1_micro"] == 1


def test_a_member_that_does_not_help_leaves_the_case_model_as_it_is():
    data = TrainingData(
        *(
            [Example(f"{case.fact} {case.statutes[0]}x", case.statutes) for case in part]
            for part in (MARKED.train, MARKED.valid)
        )
    )
    model, alone, log = with_member(head_epochs=1), CaseModel(0.2, 0), Log()
    model.fit(data, log)
    alone.fit(data, SILENT)
    assert log.lines[-1].endswith("so it is left out.")
    assert "member" not in model.state()
    assert np.array_equal(model.probabilities(FACTS)[0], alone.probabilities(FACTS)[0])


def test_no_member_is_trained_if_too_few_cases_could_judge_it():
    model, log = with_member(), Log()
    model.fit(FEW, log)
    assert log.lines[-1] == "transformer was not trained: 20 cases can be spared to try it on, and that takes 50."
    assert model.member is None


def test_a_wrong_encoder_is_refused_before_anything_is_trained(tmp_path, monkeypatch):
    monkeypatch.delattr(CaseModel, "fit")
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        with_member(encoder=str(tmp_path)).fit(MARKED, SILENT)


def test_trial_cases_are_held_out_ones_validation_first_and_hidden_from_the_member():
    cases = marked_cases(1000, 0)
    data = TrainingData(cases[:900], cases[900:])
    held_out = HeldOut(np.arange(999, 0, -4), np.zeros(0), np.zeros(0))
    trial = held_out.cases[trial_rows(held_out, data, 0)]
    assert (len(set(trial)), (trial >= 900).sum()) == (100, 25)
    rest = joining._without(data, trial)
    assert sorted(case.id for case in (*rest.train, *rest.valid, *(cases[index] for index in trial))) == sorted(
        case.id for case in cases
    )


def test_noise_seldom_joins_and_a_second_opinion_does():
    def helps(seed, signal):
        draw = np.random.default_rng(seed)
        cited = draw.random((200, 10)) < 0.2
        first, second = (
            1 / (1 + np.exp(2 - strength * cited - draw.normal(size=cited.shape))) for strength in (2, signal)
        )
        return best_blend(first, second, cited, True, seed).helps

    assert sum(helps(seed, 0) for seed in range(20)) <= 1
    assert all(helps(seed, 2) for seed in range(5))


class Joining(Method):
    settings_class = JoiningSettings


def test_the_members_settings_may_be_json():
    assert Joining(member="transformer", member_settings='{"layers": 2}').settings.member_settings == {"layers": 2}


@pytest.mark.parametrize(
    "chosen",
    [{"member": "auto"}, {"member_settings": {"layers": 2}}, {"member": "transformer", "member_settings": "["}],
)
def test_wrong_settings_are_refused(chosen):
    with pytest.raises(InvalidInput, match="Setting member"):
        Joining(**chosen)

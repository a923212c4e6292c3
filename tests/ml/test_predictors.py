"""The contract that every predictor keeps."""

from dataclasses import replace
from functools import cache

import pytest

from lexweave.errors import InvalidInput
from lexweave.ml import archive
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example, TrainingData, score
from lexweave.ml.predictors.library import Library
from lexweave.ml.predictors.registry import PREDICTORS, SELF_CONTAINED
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.ml.text.tokens import word_spans
from tests.samples import CASES, settings_for_tests

EXAMPLES = [Example(case["fact"], case["statutes"], case["charges"], case["id"]) for case in CASES]
DATA, TEST = TrainingData(EXAMPLES[:180], EXAMPLES[180:200]), EXAMPLES[200:]
FEW = TrainingData(EXAMPLES[:60], EXAMPLES[180:200])
FACTS = [case.fact for case in TEST]
TOPICS = {"adultery and divorce": ["a:1"], "custody of the child": ["a:2"], "wife husband married": []}
TOPICAL = [Example(fact, statutes) for fact, statutes in TOPICS.items()]
WITH_UNCITED = TrainingData(TOPICAL * 16, TOPICAL)
WITHOUT_CHANCE = {"ml-knn", "most-frequent"}
every_method = pytest.mark.parametrize("name", PREDICTORS.names())
every_learner = pytest.mark.parametrize("name", [name for name in PREDICTORS.names() if name != "most-frequent"])


def create(name, epochs=2, seed=0, **settings):
    small = {"width": 32, "epochs": epochs, "learning_rate": 0.01} if PREDICTORS.entry(name).neural else {}
    return PREDICTORS.create(name, seed, settings={**small, **settings_for_tests(name), **settings})


@cache
def trained(name):
    return create(name, epochs=15).fit(DATA)


def dumped(name, predictor):
    return TrainedModel(name, predictor, Library.learn(DATA.train)).dump()


@every_learner
def test_learns_far_more_than_the_commonest_statutes(name):
    # Always naming the three commonest statutes scores 0.40. The weakest get 0.63 to 0.70, by seed and processor.
    assert score(TEST, trained(name).predict(FACTS))["f1_micro"] > 0.55


@every_method
def test_answers_are_ranked_and_name_no_statute_twice(name):
    for prediction in trained(name).predict([*FACTS, "", "全无相同的词"]):
        scores = [statute.score for statute in prediction.statutes]
        labels = [statute.label for statute in prediction.statutes + prediction.near_misses]
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
        assert len(set(labels)) == len(labels)


@every_method
def test_an_answer_does_not_depend_on_the_rest_of_its_batch(name):
    together = trained(name).predict(FACTS)
    for fact, expected in zip(FACTS[:5], together, strict=False):
        assert dict(trained(name).predict([fact])[0].statutes) == pytest.approx(dict(expected.statutes), abs=1e-4)


@every_method
def test_a_stored_model_gives_the_same_answers(name):
    assert TrainedModel.load(dumped(name, trained(name))).predictor.predict(FACTS) == trained(name).predict(FACTS)


@every_learner
def test_statutes_are_explained_by_whole_words_of_the_facts(name):
    fact = "😀 " + FACTS[0]
    labels = [statute.label for statute in trained(name).predict([fact])[0].statutes]
    drivers = trained(name).explain(fact, labels)
    assert list(drivers) == labels
    assert max(driver.weight for found in drivers.values() for driver in found) == 1
    assert {driver[:2] for found in drivers.values() for driver in found} <= set(word_spans(fact))


@every_method
def test_the_seed_decides_the_model(name):
    first, other, again = (create(name, epochs=1, seed=seed).fit(FEW).predict(FACTS) for seed in (3, 4, 3))
    assert first == again
    # A tree draws only to break a tie, which the next test gives it.
    assert (first == other) == (name in WITHOUT_CHANCE) or name == "dt"


def test_the_seed_breaks_a_trees_ties():
    tied = TrainingData([Example("theft", ["a:1"]), Example("fraud", ["a:2"])] * 10)
    trees = [create("dt", seed=seed).fit(tied) for seed in range(8)]
    assert {tree.predict(["theft fraud"])[0].statutes[0].label for tree in trees} == {"a:1", "a:2"}


@every_learner
def test_a_model_that_learnt_from_uncited_cases_may_name_no_statute(name):
    fitted = create(name, epochs=8).fit(WITH_UNCITED)
    for model in (fitted, TrainedModel.load(dumped(name, fitted)).predictor):
        answers = [[label for label, _ in said.statutes] for said in model.predict(list(TOPICS))]
        assert answers == list(TOPICS.values())
        assert model.explain(list(TOPICS)[-1], []) == {}


@every_method
def test_any_other_model_names_a_statute_whatever_the_facts(name):
    assert all(said.statutes for said in trained(name).predict(["", "the", "the weather was fine", "全无相同的词"]))


@pytest.mark.parametrize("name", [name for name in SELF_CONTAINED if name != "auto"])
def test_cases_of_which_none_cites_a_statute_are_refused(name):
    with pytest.raises(InvalidInput, match="No training case cites a statute"):
        create(name).fit(TrainingData([replace(case, statutes=()) for case in FEW.train]))


@every_method
def test_cases_may_have_no_charge_or_several(name):
    without = TrainingData([replace(case, charges=()) for case in FEW.train])
    assert create(name).fit(without).predict(FACTS[:1])[0].charges == []
    mixed = TrainingData([replace(case, charges=("a", "b")[: index % 3]) for index, case in enumerate(FEW.train)])
    assert {charge.label for charge in create(name).fit(mixed).predict(FACTS[:1])[0].charges} <= {"a", "b"}


@every_method
def test_two_chinese_cases_with_one_statute_are_enough(name):
    data = TrainingData(
        [Example("被告人盗窃手机", ["刑法:264"], ["盗窃"]), Example("被告人窃取钱包", ["刑法:264"], ["盗窃"])]
    )
    assert [statute.label for statute in create(name).fit(data).predict(["盗窃钱包"])[0].statutes] == ["刑法:264"]


@every_method
def test_training_can_be_stopped(name):
    class Impatient(Monitor):
        def progress(self, fraction, message):
            if fraction > 0:
                raise TimeoutError

    with pytest.raises(TimeoutError):
        create(name).fit(DATA, Impatient())


@every_method
def test_an_unknown_setting_is_named(name):
    with pytest.raises(InvalidInput, match="Setting colour: unknown"):
        PREDICTORS.create(name, settings={"colour": 1})


def test_a_model_file_from_a_later_release_or_a_broken_one_is_refused():
    with pytest.raises(InvalidInput, match="upgrade Lexweave"):
        TrainedModel.load(archive.pack("lexweave-model", 99, {}))
    with pytest.raises(InvalidInput, match="not a whole"):
        TrainedModel.load(dumped("se", trained("se"))[:-50])

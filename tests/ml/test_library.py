import random
from pathlib import Path

import numpy as np
import pytest

from lexweave.ml import archive
from lexweave.ml.predictors import library as libraries
from lexweave.ml.predictors.base import Example
from lexweave.ml.predictors.field_of_law import lower_limit
from lexweave.ml.predictors.library import Library

NAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨"
PLACES = ["商场门口", "河边公园", "火车站前", "城东市场", "学校附近", "小区楼下", "村口路边"]
DEEDS = ["窃取手机一部", "持刀将人砍伤", "醉酒驾驶汽车", "骗取现金若干", "抢走金项链", "砸坏汽车玻璃"]
ENDINGS = ["后被抓获", "次日自首", "已退还赃物", "取得对方谅解", "随即逃离现场"]
# It shares its places and its things with the crimes, and none of their stock phrases.
LAWSUIT = "原告在城东市场向被告购买手机一部，后因质量问题要求退还现金，双方协商未果"


def crimes(count, seed=0):
    pick = random.Random(seed).choice
    return [
        Example(f"被告人{pick(NAMES)}某在{pick(PLACES)}{pick(DEEDS)}，{pick(ENDINGS)}", ["刑法:1"], id=f"c{number}")
        for number in range(count)
    ]


def reopened(library):
    return Library(**archive.unpack("library", 1, archive.pack("library", 1, library.state())))


@pytest.mark.parametrize("count", [20, 300])
def test_facts_from_another_field_are_noticed_and_new_cases_of_the_same_field_seldom_are(count):
    library = reopened(Library.learn(crimes(count)))
    assert library.is_of_other_field(LAWSUIT)
    new_facts = [case.fact for case in crimes(200, seed=1)]
    assert sum(library.is_of_other_field(fact) or library.is_unfamiliar(fact) for fact in new_facts) <= 10


@pytest.mark.parametrize("count", [0, 1, 9])
def test_a_handful_of_cases_warns_of_nothing(count):
    library = reopened(Library.learn(crimes(count)))
    assert not library.is_of_other_field(LAWSUIT)
    assert not library.is_unfamiliar(LAWSUIT)


@pytest.mark.parametrize("fact", ["", "。", "借款纠纷"])
def test_a_few_words_are_of_no_field(fact):
    assert not Library.learn(crimes(20)).is_of_other_field(fact)


def test_no_cases_speak_any_language_and_are_like_nothing():
    library = reopened(Library.learn([]))
    assert library.speaks(LAWSUIT)
    assert library.speaks("A divorce.")
    assert library.similar([LAWSUIT, ""]) == [[], []]


def test_the_limit_is_a_rank_among_many_values_and_keeps_its_distance_from_few():
    assert lower_limit(range(1, 200), 0.01) == 2
    assert lower_limit([10, 11, 12, 13, 14], 0.01) == 8


def test_packed_weights_give_the_exact_cosines_across_blocks(monkeypatch):
    monkeypatch.setattr(libraries, "CASES_PER_BLOCK", 16)
    cases = crimes(40)
    library = reopened(Library.learn(cases))
    vectors = library.tfidf.transform([case.fact for case in cases])
    exact = (vectors @ vectors.T).toarray()
    for cosines, similar in zip(exact, library.similar([case.fact for case in cases]), strict=True):
        assert [score for _, score in similar] == pytest.approx(np.sort(cosines)[::-1][:5], abs=0.003)
        assert [score for _, score in similar] == pytest.approx(
            [cosines[int(id_[1:])] for id_, _ in similar], abs=0.003
        )


def test_an_index_that_names_a_case_it_lacks_is_refused():
    state = Library.learn(crimes(20)).state()
    state["index"][0]["cases"][0] = 20
    with pytest.raises(ValueError, match="indices"):
        Library(**state)


def test_a_library_of_format_1_keeps_its_exact_weights_and_knows_no_field():
    content = (Path(__file__).with_name("stored") / "auto-1.zip").read_bytes()
    stored = archive.unpack("lexweave-model", 1, content)["library"]
    library = reopened(Library(**stored))
    fact = "The wife seeks a divorce for adultery, and custody of the child."
    cosines = (library.tfidf.transform([fact]) @ stored["index"]).toarray()[0]
    assert library.similar([fact])[0][0] == (stored["ids"][cosines.argmax()], pytest.approx(cosines.max()))
    assert library.is_unfamiliar("Preheat oven, whisk eggs, fold flour, and bake.")
    assert not library.is_of_other_field("Preheat oven, whisk eggs, fold flour, and bake.")

from datetime import date
from random import Random

import pytest
from sklearn.metrics import cohen_kappa_score

from lexweave.surveys.coding.agreement import pair_rows, question_rows
from lexweave.surveys.coding.reconciling import Ruling, reconcile
from tests.surveys.coding.conftest import PLACES, amend, code, load, row
from tests.surveys.conftest import GROUNDS, cell


def counted(study):
    return [(pair["cells"], pair["divergence"]) for pair in pair_rows(study)]


def test_the_figures_are_those_of_scikit_learn_on_the_answers_words(study, cli):
    random = Random(0)
    given = {}
    for user in ("max", "kim", "lee"):
        for jurisdiction in PLACES:
            given[user, "fee", jurisdiction] = random.choice([["Yes"], ["No"], []])
            given[user, "grounds", jurisdiction] = random.sample(GROUNDS["options"], random.choice([0, 2, 3]))
    del given["lee", "fee", "west"]
    rows = [
        row(user, *answer, question=question, place=jurisdiction, state="confirmed" if answer else "silent")
        for (user, question, jurisdiction), answer in given.items()
    ]
    load(study, *rows)
    printed = cli("survey-agreement", "fees")
    assert [(pair["a"], pair["b"]) for pair in printed] == [("kim", "lee"), ("kim", "max"), ("lee", "max")]
    for pair in printed:
        shared = [key[1:] for key in given if key[0] == pair["a"] and (pair["b"], *key[1:]) in given]
        a, b = ([str(sorted(given[pair[side], *key])) for key in shared] for side in "ab")
        differing = sum(one != other for one, other in zip(a, b, strict=True))
        assert list(pair) == ["a", "b", "cells", "divergence", "kappa"]
        assert (pair["cells"], pair["divergence"]) == (len(a), pytest.approx(differing / len(a)))
        assert pair["kappa"] == pytest.approx(cohen_kappa_score(a, b))


def test_kappa_is_undefined_where_both_always_say_the_same(study, analyst):
    load(study, row("kim", "Yes"), row("lee", "Yes"), row("max", "No", place="west"))
    expected = [{"a": "kim", "b": "lee", "cells": 1, "divergence": 0, "kappa": None}]
    assert analyst.api("get", f"surveys/{study.pk}/agreement/").json()["pairs"] == expected
    assert "undefined" in analyst.get(f"/surveys/{study.pk}/coders/agreement/").text


def test_a_cell_counts_for_each_period_that_both_coded(study, pair):
    kim, lee = pair
    code(kim, "Yes")
    code(lee, "Yes", effective=date(2020, 6, 1))
    amend()
    code(kim, "No")
    assert counted(study) == [(1, 0)]
    code(lee, "Yes")
    assert counted(study) == [(2, 0.5)]


def test_periods_that_share_no_day_still_count_as_one_cell(study):
    load(study, row("kim", "Yes", until="2010-01-01"), row("lee", "No", effective="2015-01-01"))
    assert counted(study) == [(1, 1)]


def test_numbers_agree_by_value_and_a_ruled_out_child_does_not_count(study, pair):
    for user, amount in zip(pair, ("10", "10.0"), strict=True):
        code(user, "Yes")
        code(user, amount, question="amount")
    assert [(row["question"], row["divergence"]) for row in question_rows(study)] == [("fee", 0), ("amount", 0)]
    code(pair[1], "No")
    assert [(row["question"], row["divergence"]) for row in question_rows(study)] == [("fee", 1)]


def test_what_a_coder_changes_after_reconciliation_does_not_improve_the_figures(study, pair, analyst):
    kim, lee = pair
    taken = code(kim, "Yes")
    code(lee, "No")
    reconcile(cell("fee", "east"), analyst.user, Ruling(taken.pk, reason="Section 1 says so."))
    code(lee, "Yes")
    code(lee, "Yes", note="Again.")
    assert counted(study) == [(1, 1)]
    amend()
    code(kim, "No")
    code(lee, "No")
    assert counted(study) == [(2, 0.5)]

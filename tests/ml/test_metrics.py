from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.ml.metrics.multilabel import charge_accuracy, statute_scores
from lexweave.ml.metrics.pairwise import PairScores, pairwise_scores

labels = st.frozensets(st.integers(0, 5), max_size=3)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(labels, labels, st.sampled_from("abc")), max_size=25))
def test_pair_counts_equal_those_of_looking_at_every_pair(units):
    def count(pairs):
        verdicts = [(bool(x[0] & y[0]), bool(x[1] & y[1])) for x, y in pairs]
        return PairScores(sum(t and p for t, p in verdicts), sum(p for _, p in verdicts), sum(t for t, _ in verdicts))

    result = pairwise_scores(*([unit[column] for unit in units] for column in range(3)))
    assert result.all_pairs == count(combinations(units, 2))
    assert result.cross_jurisdiction == count((x, y) for x, y in combinations(units, 2) if x[2] != y[2])


def test_a_score_without_pairs_is_undefined():
    scores = pairwise_scores([["x"], ["x"]], [["a"], ["b"]], ["n", "s"]).all_pairs
    assert (scores.precision, scores.recall, scores.f1) == (None, 0, 0)


def test_f1_per_case_is_the_harmonic_mean_of_the_means():
    scores = statute_scores([["a", "b"], ["c"]], [["a"], ["c", "d"]])
    assert scores["f1_case"] == pytest.approx(0.75)  # each case's own F1 is 2/3
    assert scores["f1_micro"] == pytest.approx(2 / 3)
    assert scores["f1_macro"] == pytest.approx(2 / 3)


def test_a_case_that_cites_nothing_costs_micro_f1_and_is_left_out_of_the_means_per_case():
    scores = statute_scores([["a"], [], []], [["a"], [], ["a"]])
    assert (scores["f1_case"], scores["f1_micro"]) == (1, pytest.approx(2 / 3))
    assert set(statute_scores([[]], [[]]).values()) == {0}


def test_charge_accuracy_counts_only_cases_with_a_charge():
    assert charge_accuracy([["a", "b"], [], ["c"]], [["b"], ["x"], ["x", "c"]]) == 0.5
    assert charge_accuracy([[]], [["x"]]) is None

"""Published worked examples, and the intervals against a bootstrap that recounts every pair."""

import random
from itertools import product

import numpy as np
import pytest

from lexweave.ml.metrics.bcubed import extended_bcubed
from lexweave.ml.metrics.bootstrap import pairwise_intervals
from lexweave.ml.metrics.pairwise import pairwise_scores
from lexweave.ml.metrics.reliability import Ratings, in_one_vocabulary
from lexweave.ml.metrics.sets import incidence, jaccard, masi, summed_similarity


def rated(*annotators):
    """Each is a text with a word for each unit: its letters are the tags, - is nothing and . is unread."""
    return {
        str(name): {unit: set(tags) - {"-"} for unit, tags in enumerate(labels.split()) if tags != "."}
        for name, labels in enumerate(annotators)
    }


def from_confusion(table):
    cells = [(row, column) for (row, column), count in np.ndenumerate(table) for _ in range(count)]
    return Ratings.of(rated(*(" ".join(map(str, side)) for side in zip(*cells, strict=True))))


def test_alpha_and_fleiss_with_masi_equal_irrcac():
    ratings = Ratings.of(rated("12 12 1 3 3 4 2 12 12 1 1", "1 12 1 3 13 4 4 1 123 24 1", "2 12 1 . 13 4 5 2 1239 1 5"))
    assert ratings.alpha(masi) == pytest.approx(0.40257, abs=1e-5)
    assert ratings.fleiss_kappa(masi) == pytest.approx(0.40738, abs=1e-5)


def test_nominal_alpha_equals_krippendorffs_example():
    coders = (
        "1 2 3 3 2 1 4 1 2 . . .",
        "1 2 3 3 2 2 4 1 2 5 . .",
        ". 3 3 3 2 3 4 2 2 5 1 3",
        "1 2 3 3 2 4 4 1 2 5 1 .",
    )
    ratings = Ratings.of(rated(*coders))
    assert ratings.alpha(masi) == ratings.alpha(jaccard) == pytest.approx(0.743421052632)


def test_masi_has_exact_weights():
    # NLTK rounds 2/3 to 0.67, and so gets 0.665.
    assert 1 - Ratings.of(rated("12", "1234")).unit_agreement(masi)[0] == pytest.approx(2 / 3)


def test_two_coders_equal_artstein_and_poesio():
    ratings = from_confusion([[10, 0, 0], [6, 32, 6], [0, 0, 46]])
    observed = ratings.unit_agreement().mean()
    scott_pi, bennett_s = ratings.fleiss_kappa(jaccard), (observed - 1 / 3) / (1 - 1 / 3)
    assert (observed, scott_pi, bennett_s) == pytest.approx((0.88, 0.79953, 0.82), abs=1e-5)


def test_cohens_kappas_per_tag_add_up_to_the_sas_example():
    table = np.array([[0, 4, 1], [0, 8, 0], [0, 1, 5]])
    p, q = table.sum(axis=0) / 19, table.sum(axis=1) / 19
    # The kappa of a whole table is the mean of its categories' own, weighted by their disagreement by chance.
    kappas = [row["cohen_kappa"] for row in from_confusion(table).per_tag()]
    assert np.average(kappas, weights=p + q - 2 * p * q) == pytest.approx(0.4842, abs=1e-4)


def test_fleiss_kappa_equals_the_textbook_example_whole_and_per_tag():
    rows = "0 0 0 0 14;0 2 6 4 2;0 0 3 5 6;0 3 9 2 0;2 2 8 1 1;7 7 0 0 0;3 2 6 3 0;2 5 3 2 2;6 5 2 1 0;0 2 2 3 7"
    counts = np.array([row.split() for row in rows.split(";")], int)
    ratings = Ratings.of(rated(*map(" ".join, np.array([np.repeat(list("abcde"), row) for row in counts]).T)))
    share = counts.sum(axis=0) / counts.sum()
    per_tag = np.average([row["fleiss_kappa"] for row in ratings.per_tag()], weights=share * (1 - share))
    assert ratings.fleiss_kappa(jaccard) == pytest.approx(per_tag) == pytest.approx(0.21, abs=1e-3)


@pytest.mark.parametrize(
    ("clusters", "precision", "recall"),
    [
        ("012 0134 56", 1, 1),
        ("012 012 0134 56", 0.86190476, 1),
        ("012 012 012 0134 56", 0.80952381, 1),
        ("012 34 56", 1, 0.68571428),
        ("012 01 34 56", 1, 0.74285714),
        ("01234 56", 0.88571428, 0.94285714),
    ],
)
def test_extended_bcubed_equals_the_examples_of_amigo_et_al(clusters, precision, recall):
    gold, found = (
        [[index for index, group in enumerate(groups.split()) if unit in group] for unit in "0123456"]
        for groups in ("012 0134 56", clusters)
    )
    scores = extended_bcubed(gold, found)
    assert (scores["precision"], scores["recall"]) == pytest.approx((precision, recall))


@pytest.mark.parametrize("annotators", [(), ("a b",), ("a .", ". a"), ("a a", "a a"), ("- -", "- -")])
def test_without_overlap_or_variation_it_is_undefined(annotators):
    ratings = Ratings.of(rated(*annotators))
    assert ratings.alpha(masi) is ratings.fleiss_kappa(masi) is None
    assert all(row["cohen_kappa"] is row["fleiss_kappa"] is None for row in ratings.per_tag())
    assert ratings.confusions(5) == []


def test_nothing_applies_agrees_only_with_itself():
    assert Ratings.of(rated("- - a", "- a a")).unit_agreement().tolist() == [1, 0, 1]


def test_confused_tags_are_those_given_in_place_of_each_other():
    confusions = Ratings.of(rated("ax b a c", "bx a ab d")).confusions(5)
    assert confusions == [{"tags": ["a", "b"], "times": 2}, {"tags": ["c", "d"], "times": 1}]


def test_free_tags_are_matched_by_their_provisions():
    free = rated("a a b b c", "x x y y y")
    matches = [(m["a_tag"], m["b_tag"], m["overlap"]) for m in Ratings.of(free).matching_tags("0", "1")]
    assert matches == [("a", "x", 1), ("b", "y", 0.8), ("c", "y", 0.5)]
    assert Ratings.of(in_one_vocabulary(free)).unit_agreement().tolist() == [1, 1, 1, 1, 0]


def test_the_interval_is_that_of_recounting_every_resample():
    random = np.random.default_rng(0)
    gold = random.integers(8, size=300)
    other = np.where(random.random(300) < 0.7, gold, random.integers(8, size=300))
    true, predicted = (np.equal.outer(tag_sets, tag_sets) & ~np.eye(300, dtype=bool) for tag_sets in (gold, other))
    draws = random.multinomial(300, [1 / 300] * 300, size=2000)
    hits, both = (((draws @ pairs) * draws).sum(axis=1) for pairs in (1.0 * (true & predicted), 1.0 * true + predicted))
    (intervals, _) = pairwise_intervals(pairwise_scores(gold[:, None], other[:, None], ["x"] * 300).partners)
    assert intervals["f1"] == pytest.approx(np.quantile(2 * hits / both, [0.025, 0.975]), abs=0.012)


@pytest.mark.parametrize("similarity", [masi, jaccard])
def test_counting_by_subsets_equals_comparing_every_pair(similarity):
    draw = random.Random(0)
    sets = [set(draw.sample(range(12), draw.randint(1, 9))) for _ in range(60)]
    weights = np.array([draw.random() for _ in sets])
    pairs = product(zip(sets, weights, strict=True), repeat=2)
    expected = sum(v * w * similarity(len(a & b), len(a), len(b)) for (a, v), (b, w) in pairs)
    assert summed_similarity(incidence(sets)[0], weights, similarity) == pytest.approx(expected)

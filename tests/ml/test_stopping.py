from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from lexweave.errors import InvalidInput
from lexweave.ml.screening.stopping import estimate, estimate_from_sample, ruled_out, sample_size, too_many_missed
from lexweave.ml.screening.urns import chance_of_at_most


@pytest.mark.parametrize("urn", [(0, 50, 10, 200), (7, 900, 300, 125_000), (1, 9, 5, 10), (6, 6, 3, 6), (0, 0, 3, 6)])
def test_the_chances_are_scipys(urn):
    finds, drawn, relevant, size = urn
    assert chance_of_at_most(*urn)[0] == pytest.approx(hypergeom.cdf(finds, size, relevant, drawn))


@pytest.mark.parametrize(("found", "recall", "missed"), [(8, 0.8, 3), (19, 0.95, 2), (18, 0.95, 1), (0, 0.8, 1)])
def test_a_recall_of_exactly_the_target_meets_it(found, recall, missed):
    assert too_many_missed(found, recall) == missed


def test_before_any_reading_everything_may_be_missed():
    result = estimate([], 40)
    assert (result.missed_at_most, result.recall_at_least, result.likely_missed) == (40, 0, None)
    assert not result.can_stop


@pytest.mark.parametrize("finds", [[], [False] * 3, [True] * 3])
def test_nothing_is_missed_once_all_is_read(finds):
    result = estimate(finds, len(finds))
    assert (result.missed_at_most, result.recall_at_least, result.likely_missed, result.can_stop) == (0, 1, 0, True)


def test_the_rule_is_met_after_exactly_as_much_more_reading_as_it_says():
    finds = [True] * 40 + [False] * 10
    result = estimate(finds, 2000)
    assert result.read_since_last_find == 10
    assert not estimate(finds + [False] * (result.more_to_read - 1), 2000).can_stop
    enough = estimate(finds + [False] * result.more_to_read, 2000)
    assert enough.can_stop
    assert enough.recall_at_least >= 0.8
    assert enough.more_to_read == 0


def test_more_recall_or_more_confidence_takes_more_reading():
    finds = [True] * 40 + [False] * 10
    usual = estimate(finds, 2000).more_to_read
    assert estimate(finds, 2000, recall=0.95).more_to_read > usual
    assert estimate(finds, 2000, confidence=0.99).more_to_read > usual


def test_the_likely_number_follows_a_flattening_curve_and_no_other():
    # The doublings of the reading bring 32, 16 and 8 finds, so the three that are left should bring 4, 2 and 1.
    finds = np.zeros(800, bool)
    finds[100:132] = finds[200:216] = finds[400:408] = True
    assert estimate(finds, 6400).likely_missed == pytest.approx(7, abs=1)
    assert estimate([True, False] * 400, 6400).likely_missed is None


@pytest.mark.parametrize("lift", [0, 1, 3])
def test_a_reader_who_keeps_looking_seldom_stops_short(lift):
    random = np.random.default_rng(0)
    total, relevant, runs = 600, 60, 100
    short = 0
    for _ in range(runs):
        scores = random.normal(size=total) + lift * (np.arange(total) < relevant)
        positions = np.flatnonzero(np.argsort(-scores) < relevant) + 1
        for read in range(10, total + 1, 10):
            seen = positions[positions <= read]
            if ruled_out(too_many_missed(len(seen), 0.8), seen, read, total, 0.95):
                short += len(seen) < 0.8 * relevant
                break
    assert short <= 0.05 * runs


def test_the_true_number_is_seldom_ruled_out_in_any_order_at_any_look():
    total, relevant, confidence = 12, 4, 0.5
    orders = [np.array(positions) for positions in combinations(range(1, total + 1), relevant)]

    def misleads(positions):
        looks = [(positions[positions <= read], read) for read in range(positions[-1])]
        return any(ruled_out(relevant - len(seen), seen, read, total, confidence) for seen, read in looks)

    assert 0 < np.mean([misleads(positions) for positions in orders]) <= 1 - confidence


@pytest.mark.parametrize("relevant", [0, 1, 12, 60, 100])
def test_a_samples_bounds_each_hold_with_their_confidence(relevant):
    unread, drawn = 100, 20
    too_low = too_high = 0
    for hits in range(drawn + 1):
        result = estimate_from_sample([True] * hits + [False] * (drawn - hits), 30, unread)
        chance = hypergeom.pmf(hits, unread, relevant, drawn)
        too_low += chance * (result.missed_at_most < relevant - hits)
        too_high += chance * (result.missed_at_least > relevant - hits)
        assert result.missed_at_least <= result.likely_missed <= result.missed_at_most
        assert result.found == 30 + hits
    assert max(too_low, too_high) <= 0.05


def test_the_sample_size_is_the_least_that_can_show_the_target():
    size = sample_size(200, 19_000)
    assert estimate_from_sample([False] * size, 200, 19_000).recall_at_least >= 0.8
    assert estimate_from_sample([False] * (size - 1), 200, 19_000).recall_at_least < 0.8
    assert sample_size(200, 50) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: estimate([True, False], 1),
        lambda: estimate([], 5, recall=0),
        lambda: estimate([], 5, confidence=95),
        lambda: estimate_from_sample([], 3, 10),
        lambda: estimate_from_sample([False] * 11, 3, 10),
    ],
)
def test_impossible_figures_are_refused(call):
    with pytest.raises(InvalidInput):
        call()

"""Dealing jurisdictions out to coders, evenly over coders and over pairs of them."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from random import Random

ATTEMPTS = 20

# The coders of each jurisdiction, all by primary key.
Deal = dict[int, set[int]]


def deal(
    jurisdictions: Sequence[int],
    coders: Sequence[int],
    percent_twice: int,
    seed: int,
    begun: Mapping[int, Collection[int]],
) -> Deal:
    """A coder keeps each jurisdiction that they have `begun`. The share that is coded twice is rounded up."""
    random = Random(seed)
    kept = {jurisdiction: set(begun.get(jurisdiction, ())) & set(coders) for jurisdiction in jurisdictions}
    shuffled = random.sample(jurisdictions, len(jurisdictions))
    shuffled.sort(key=lambda jurisdiction: len(kept[jurisdiction]) < 2)
    twice = set(shuffled[: math.ceil(len(jurisdictions) * percent_twice / 100)])
    # A greedy deal can end with only busy coders' pairs left, so it is tried with other ties.
    attempts = []
    for _ in range(ATTEMPTS):
        attempts.append(_greedy_deal(shuffled, coders, twice, kept, random))
        if _spread(attempts[-1], coders) <= 1:
            break
    return min(attempts, key=lambda dealt: _spread(dealt, coders))


def _greedy_deal(
    jurisdictions: Sequence[int], coders: Sequence[int], twice: set[int], kept: Deal, random: Random
) -> Deal:
    dealt = {jurisdiction: set(team) for jurisdiction, team in kept.items()}
    load = Counter(coder for team in dealt.values() for coder in team)
    met = Counter(frozenset(pair) for team in dealt.values() for pair in combinations(team, 2))
    # Those with the fewest choices go first, and single coders even out what the pairs have left.
    for jurisdiction in sorted(jurisdictions, key=lambda pk: (pk not in twice, not kept[pk])):
        team = dealt[jurisdiction]
        missing = (2 if jurisdiction in twice else 1) - len(team)
        if missing <= 0:
            continue
        free = [coder for coder in random.sample(coders, len(coders)) if coder not in team]
        added = min(
            combinations(free, missing),
            key=lambda new: (met[frozenset({*team, *new})], sum(load[coder] for coder in new)),
        )
        team.update(added)
        load.update(added)
        if len(team) == 2:
            met[frozenset(team)] += 1
    return dealt


def _spread(dealt: Deal, coders: Sequence[int]) -> int:
    loads = [sum(coder in team for team in dealt.values()) for coder in coders]
    return max(loads) - min(loads)

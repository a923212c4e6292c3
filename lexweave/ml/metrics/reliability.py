"""Agreement beyond chance between annotators who give sets of tags. A coefficient is None where it is undefined."""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from lexweave.ml.metrics.sets import Similarity, distinct, incidence, masi, summed_similarity

MATCHED = 0.5


def _beyond_chance(observed: float, chance: float) -> float | None:
    return float((observed - chance) / (1 - chance)) if chance < 1 - 1e-12 else None


class Given(NamedTuple):
    """Names in order, and then a row for each judgment: which annotator, on which unit, and which tags."""

    annotators: list[str]
    tags: list[Any]
    annotator: np.ndarray
    unit: np.ndarray
    sets: sparse.csr_array


class Ratings:
    """Only units that at least two annotators finished take part. "Nothing applies" is a value like any other."""

    def __init__(self, given: Given) -> None:
        units, unit_of, readers = np.unique(given.unit, return_inverse=True, return_counts=True)
        shared, columns = readers[unit_of] > 1, np.cumsum(readers > 1) - 1
        self.annotators, self.units = given.annotators, units[readers > 1].tolist()
        sets, values = distinct(given.sets[shared])
        # Annotators × units: the row in `sets` of what was given, or -1.
        self.values = np.full((len(self.annotators), len(self.units)), -1)
        self.values[given.annotator[shared], columns[unit_of[shared]]] = values
        used = np.unique(sets.indices)
        self.sets, self.tags = sets[:, used], [given.tags[column] for column in used]
        self.readers = (self.values >= 0).sum(axis=0)
        # With one more column that the empty set alone has, so that it is like itself and like no other.
        self._comparable = sparse.hstack([self.sets, sparse.csr_array(self.sets.sum(axis=1)[:, None] == 0)], "csr")
        self._sizes = self._comparable.sum(axis=1)

    @classmethod
    def of(cls, by_annotator: Mapping[str, Mapping[Any, Collection[Hashable]]]) -> Self:
        """From each annotator's tags by unit."""
        in_order = [by_annotator[name] for name in sorted(by_annotator)]
        annotator = np.repeat(np.arange(len(in_order)), list(map(len, in_order)))
        sets, tags = incidence([set(given) for units in in_order for given in units.values()])
        return cls(
            Given(sorted(by_annotator), tags, annotator, np.array([u for units in in_order for u in units]), sets)
        )

    @cached_property
    def pairs(self) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each two annotators with common units: those units, and the values that each gave them."""
        pairs = {}
        for (a, first), (b, second) in combinations(zip(self.annotators, self.values, strict=True), 2):
            if len(common := np.flatnonzero((first >= 0) & (second >= 0))):
                pairs[a, b] = (common, first[common], second[common])
        return pairs

    def unit_agreement(self, similarity: Similarity = masi) -> np.ndarray:
        """For each unit, the mean similarity of its annotators' sets."""
        totals = np.zeros(len(self.units))
        for common, first, second in self.pairs.values():
            shared = (self._comparable[first] * self._comparable[second]).sum(axis=1)
            totals[common] += similarity(shared, self._sizes[first], self._sizes[second])
        return 2 * totals / (self.readers * (self.readers - 1))

    def alpha(self, similarity: Similarity) -> float | None:
        """Krippendorff's, with the distance 1 - similarity."""
        if not (count := self.readers.sum()):
            return None
        # Two different judgments are drawn, so each one's likeness to itself is taken out.
        chance = (self._likeness(np.ones(len(self.units)), similarity) - count) / (count * (count - 1))
        return _beyond_chance(self.unit_agreement(similarity) @ self.readers / count, chance)

    def fleiss_kappa(self, similarity: Similarity) -> float | None:
        """Weighted by the similarity of whole sets. Every unit weighs the same, however many finished it."""
        if not self.units:
            return None
        chance = self._likeness(1 / (self.readers * len(self.units)), similarity)
        return _beyond_chance(self.unit_agreement(similarity).mean(), chance)

    def per_tag(self) -> list[dict[str, Any]]:
        """Each tag as a yes or no. Cohen's kappa is for each pair of annotators, and then their mean."""
        if not self.units:
            return []
        _, units = np.nonzero(self.values >= 0)
        of_unit = sparse.csr_array((np.ones(len(units)), (units, self.values[self.values >= 0])))
        yes = of_unit @ self.sets
        # A unit with r readers and y yeses has 2y(r - y) ordered pairs that disagree.
        per_pair = 2 / (self.readers * (self.readers - 1))
        disagreement = (per_pair * self.readers @ yes - per_pair @ (yes * yes)) / len(self.units)
        share = 1 / self.readers @ yes / len(self.units)
        cohen = {pair: self._cohen(first, second) for pair, (_, first, second) in self.pairs.items()}
        rows = []
        for column, (tag, given) in enumerate(zip(self.tags, (yes > 0).sum(axis=0).tolist(), strict=True)):
            by_pair = [{"a": a, "b": b, "kappa": kappas[column]} for (a, b), kappas in cohen.items()]
            defined = [kappas[column] for kappas in cohen.values() if kappas[column] is not None]
            fleiss = _beyond_chance(1 - disagreement[column], 1 - 2 * share[column] * (1 - share[column]))
            mean = float(np.mean(defined)) if defined else None
            rows.append({"tag": tag, "units": given, "fleiss_kappa": fleiss, "cohen_kappa": mean, "pairs": by_pair})
        return rows

    def confusions(self, most: int) -> list[dict[str, Any]]:
        """How often one annotator gave only the first of two tags where another gave only the second."""
        swaps = sparse.csr_array((len(self.tags), len(self.tags)))
        for _, first, second in self.pairs.values():
            difference = self.sets[first] - self.sets[second]
            swaps += (difference > 0).T.astype(float) @ (difference < 0)
        swaps = sparse.triu(swaps + swaps.T).tocoo()
        return [
            {"tags": [self.tags[swaps.row[index]], self.tags[swaps.col[index]]], "times": int(swaps.data[index])}
            for index in np.argsort(-swaps.data, kind="stable")[:most]
        ]

    def matching_tags(self, a: str, b: str) -> list[dict[str, Any]]:
        """Best first: each of either's tags with its closest of the other's, by Dice's overlap of their units."""
        if (a, b) not in self.pairs:
            return []
        first, second = (self.sets[values] for values in self.pairs[a, b][1:])
        both, uses = (first.T @ second).tocoo(), (first.sum(axis=0), second.sum(axis=0))
        overlap = 2 * both.data / (uses[0][both.row] + uses[1][both.col])
        rows = []
        seen: set[tuple[str, int]] = set()
        for index in np.argsort(-overlap, kind="stable"):
            ours, theirs = both.row[index], both.col[index]
            if not (ends := {(a, ours), (b, theirs)}) <= seen:
                counts = {"a_uses": int(uses[0][ours]), "b_uses": int(uses[1][theirs]), "both": int(both.data[index])}
                rows.append({"a_tag": self.tags[ours], "b_tag": self.tags[theirs], **counts, "overlap": overlap[index]})
                seen |= ends
        return rows

    def _cohen(self, first: np.ndarray, second: np.ndarray) -> list[Any]:
        ours, theirs = self.sets[first], self.sets[second]
        p, q, both = (matrix.sum(axis=0) / len(first) for matrix in (ours, theirs, ours * theirs))
        return list(map(_beyond_chance, 1 - p - q + 2 * both, 1 - p - q + 2 * p * q))

    def _likeness(self, unit_weights: np.ndarray, similarity: Similarity) -> float:
        """The weighted sum of the similarities of every two judgments."""
        given = self.values >= 0
        weights = np.bincount(self.values[given], np.broadcast_to(unit_weights, given.shape)[given])
        return summed_similarity(self._comparable, weights, similarity)


def in_one_vocabulary(
    by_annotator: Mapping[str, Mapping[Any, Collection[Hashable]]],
) -> dict[str, Mapping[Any, Collection[Hashable]]]:
    """Free vocabularies made comparable: a tag that matches one of the first annotator's takes its name."""
    ratings, translated = Ratings.of(by_annotator), dict(by_annotator)
    for other in ratings.annotators[1:]:
        matches = reversed(ratings.matching_tags(ratings.annotators[0], other))
        names = {match["b_tag"]: match["a_tag"] for match in matches if match["overlap"] >= MATCHED}
        translated[other] = {unit: {names.get(tag, tag) for tag in tags} for unit, tags in by_annotator[other].items()}
    return translated

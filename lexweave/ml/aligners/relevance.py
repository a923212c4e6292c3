"""Whether any tag applies to a provision at all.

A guided run's vectors are relative to the run, so even in a tax title some section is nearest to "alimony". This also
asks how like the guide a provision is in plain words and meaning, which the rest of the run hardly changes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import slices, surroundings
from lexweave.ml.text.reduction import tfidf, whole_bags


class Bar(NamedTuple):
    """What a provision must reach. Two provisions are more alike than a provision and a definition of a few words."""

    for_definition: float
    for_example: float
    # The weight of its cosine with the nearest tag's centre, which says how far it stands out from the run.
    standing_out: float


WITH_MEANING = Bar(0.36, 0.44, 0.3)
ON_WORDS = Bar(0.14, 0.22, 0.15)
# The nearest of many is nearer by chance, so the bar rises by this times the logarithm of their number.
CHANCE = 0.02
# The run's vectors keep only words that jurisdictions share, so one such word can make a foreign provision stand out.
MOST_STANDING_OUT = 0.5
# What a provision's words count for if it has every word of a tag that has no example, however long it is.
WHOLE_DEFINITION = 0.3
# A title or chapter is on many subjects, and so is less like any one.
OUTLINE_ALLOWANCE = 0.05
# Sections on either side that can vouch for a provision.
NEIGHBOURS = 3
# The most that one of them counts for. Otherwise an example, or its copy, would carry all its neighbours along.
MOST_VOUCHED = 0.1
MOST_EXAMPLES = 1500


def plain_words(units: Sequence[Unit]) -> sparse.csr_array:
    """`Features.plain_words` for a caller that needs no vectors."""
    return tfidf(whole_bags([f"{unit.heading}\n{unit.heading}\n{unit.text}" for unit in units]))


class Relevance:
    """`words` and `meaning` have a row for each unit and then one for each tag. `examples` are rows of them."""

    def __init__(
        self,
        units: Sequence[Unit],
        words: sparse.csr_array,
        meaning: np.ndarray,
        examples: np.ndarray,
        targets: np.ndarray,
        seed: int,
    ) -> None:
        self._bar = WITH_MEANING if meaning.shape[1] else ON_WORDS
        self._examples, self._targets = examples, targets
        self._size = size = len(units)
        tagged = np.flatnonzero((examples < size) & targets.any(axis=1))
        self._compared = np.random.default_rng(seed).permutation(tagged)[:MOST_EXAMPLES]
        self._to_examples = np.zeros((size, len(self._compared)), np.float16)
        self._to_definitions = np.zeros(size, np.float32)
        has_no_example = ~targets[tagged].any(axis=0)
        rows = examples[self._compared]
        for whole in slices(size, len(rows) + targets.shape[1]):
            part = slice(whole.start, min(whole.stop, size))
            cosines = (words[part] @ words[rows].T).toarray()
            self._to_examples[part] = _blend(cosines, meaning[part], meaning[rows])
            cosines = (words[part] @ words[size:].T).toarray()
            contained = (words[part].sign() @ words[size:].power(2).T).toarray()
            cosines = np.maximum(cosines, WHOLE_DEFINITION * contained * has_no_example)
            self._to_definitions[part] = _blend(cosines, meaning[part], meaning[size:]).max(axis=1)
        self._surroundings = surroundings(units, NEIGHBOURS)
        self._allowances = np.array([OUTLINE_ALLOWANCE if unit.outline else 0 for unit in units])

    def applies(self, vectors: np.ndarray, used: np.ndarray, strictness: float) -> np.ndarray:
        """For each unit, given the run's `vectors` and the examples that are `used`."""
        bar, compared = self._bar, used[self._compared]
        margins = self._to_definitions - strictness * _raised(bar.for_definition, self._targets.shape[1])
        if compared.any():
            nearest = self._to_examples.max(axis=1, where=compared, initial=0)
            margins = np.maximum(margins, nearest - strictness * _raised(bar.for_example, int(compared.sum())))
        # A short section of a divorce chapter is on divorce, while a stray one elsewhere must speak for itself.
        margins = np.maximum(margins, self._surroundings @ margins.clip(max=MOST_VOUCHED))
        centres = normalize(self._targets[used].T @ vectors[self._examples[used]])
        standing_out = (vectors[: self._size] @ centres.T).max(axis=1).clip(max=MOST_STANDING_OUT)
        return margins + self._allowances + bar.standing_out * standing_out >= 0


def _blend(word_cosines: np.ndarray, meaning: np.ndarray, other_meaning: np.ndarray) -> np.ndarray:
    return (word_cosines + meaning @ other_meaning.T) / 2 if meaning.shape[1] else word_cosines


def _raised(bar: float, count: int) -> float:
    return bar + CHANCE * float(np.log(count))

"""What a ranking learns from: judgments, and unread provisions that are presumed to be one thing or the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.ml.screening.features import Features, stacked


@dataclass(frozen=True)
class Presumption:
    """How far a sample of unread provisions counts as irrelevant."""

    sample: int
    # The whole sample weighs this much for each relevant row, so that it does not drown a few examples.
    weight_per_relevant: float
    most_weight: float


# Another code's tags are usually what a whole review found, so its other provisions make good negatives.
IN_GUIDES = Presumption(sample=20_000, weight_per_relevant=25, most_weight=1)
# These hold all that is still to be found. They only show what ordinary law is like.
IN_POOL = Presumption(sample=2000, weight_per_relevant=10, most_weight=0.1)
IRRELEVANT_WEIGHT = 0.5
PRESUMED_RELEVANT_WEIGHT = 0.4
MOST_IRRELEVANT = 20_000


@dataclass(frozen=True)
class Code:
    keys: np.ndarray
    features: Features
    is_judged: np.ndarray
    is_tagged: np.ndarray
    in_pool: bool


@dataclass(frozen=True)
class TrainingSet:
    """The tagged provisions come first, and then those that are presumed relevant."""

    features: Features
    weights: np.ndarray
    tagged: int
    relevant: int

    @property
    def is_relevant(self) -> np.ndarray:
        return np.arange(len(self.weights)) < self.relevant


def training_set(codes: Sequence[Code], tagged: Features, presumed_relevant: Features, seed: int) -> TrainingSet:
    random = np.random.default_rng(seed)
    irrelevant = _sample(codes, [code.is_judged & ~code.is_tagged for code in codes], MOST_IRRELEVANT, random)
    parts = [tagged, presumed_relevant, irrelevant]
    weights = [1, PRESUMED_RELEVANT_WEIGHT, IRRELEVANT_WEIGHT]
    relevant_weight = len(tagged) + PRESUMED_RELEVANT_WEIGHT * len(presumed_relevant)
    for presumption, in_pool in ((IN_GUIDES, False), (IN_POOL, True)):
        unread = [~code.is_judged & (code.in_pool == in_pool) for code in codes]
        sample = _sample(codes, unread, presumption.sample, random)
        weight = presumption.weight_per_relevant * relevant_weight / max(len(sample), 1)
        parts.append(sample)
        weights.append(min(weight, presumption.most_weight))
    row_weights = np.repeat(weights, [len(part) for part in parts])
    return TrainingSet(stacked(parts), row_weights, len(tagged), len(tagged) + len(presumed_relevant))


def rows_of(codes: Sequence[Code], rows: np.ndarray) -> Features:
    """`rows` are in rising order, and count through all the codes."""
    starts = np.cumsum([0, *(len(code.keys) for code in codes)])
    pieces = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    return stacked([code.features[piece - start] for code, piece, start in zip(codes, pieces, starts, strict=False)])


def _sample(codes: Sequence[Code], masks: Sequence[np.ndarray], size: int, random: np.random.Generator) -> Features:
    return rows_of(codes, np.sort(random.permutation(np.flatnonzero(np.concatenate(masks)))[:size]))

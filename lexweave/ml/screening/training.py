"""What a ranking learns from: judgments, definitions and examples, and unread provisions presumed irrelevant."""

from collections.abc import Collection, Mapping, Sequence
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
IN_GUIDES = Presumption(sample=20_000, weight_per_relevant=40, most_weight=1)
# These hold all that is still to be found. They only show what ordinary law is like.
IN_POOL = Presumption(sample=2000, weight_per_relevant=10, most_weight=0.1)
IRRELEVANT_WEIGHT = 0.5
MOST_JUDGED_IRRELEVANT = 20_000


@dataclass(frozen=True)
class Code:
    keys: np.ndarray
    features: Features
    is_judged: np.ndarray
    in_pool: bool


@dataclass(frozen=True)
class TrainingSet:
    """The relevant rows come first: the definitions and examples, and then the tagged provisions."""

    features: Features
    weights: np.ndarray
    # Of each relevant row. An example has none.
    tags: list[Collection[str]]
    texts: int

    @property
    def is_relevant(self) -> np.ndarray:
        return np.arange(len(self.weights)) < len(self.tags)

    @property
    def tagged_rows(self) -> np.ndarray:
        return np.arange(self.texts, len(self.tags))


def training_set(
    codes: Sequence[Code],
    judged: Mapping[int, Collection[str]],
    texts: Features,
    text_tags: Sequence[Collection[str]],
    seed: int,
) -> TrainingSet:
    random = np.random.default_rng(seed)
    tagged_keys = [key for key, tags in judged.items() if tags]
    is_tagged = [np.isin(code.keys, tagged_keys) for code in codes]
    parts = [texts, *(code.features[np.flatnonzero(mask)] for code, mask in zip(codes, is_tagged, strict=True))]
    tags = list(text_tags)
    for code, mask in zip(codes, is_tagged, strict=True):
        tags += [judged[key] for key in code.keys[mask].tolist()]
    weights = [np.ones(len(tags))]

    irrelevant = [code.is_judged & ~mask for code, mask in zip(codes, is_tagged, strict=True)]
    parts.append(_sample(codes, irrelevant, MOST_JUDGED_IRRELEVANT, random))
    weights.append(np.full(len(parts[-1]), IRRELEVANT_WEIGHT))

    for presumption, in_pool in ((IN_GUIDES, False), (IN_POOL, True)):
        unread = [~code.is_judged & (code.in_pool == in_pool) for code in codes]
        parts.append(_sample(codes, unread, presumption.sample, random))
        weight = presumption.weight_per_relevant * len(tags) / max(len(parts[-1]), 1)
        weights.append(np.full(len(parts[-1]), min(weight, presumption.most_weight)))
    return TrainingSet(stacked(parts), np.concatenate(weights), tags, len(texts))


def rows_of(codes: Sequence[Code], rows: np.ndarray) -> Features:
    """`rows` are in rising order, and count through all the codes."""
    starts = np.cumsum([0, *(len(code.keys) for code in codes)])
    pieces = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    return stacked([code.features[piece - start] for code, piece, start in zip(codes, pieces, starts, strict=False)])


def _sample(codes: Sequence[Code], masks: Sequence[np.ndarray], size: int, random: np.random.Generator) -> Features:
    return rows_of(codes, np.sort(random.permutation(np.flatnonzero(np.concatenate(masks)))[:size]))

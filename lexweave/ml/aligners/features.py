"""Provisions as dense vectors: their words, their headings and, with an encoder, the meaning of both."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.clustering import require_words
from lexweave.ml.aligners.word_vectors import ReductionSettings
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import BY_LANGUAGE, VectorCache, embed
from lexweave.ml.text.passages import PASSAGE_WORDS, passages
from lexweave.ml.text.reduction import Bags, tfidf

# Encoding more would take a CPU the better part of an hour, so it has to be asked for by name.
MOST_ENCODED_UNASKED = 30_000
# A list of headings changes its subject faster than prose does.
OUTLINE_WORDS = 60
# The mean of a few vectors is mostly those vectors, so it is taken as if this many more were zero.
MEAN_SHRINKAGE = 5
PLAIN_HEADING_WEIGHT = 0.7


class FeatureSettings(ReductionSettings):
    min_jurisdictions: int | None = Field(2, ge=1)
    dimensions: int = Field(100, ge=1, le=1000)
    encoder: str = BY_LANGUAGE
    # The lengths of the other parts of a vector, where that of the text's words is 1.
    heading_weight: float = Field(0.4, ge=0, le=100)
    heading_meaning_weight: float = Field(0.7, ge=0, le=100)
    text_meaning_weight: float = Field(1, ge=0, le=100)
    neighbour_weight: float = Field(0.2, ge=0, le=100)


@dataclass(frozen=True)
class Features:
    bags: Bags
    # Rows have unit length, or are zero where a unit has no words. Without an encoder the last two have no columns.
    vectors: np.ndarray
    heading_meaning: np.ndarray
    text_meaning: np.ndarray
    encoder: str
    # Of heading and text together, as the encoder gave it. Unlike the others it does not depend on the other units.
    plain_meaning: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))


def extract(
    units: Sequence[Unit], settings: FeatureSettings, seed: int, monitor: Monitor, cache: VectorCache
) -> Features:
    encoder, heading_meaning, text_meaning = _meaning(units, settings.encoder, Stage(monitor, 0, 0.8), cache)
    plain_meaning = text_meaning
    if encoder:
        plain_meaning = normalize(text_meaning + PLAIN_HEADING_WEIGHT * heading_meaning, copy=False)
        heading_meaning, text_meaning = _centred(heading_meaning), _centred(text_meaning)
    monitor.progress(0.8, "Counting words")
    bags = settings.bags(units, lambda unit: f"{unit.heading}\n{unit.text}")
    # An encoder can tell what texts have in common without one shared word.
    if not encoder:
        require_words(bags, monitor)
    parts = [
        _latent(bags, settings.dimensions, seed),
        _latent(settings.bags(units, lambda unit: unit.heading), 2 * settings.dimensions, seed)
        * settings.heading_weight,
        heading_meaning * settings.heading_meaning_weight,
        text_meaning * settings.text_meaning_weight,
    ]
    return Features(
        bags, normalize(np.hstack(parts), copy=False), heading_meaning, text_meaning, encoder, plain_meaning
    )


def _latent(bags: Bags, dimensions: int, seed: int) -> np.ndarray:
    """Latent semantic analysis."""
    weights = tfidf(bags)
    if not bags.words:
        return weights.toarray()
    _, _, axes = randomized_svd(weights, min(dimensions, *weights.shape), random_state=seed)
    return _centred(weights @ axes.T)


def is_encoded(units: Sequence[Unit], encoder: str) -> bool:
    return encoder != BY_LANGUAGE or len(units) <= MOST_ENCODED_UNASKED


def _meaning(
    units: Sequence[Unit], encoder: str, monitor: Monitor, cache: VectorCache
) -> tuple[str, np.ndarray, np.ndarray]:
    """The encoder's name, and its vectors of each heading and of each whole text."""
    nothing = np.zeros((len(units), 0), np.float32)
    if not is_encoded(units, encoder):
        monitor.log(f"Past {MOST_ENCODED_UNASKED:,} provisions this uses words alone, unless an encoder is named.")
        return "", nothing, nothing
    pieces = [[unit.heading] if unit.heading else [] for unit in units] + [
        passages(unit.outline, OUTLINE_WORDS) if unit.outline else passages(unit.text, PASSAGE_WORDS) for unit in units
    ]
    if (embedded := embed(encoder, [piece for own in pieces for piece in own], monitor, cache)) is None:
        return "", nothing, nothing
    count, starts = len(embedded.vectors), np.cumsum([0, *map(len, pieces)])
    sums = sparse.csr_array((np.ones(count, np.float32), np.arange(count), starts)) @ embedded.vectors.astype("f4")
    return embedded.encoder, normalize(sums[: len(units)]), normalize(sums[len(units) :])


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all of them share, which is only that they are law."""
    vectors, present = normalize(vectors, copy=False), vectors.any(axis=1)
    vectors[present] -= vectors.sum(axis=0) / np.float32(present.sum() + MEAN_SHRINKAGE)
    return normalize(vectors, copy=False)

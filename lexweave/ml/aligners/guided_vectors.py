"""The vectors of a guided run. Those of the provisions owe nothing to any tag, so a later run finds them made."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field
from scipy import sparse

from lexweave.ml import archive
from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import with_neighbours, with_recurrence
from lexweave.ml.aligners.features import Features, FeatureSettings, Space, extract, is_encoded
from lexweave.ml.aligners.latent import Latent
from lexweave.ml.aligners.paragraphs import Paragraphs
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import VectorCache, chosen_encoder, fingerprint_if_present

# Raise it with any change to how vectors are made, so that kept ones are not used.
VECTORS_VERSION = 4
_FORMAT = ("guided-vectors", VECTORS_VERSION)


class VectorSettings(FeatureSettings):
    recurrence_weight: float = Field(0.3, ge=0, le=100)
    heading_in_paragraph: float = Field(0.5, ge=0, le=1)


class Vectors(NamedTuple):
    sections: np.ndarray
    section_words: sparse.csr_array
    plain_meaning: np.ndarray
    plain_words: sparse.csr_array
    paragraphs: np.ndarray
    paragraph_words: sparse.csr_array

    @classmethod
    def of(cls, features: Features, sections: np.ndarray) -> Self:
        paragraph_words = features.space.text.weights(features.paragraph_counts)
        plain = features.plain_meaning, features.plain_words
        return cls(sections, features.weights, *plain, features.paragraph_vectors, paragraph_words)


def vectors_of(
    units: Sequence[Unit],
    tags: Sequence[Unit],
    settings: VectorSettings,
    seed: int,
    monitor: Monitor,
    cache: VectorCache,
) -> tuple[str, Vectors, Paragraphs]:
    """The encoder that was used, and the vectors and paragraphs of the units and then of the tags."""
    kept = archive.unpack(*_FORMAT, _packed(units, settings, seed, Stage(monitor, 0, 0.9), cache))
    words, idf, text, heading, *means = kept["space"]
    space = Space(words, idf, Latent(*text), Latent(*heading), *means)
    # A tag's name says as much as its definition.
    for_tags = settings.model_copy(update={"encoder": kept["encoder"], "heading_in_paragraph": 1})
    features = extract(tags, for_tags, seed, Stage(monitor, 0.9, 1), cache, space)
    stacked = [
        sparse.vstack(pair, format="csr") if sparse.issparse(pair[0]) else np.vstack(pair, dtype=np.float32)
        for pair in zip(kept["vectors"], Vectors.of(features, features.vectors), strict=True)
    ]
    firsts, spans = kept["paragraphs"]
    paragraphs = Paragraphs(
        np.append(firsts, firsts[-1] + features.paragraphs.firsts[1:]), np.vstack([spans, features.paragraphs.spans])
    )
    return kept["encoder"], Vectors(*stacked), paragraphs


def _packed(units: Sequence[Unit], settings: VectorSettings, seed: int, monitor: Monitor, cache: VectorCache) -> bytes:
    wanted = chosen_encoder(settings.encoder, [unit.text for unit in units])
    # Too many units for the site's own encoder must not fetch it only to learn what it is.
    identity = fingerprint_if_present(wanted) if is_encoded(units, settings.encoder) else ""
    inputs = (
        VECTORS_VERSION,
        wanted,
        identity,
        seed,
        settings.model_dump(include=set(VectorSettings.model_fields)),
        units,
    )
    key = hashlib.blake2b(repr(inputs).encode()).hexdigest()
    if (content := cache.recall(key)) is not None:
        return content
    features = extract(units, settings, seed, Stage(monitor, 0, 0.9), cache)
    sections = with_neighbours(features.vectors, units, settings.neighbour_weight)
    sections = with_recurrence(sections, units, settings.recurrence_weight, Stage(monitor, 0.9, 1))
    vectors = [each if sparse.issparse(each) else each.astype(np.float16) for each in Vectors.of(features, sections)]
    state = {
        "encoder": features.encoder,
        "space": features.space,
        "vectors": vectors,
        "paragraphs": features.paragraphs,
    }
    content = archive.pack(*_FORMAT, state)
    # An encoder that could not be loaded this time may be there the next.
    if features.encoder == wanted or not is_encoded(units, settings.encoder):
        cache.remember(key, content)
    return content

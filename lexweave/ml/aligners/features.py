"""Provisions and their paragraphs as dense vectors: their words, their headings and, with an encoder, their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field
from scipy import sparse

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.clustering import require_words
from lexweave.ml.aligners.latent import Latent, centred, idf_of, mean_of, unit_rows, weighted
from lexweave.ml.aligners.paragraphs import Paragraphs
from lexweave.ml.aligners.word_vectors import ReductionSettings
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import BY_LANGUAGE, VectorCache, embed
from lexweave.ml.text.passages import passages
from lexweave.ml.text.reduction import Bags, kept_columns, recounted, whole_bags
from lexweave.ml.text.stubs import is_stub_text

# Encoding more would take a CPU the better part of an hour, so it has to be asked for by name.
MOST_ENCODED_UNASKED = 30_000
# A list of headings changes its subject faster than prose does.
OUTLINE_WORDS = 60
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
    # The share of those weights that a heading has in one paragraph among several.
    heading_in_paragraph: float = Field(0.4, ge=0, le=1)
    # The share of the text's meaning that counts for a title or chapter, of which the encoder reads only headings.
    meaning_in_outline: float = Field(1, ge=0, le=1)


class Space(NamedTuple):
    """What was learnt from a run's units, by which further ones get vectors that can be compared with theirs."""

    words: list[str]
    idf: np.ndarray
    text: Latent
    heading: Latent
    # Of the encoder's vectors of headings, and of texts.
    heading_mean: np.ndarray
    text_mean: np.ndarray


@dataclass(frozen=True)
class Features:
    bags: Bags
    # Rows have unit length, or are zero where a unit has no words. Without an encoder, meanings have no columns.
    vectors: np.ndarray
    heading_meaning: np.ndarray
    text_meaning: np.ndarray
    encoder: str
    # Of heading and text together, as the encoder gave it. Unlike the others it does not depend on the other units.
    plain_meaning: np.ndarray
    # The same with every word kept, since those that a guide lacks are what shows a provision to be foreign to it.
    plain_words: sparse.csr_array
    # TF-IDF of the words in `bags`.
    weights: sparse.csr_array
    # In the columns of `space.words`.
    heading_counts: sparse.csr_array
    paragraph_counts: sparse.csr_array
    chapter_meaning: np.ndarray
    paragraphs: Paragraphs
    paragraph_vectors: np.ndarray
    paragraph_meaning: np.ndarray
    space: Space


class _Meaning(NamedTuple):
    encoder: str
    headings: np.ndarray
    chapters: np.ndarray
    paragraphs: np.ndarray


def extract(
    units: Sequence[Unit],
    settings: FeatureSettings,
    seed: int,
    monitor: Monitor,
    cache: VectorCache,
    space: Space | None = None,
) -> Features:
    """With the `space` of an earlier call, the settings must name the encoder that it used."""
    # Whatever its heading once was, a note of repeal has no subject.
    units = [Unit(unit.jurisdiction, "", "") if is_stub_text(unit.text) else unit for unit in units]
    paragraphs = Paragraphs.of(units)
    texts = paragraphs.texts(units)
    meaning = _meaning(units, paragraphs, texts, settings.encoder, Stage(monitor, 0, 0.8), cache)
    text_meaning = unit_rows(paragraphs.summing(np.array([len(text) for text in texts])) @ meaning.paragraphs)

    monitor.progress(0.8, "Counting words")
    whole = whole_bags([*(unit.heading for unit in units), *texts])
    all_counts = whole.counts if space is None else recounted(whole, space.words)
    heading_counts, paragraph_counts = all_counts[: len(units)], all_counts[len(units) :]
    counts = heading_counts + paragraphs.summing() @ paragraph_counts
    is_new_space = space is None
    if space is None:
        reduction = [unit.jurisdiction for unit in units], settings.min_jurisdictions, settings.max_share
        space = Space(
            whole.words,
            idf_of(counts),
            Latent.learn(counts, kept_columns(counts, *reduction), settings.dimensions, seed),
            Latent.learn(heading_counts, kept_columns(heading_counts, *reduction), 2 * settings.dimensions, seed),
            mean_of(meaning.headings),
            mean_of(text_meaning),
        )
    bags = Bags(counts[:, space.text.columns], [space.words[column] for column in space.text.columns.tolist()])
    # An encoder can tell what texts have in common without one shared word.
    if is_new_space and not meaning.encoder:
        require_words(bags, monitor)

    heading_meaning = centred(meaning.headings, space.heading_mean)
    chapter_meaning = centred(meaning.chapters, mean_of(meaning.chapters))
    headings = np.hstack(
        [
            settings.heading_weight * space.heading.vectors(heading_counts),
            settings.heading_meaning_weight * heading_meaning,
        ]
    )

    def joined(counts: sparse.csr_array, meaning: np.ndarray, headings: np.ndarray) -> np.ndarray:
        return unit_rows(np.hstack([space.text.vectors(counts), meaning, headings]))

    shares = np.array([[settings.meaning_in_outline if unit.outline else 1] for unit in units], np.float32)
    meaning_weights = settings.text_meaning_weight * shares
    centred_text = centred(text_meaning, space.text_mean)
    paragraph_meaning = centred(meaning.paragraphs, space.text_mean)
    return Features(
        bags=bags,
        vectors=joined(counts, meaning_weights * centred_text, headings),
        heading_meaning=heading_meaning,
        text_meaning=centred_text,
        encoder=meaning.encoder,
        plain_meaning=unit_rows(text_meaning + PLAIN_HEADING_WEIGHT * meaning.headings),
        plain_words=_plain_words(counts + heading_counts, whole, paragraphs, space, is_new_space),
        weights=space.text.weights(counts),
        heading_counts=heading_counts,
        paragraph_counts=paragraph_counts,
        chapter_meaning=chapter_meaning,
        paragraphs=paragraphs,
        paragraph_vectors=joined(
            paragraph_counts,
            meaning_weights[paragraphs.owners] * paragraph_meaning,
            settings.heading_in_paragraph * headings[paragraphs.owners],
        ),
        paragraph_meaning=paragraph_meaning,
        space=space,
    )


def _plain_words(
    counts: sparse.csr_array, whole: Bags, paragraphs: Paragraphs, space: Space, knows_all: bool
) -> sparse.csr_array:
    """A word that the space lacks is as rare as any, and must still count in the length of its row."""
    if knows_all:
        return weighted(counts, space.idf)
    units = counts.shape[0]
    all_words = np.diff((whole.counts[:units] + paragraphs.summing() @ whole.counts[units:]).indptr)
    unknown = (all_words - np.diff(counts.indptr)) * space.idf.max(initial=1) ** 2
    known = counts.sign() @ space.idf**2
    return sparse.diags_array(np.sqrt(known / (known + unknown).clip(1)), dtype="f4") @ weighted(counts, space.idf)


def is_encoded(units: Sequence[Unit], encoder: str) -> bool:
    return encoder != BY_LANGUAGE or len(units) <= MOST_ENCODED_UNASKED


def _meaning(
    units: Sequence[Unit],
    paragraphs: Paragraphs,
    texts: Sequence[str],
    encoder: str,
    monitor: Monitor,
    cache: VectorCache,
) -> _Meaning:
    pieces = [[unit.heading] for unit in units] + [[unit.chapter] for unit in units]
    for unit, text in zip(paragraphs.owners.tolist(), texts, strict=True):
        pieces.append(passages(units[unit].outline, OUTLINE_WORDS) if units[unit].outline else [text])
    pieces = [[piece for piece in each if piece] for each in pieces]
    embedded = None
    if is_encoded(units, encoder):
        embedded = embed(encoder, [piece for each in pieces for piece in each], monitor, cache)
    else:
        monitor.log(f"Past {MOST_ENCODED_UNASKED:,} provisions this uses words alone, unless an encoder is named.")
    vectors = np.zeros((len(pieces), 0), np.float32)
    if embedded:
        count, starts = len(embedded.vectors), np.cumsum([0, *map(len, pieces)])
        summing = sparse.csr_array((np.ones(count, np.float32), np.arange(count), starts))
        vectors = unit_rows(summing @ embedded.vectors.astype(np.float32))
    return _Meaning(embedded.encoder if embedded else "", *np.split(vectors, [len(units), 2 * len(units)]))

"""What speaks for one section being the counterpart of another, as named matrices of rows × columns."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import slices, surroundings, with_neighbours
from lexweave.ml.aligners.features import Features
from lexweave.ml.aligners.latent import idf_of, weighted

# How crowded a provision is, is its mean cosine with this many nearest.
CROWD = 5
# A section's vote for the other code's chapters falls by a factor of e with each such step below its best match.
VOTE_STEP = 0.08
# Sections on either side whose words say what a section is part of.
REACH = 4
MOST_CLAUSES = 4
_BETWEEN_CLAUSES = re.compile(r"[;；—]|--")


class Profiles:
    """What is known of each unit, whatever it is compared with."""

    def __init__(self, units: Sequence[Unit], features: Features, vectors: np.ndarray) -> None:
        self.features, self.vectors = features, vectors
        self.in_context = with_neighbours(features.vectors, units, 0.5)
        names = [f"{unit.jurisdiction} {unit.parent}" for unit in units]
        self.chapters = np.unique(names, return_inverse=True)[1]
        counts = features.heading_counts + features.paragraphs.summing() @ features.paragraph_counts
        self.heading_words = _shares(features.heading_counts.sign() * (features.space.idf - 1), "l1")
        letters = HashingVectorizer(
            analyzer="char_wb", ngram_range=(4, 5), n_features=2**18, alternate_sign=False, norm=None
        )
        spellings = sparse.csr_array(letters.transform([unit.heading for unit in units]))
        self.heading_letters = weighted(spellings, idf_of(spellings))
        self.saturated = _saturated(counts)
        self.key_words = _shares(features.weights.power(3), "l2")
        self.key_words_around = _shares((surroundings(units, REACH) @ features.weights).power(3), "l2")
        self.has_word = features.weights.sign()
        clauses = [min(len(_BETWEEN_CLAUSES.split(unit.heading)), MOST_CLAUSES) for unit in units]
        self.breadth = (np.array(clauses, np.float32) - 1) / MOST_CLAUSES


class Comparison:
    """Of the units `rows` with the units `columns`."""

    def __init__(self, profiles: Profiles, rows: np.ndarray, columns: np.ndarray) -> None:
        self._profiles, self._columns = profiles, columns
        self._other = profiles.vectors[columns]
        paragraphs, self._starts = profiles.features.paragraphs.within(columns)
        self._paragraphs = profiles.features.paragraph_vectors[paragraphs]
        self._paragraph_meaning = profiles.features.paragraph_meaning[paragraphs]
        self._crowd = self._crowdedness(rows)
        self._chapters = np.unique(profiles.chapters[columns], return_inverse=True)[1]
        self._in_chapter = _one_hot(self._chapters)
        self._row_chapters, row_chapters = np.unique(profiles.chapters[rows], return_inverse=True)
        in_row_chapter = _one_hot(row_chapters)
        self._chapter_sizes = np.bincount(row_chapters).astype(np.float32)
        self._chapter_means = in_row_chapter.T @ profiles.vectors[rows] / self._chapter_sizes[:, None]
        self._votes: Any = sum(
            in_row_chapter[part].T @ self._votes_of(profiles.vectors[rows[part]] @ self._other.T)
            for part in slices(len(rows), len(columns))
        )

    @property
    def width(self) -> int:
        """About how many numbers `evidence` holds for each row."""
        return 4 * len(self._paragraphs) + 16 * len(self._columns)

    def evidence(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        profiles = self._profiles
        features = self._profiles.features
        columns = self._columns
        whole = profiles.vectors[rows] @ self._other.T
        paragraphs, starts = features.paragraphs.within(rows)
        headings, other_headings = features.heading_meaning[rows], features.heading_meaning[columns]
        chapters = self._row_chapters.searchsorted(profiles.chapters[rows])
        # A section does not vote on itself.
        votes = (self._votes[chapters] - self._votes_of(whole)).clip(0) / self._chapter_sizes[chapters, None]
        return {
            "whole": whole,
            "words": (features.weights[rows] @ features.weights[columns].T).toarray(),
            "paragraphs": np.maximum.reduceat(
                self._best(features.paragraph_vectors[paragraphs] @ self._paragraphs.T), starts
            ),
            "in_paragraph": self._best(profiles.in_context[rows] @ self._paragraphs.T),
            "key_words": (profiles.key_words[rows] @ profiles.has_word[columns].T).toarray() / 2,
            "key_words_around": (profiles.key_words_around[rows] @ profiles.has_word[columns].T).toarray() / 2,
            "heading_in_paragraph": self._best(headings @ self._paragraph_meaning.T),
            "heading_fit": features.text_meaning[rows] @ other_headings.T,
            "heading_words": (profiles.heading_words[rows] @ profiles.saturated[columns].T).toarray(),
            "other_heading_words": (profiles.saturated[rows] @ profiles.heading_words[columns].T).toarray(),
            "heading_letters": (profiles.heading_letters[rows] @ profiles.heading_letters[columns].T).toarray(),
            "chapter_votes": _behind_the_best(np.sqrt(votes)[:, self._chapters]),
            "chapter_headings": _behind_the_best(features.chapter_meaning[rows] @ features.chapter_meaning[columns].T),
            "chapter_text": self._chapter_means[chapters] @ self._other.T,
            "breadth": profiles.breadth[None, columns],
            "crowd": -self._crowd[None],
        }

    def _best(self, by_paragraph: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(by_paragraph, self._starts, axis=1)

    def _votes_of(self, cosines: np.ndarray) -> np.ndarray:
        return softmax(cosines / np.float32(VOTE_STEP), axis=1) @ self._in_chapter

    def _crowdedness(self, rows: np.ndarray) -> np.ndarray:
        vectors, count = self._profiles.vectors[rows], min(CROWD, len(rows))
        nearest = [
            np.partition(self._other[part] @ vectors.T, -count, axis=1)[:, -count:].sum(axis=1) / CROWD
            for part in slices(len(self._other), len(rows))
        ]
        return np.concatenate(nearest).clip(0)


def _behind_the_best(by_chapter: np.ndarray) -> np.ndarray:
    """Chapters only choose among matches. A likeness must not depend on whether two chapters or two codes are read."""
    return by_chapter - by_chapter.max(axis=1, keepdims=True)


def _one_hot(labels: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def _shares(weights: sparse.sparray, norm: str) -> sparse.csr_array:
    weights = sparse.csr_array(weights, dtype=np.float32)
    return normalize(weights, norm) if weights.shape[1] else weights


def _saturated(counts: sparse.csr_array) -> sparse.csr_array:
    """BM25's weights, with less of a penalty for length: a long section does treat more subjects."""
    lengths = counts.sum(axis=1)
    relative = (lengths / max(lengths.mean(), 1)).repeat(np.diff(counts.indptr))
    saturated = counts.copy()
    saturated.data = (counts.data / (counts.data + 1.2 * (0.6 + 0.4 * relative))).astype(np.float32)
    return saturated

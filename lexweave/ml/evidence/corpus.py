"""The sections of a survey as passages, with their words and their meaning."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from lexweave.ml.evidence.base import Section
from lexweave.ml.evidence.definitions import Definitions
from lexweave.ml.monitor import Monitor
from lexweave.ml.text.encoder import VectorCache, embed, fingerprint
from lexweave.ml.text.passages import PASSAGE_WORDS, Span, passage_spans
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.terms import spaced_terms
from lexweave.ml.text.tokens import HAN_CHARACTER, tokenize

HEADING_WEIGHT = 2
BM25_SATURATION, BM25_LENGTH_SHARE = 1.2, 0.5


def terms_of(text: str) -> list[str]:
    """Stems and, since one Chinese character says little, each pair of them."""
    terms = spaced_terms(text).split()
    if not HAN_CHARACTER.search(text):
        return terms
    return terms + [a + b for a, b in pairwise(terms) if HAN_CHARACTER.match(a) and HAN_CHARACTER.match(b)]


def content_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(tokenize(text)) if word not in STOP_WORDS]


class Picked(NamedTuple):
    """What a shortlist knows of the codes that it was taken from."""

    # By section, those that are read.
    passages: Mapping[int, Collection[Span]]
    # By section, its row in its code's index.
    positions: Mapping[int, int]
    rarities: Callable[[Sequence[str]], np.ndarray]
    # The word that the question is about, and the sections that have it.
    subject: str
    on_subject: Collection[int]
    # The retrieval engine's for the question, by section.
    scores: Mapping[int, float]


class Corpus:
    """Arrays have a row for each passage. Without an encoder, those of meaning have no columns."""

    def __init__(
        self,
        sections: Sequence[Section],
        encoder: str,
        monitor: Monitor,
        cache: VectorCache,
        picked: Picked | None = None,
    ) -> None:
        self.sections = list(sections)
        cut = [
            (position, span)
            for position, section in enumerate(sections)
            for span in (sorted(picked.passages[section.pk]) if picked else passage_spans(section.text, PASSAGE_WORDS))
        ]
        self.picked = picked
        self.spans = [span for _, span in cut]
        self.owner = np.array([section for section, _ in cut], int)
        self.place = np.array([section.place for section in sections], int)[self.owner]
        self._rows_of: dict[int, list[int]] = defaultdict(list)
        for row, index in enumerate(self.owner.tolist()):
            self._rows_of[sections[index].pk].append(row)
        texts = [self.text(row) for row in range(len(cut))]
        self._embed(texts, encoder, monitor, cache)
        self._count(texts, picked)
        self.definitions = Definitions(sections, picked.positions if picked else None)

    def section(self, row: int) -> Section:
        return self.sections[self.owner[row]]

    def text(self, row: int) -> str:
        return self.section(row).text[slice(*self.spans[row])].strip()

    def rows_within(self, pk: int, span: Span) -> list[int]:
        return [
            row for row in self._rows_of.get(pk, []) if self.spans[row][0] < span[1] and span[0] < self.spans[row][1]
        ]

    def wanted_terms(self, text: str) -> np.ndarray:
        """1 for each term of its content words."""
        return np.sign(self._counter.transform(content_words(text) or [text]).sum(axis=0)).A1

    def tfidf_of(self, texts: Sequence[str]) -> sparse.csr_array:
        return self._weighted(self._counter.transform(texts))

    def _embed(self, texts: list[str], encoder: str, monitor: Monitor, cache: VectorCache) -> None:
        headed = np.array([bool(section.heading) for section in self.sections])
        embedded = embed(
            encoder, [*texts, *(section.heading for section in self.sections if section.heading)], monitor, cache
        )
        self.encoder = embedded.encoder if embedded else ""
        self.fingerprint = fingerprint(self.encoder)
        vectors = embedded.vectors.astype("f4") if embedded else np.zeros((len(texts) + headed.sum(), 0), "f4")
        self.meaning = vectors[: len(texts)]
        self.is_headed = headed[self.owner]
        self.heading_meaning = np.zeros_like(self.meaning)
        self.heading_meaning[self.is_headed] = vectors[len(texts) :][headed.cumsum()[self.owner[self.is_headed]] - 1]

    def _count(self, texts: list[str], picked: Picked | None) -> None:
        self._counter = CountVectorizer(analyzer=terms_of, dtype=np.float32)
        # The last text keeps the vocabulary from being empty.
        both = self._counter.fit_transform([*texts, *(section.heading for section in self.sections), "law"])
        counts = sparse.csr_array(both[: len(texts)] + HEADING_WEIGHT * both[len(texts) :][self.owner])
        self.terms = self._counter.get_feature_names_out()
        holding = np.bincount(counts.indices, minlength=counts.shape[1])
        self.idf = np.log1p((len(texts) - holding + 0.5) / (holding + 0.5)).astype("f4")
        if picked:
            overall = picked.rarities(self.terms)
            self.idf = np.where(np.isnan(overall), self.idf, overall).astype("f4")
        lengths = counts.sum(axis=1)
        relative = np.repeat(lengths / max(lengths.mean(), 1), np.diff(counts.indptr))
        damping = BM25_SATURATION * (1 - BM25_LENGTH_SHARE + BM25_LENGTH_SHARE * relative)
        self.bm25 = counts.copy()
        self.bm25.data = counts.data / (counts.data + damping) * self.idf[counts.indices]
        self.tfidf = self._weighted(counts)

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        weights = sparse.csr_array(counts, copy=True)
        weights.data = (1 + np.log(weights.data)) * self.idf[weights.indices]
        return normalize(weights, copy=False)

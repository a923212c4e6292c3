"""The provisions of all the indexes of a model's law, numbered through in document order."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.predictors.auto.law_wording import Wording
from lexweave.ml.predictors.drivers import Driver, strongest
from lexweave.ml.predictors.law import LoadedLaw
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.ml.retrieval.postings import LEVELS
from lexweave.ml.retrieval.queries import rarity
from lexweave.ml.retrieval.terms import COLUMNS, terms_and_pairs
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import word_spans

NONE = -1
# Each takes a few kilobytes.
MOST_WORDINGS_KEPT = 10_000


class LawRows:
    def __init__(self, law: LoadedLaw) -> None:
        self.law, self.indexes = law, law.indexes
        starts = np.cumsum([0, *(len(index.keys) for index in self.indexes)]).tolist()
        self.starts = dict(zip(self.indexes, starts, strict=False))
        # Each array ends with an entry for the row `NONE`.
        self.keys = _joined([index.keys for index in self.indexes], NONE)
        self.lengths = _joined([index.lengths for index in self.indexes], 0)
        self.citers = _joined([index.citers for index in self.indexes], 0)
        self.stubs = _joined([index.stubs for index in self.indexes], 0)
        chapters = _joined([index.chapters + start for index, start in self.starts.items()], NONE)
        _, self.chapter_starts, self.chapters, self.chapter_sizes = np.unique(
            chapters, return_index=True, return_inverse=True, return_counts=True
        )
        self._by_key = self.keys.argsort()
        self._wordings: dict[int, Wording] = {}

    def of_keys(self, keys: Sequence[int]) -> np.ndarray:
        positions = self.keys.searchsorted(np.array(keys, np.int64), sorter=self._by_key)
        rows = self._by_key[positions.clip(max=len(self.keys) - 1)]
        return np.where((self.keys[rows] == keys) & (self.keys[rows] != NONE), rows, NONE)

    def scores(self, terms: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """BM25F for every row."""
        return np.concatenate([*(index.postings.scores(terms, gains, len(index.keys)) for index in self.indexes), [0]])

    def term_weights(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Rows × terms: BM25F's weight of each term in each provision."""
        weights = np.zeros((len(rows), len(terms)))
        for index, start in self.starts.items():
            inside = np.flatnonzero((rows >= start) & (rows < start + len(index.keys)))
            if not len(inside):
                continue
            postings = index.postings
            wanted = (rows[inside] - start).astype(postings.rows.dtype)
            firsts, ends = postings.ranges(terms)
            known = np.flatnonzero(ends > firsts)
            firsts, ends = firsts[known], ends[known]
            within = [postings.rows[first:end].searchsorted(wanted) for first, end in zip(firsts, ends, strict=True)]
            entries = np.minimum(np.array(within, int).reshape(-1, len(wanted)).T + firsts, ends - 1)
            is_held = postings.rows[entries] == wanted[:, None]
            weights[np.ix_(inside, known)] = is_held * postings.levels[entries] / LEVELS
        return weights

    def wordings(self, rows: np.ndarray) -> list[Wording]:
        """That of `NONE` is empty, and so is that of a provision which has changed since it was indexed."""
        if len(self._wordings) > MOST_WORDINGS_KEPT:
            self._wordings.clear()
        keys = self.keys[rows].tolist()
        if unread := set(keys) - self._wordings.keys():
            texts = self.law.texts_of(unread - {NONE})
            self._wordings |= {key: self.wording_of(texts.get(key, "")) for key in unread}
        return [self._wordings[key] for key in keys]

    def wording_of(self, text: str) -> Wording:
        return Wording.of(text, self._rarity)

    def matching_words(self, fact: str, rows: Sequence[int]) -> list[list[Driver]]:
        """For each provision, the words of the facts that it has too. The rarer in its code, the stronger."""
        spans = [span for span in word_spans(fact[:LONGEST_QUERY]) if fact[slice(*span)].lower() not in STOP_WORDS]
        singles, pairs = terms_and_pairs([fact[start:end] for start, end in spans])
        terms, words = np.concatenate([singles.terms, pairs.terms]), np.concatenate([singles.rows, pairs.rows])
        # One character in common does not make a Chinese word match: it takes a pair, if the word has any.
        is_telling = np.concatenate([~np.isin(singles.rows, pairs.rows), np.ones(len(pairs.terms), bool)])
        drivers = []
        for row in rows:
            index, start = next(item for item in reversed(self.starts.items()) if item[1] <= row)
            held = index.counts.indices[slice(*index.counts.indptr[row - start : row - start + 2])]
            first, last = index.postings.ranges(terms)
            gains = rarity(last - first, len(index.keys)) * is_telling * np.isin(terms % COLUMNS, held)
            drivers.append(strongest(spans, np.bincount(words, gains, len(spans)).tolist()))
        return drivers

    def _rarity(self, terms: np.ndarray) -> np.ndarray:
        ranges = (index.postings.ranges(terms) for index in self.indexes)
        return rarity(np.sum([ends - firsts for firsts, ends in ranges], axis=0), len(self.keys))


def _joined(arrays: Sequence[np.ndarray], last: int) -> np.ndarray:
    return np.concatenate([*arrays, [last]], dtype=np.int64)

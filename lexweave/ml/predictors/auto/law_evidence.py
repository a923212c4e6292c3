"""What the words of the law say about each likely statute, beside what the cases say: the second judge's inputs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from lexweave.ml.predictors.drivers import Driver, strongest
from lexweave.ml.predictors.law import LoadedLaw
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.ml.retrieval.queries import rarity
from lexweave.ml.retrieval.ranking import SHORTLIST, ranked
from lexweave.ml.retrieval.shortlist import Scope
from lexweave.ml.retrieval.terms import COLUMNS, terms_and_pairs
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import word_spans

FROM_CASES, FROM_LAW = 25, 40
# A provision's share of the match falls by a factor of e with each such step below the best score.
MATCH_STEP = 0.1
# With no cases to learn from, the odds that a provision applies are so many times its share of the match.
GENERAL_ODDS = 2.0
# In provisions: how far the likelihood of a statute spreads to those around it.
ADJACENT, NEARBY = 2, 20
NONE = -1


class Candidates(NamedTuple):
    # Of each: its column among the cases' statutes and its row in the law. Either may be `NONE`.
    columns: np.ndarray
    rows: np.ndarray
    by_cases: np.ndarray
    # Candidates × features. The first is the general estimate of the log odds, which needs no training.
    features: np.ndarray
    fits_well: bool


class LawEvidence:
    """The provisions of all the indexes, numbered through in document order, and the cited statutes among them."""

    def __init__(self, law: LoadedLaw) -> None:
        self.indexes = law.indexes
        starts = np.cumsum([0, *(len(index.keys) for index in self.indexes)]).tolist()
        self.starts = dict(zip(self.indexes, starts, strict=False))
        # Each array ends with an entry for the row `NONE`.
        self.keys = _joined([index.keys for index in self.indexes], NONE)
        self.chapters = _joined([index.chapters + start for index, start in self.starts.items()], NONE)
        self.lengths = _joined([index.lengths for index in self.indexes], 0)
        self.citers = _joined([index.citers for index in self.indexes], 0)
        self.stubs = _joined([index.stubs for index in self.indexes], 0)
        self._by_key = self.keys.argsort()
        self.cited_rows = self.rows_of([law.provisions.get(label, NONE) for label in law.wanted.labels])
        # Of two labels for one provision, the commoner stands for it.
        self._columns = {row: column for column, row in reversed(list(enumerate(self.cited_rows.tolist())))}

    def rows_of(self, keys: Sequence[int]) -> np.ndarray:
        positions = self.keys.searchsorted(np.array(keys, np.int64), sorter=self._by_key)
        rows = self._by_key[positions.clip(max=len(self.keys) - 1)]
        return np.where((self.keys[rows] == keys) & (self.keys[rows] != NONE), rows, NONE)

    def candidates(self, fact: str, by_cases: np.ndarray, citations: np.ndarray) -> Candidates:
        """Both arrays are by column: the probability that the cases give, and how many cases cite the statute."""
        # On words alone, so that nothing that was learnt shifts when an index gains meaning.
        ranking = ranked(fact[:LONGEST_QUERY], Scope(self.indexes), SHORTLIST, with_meaning=False)
        found = np.array([self.starts[index] + row for index, row in ranking.located], int)
        scores, found = ranking.scores[self.stubs[found] == 0], found[self.stubs[found] == 0]
        shares = softmax(scores / MATCH_STEP) if len(found) else scores

        likely = np.argsort(-by_cases, kind="stable")[:FROM_CASES]
        likely = likely[by_cases[likely] > 0]
        likely_rows = self.cited_rows[likely]
        new_rows = np.setdiff1d(found[:FROM_LAW], likely_rows)
        new_columns = np.array([self._columns.get(row, NONE) for row in new_rows.tolist()], int)
        counts = np.append(citations, 0)
        columns = np.concatenate([likely, np.where(counts[new_columns] > 0, new_columns, NONE)])
        rows = np.concatenate([likely_rows, new_rows])

        rank_of = {row: rank for rank, row in enumerate(found.tolist())}
        ranks = np.array([rank_of.get(row, len(found)) for row in rows.tolist()], int)
        best, worst = (scores[0], scores[-1]) if len(found) else (0.0, 0.0)
        share, probability = np.append(shares, 0)[ranks], np.append(by_cases, 0)[columns]
        by_law = expit(np.log(GENERAL_ODDS * share + 1e-4))
        features = [
            logit((1 - (1 - by_law) * (1 - probability)).clip(1e-3, 1 - 1e-3)),
            np.log(share + 1e-3),
            np.log1p(ranks),
            np.append(scores, worst)[ranks] - best,
            ranking.coverage,
            np.log1p(ranking.query.term_count),
            rows == NONE,
            np.log1p(self.lengths[rows]),
            np.log1p(self.citers[rows]),
            *(np.log(mass + 0.01) for mass in self._around(rows, found, shares)),
            probability,
            np.log(probability + 0.01),
            by_cases.max(initial=0),
            *(np.log(mass + 0.01) for mass in self._around(rows, likely_rows, by_cases[likely])),
            columns == NONE,
            np.log1p(counts[columns]),
            np.log1p(self._around(rows, self.cited_rows, citations)[1]),
        ]
        stacked = np.stack([np.broadcast_to(feature, len(rows)) for feature in features], axis=1).astype(np.float32)
        return Candidates(columns, rows, probability, stacked, ranking.fits_well)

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

    def _around(self, rows: np.ndarray, others: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """The weight of the other provisions of each one's chapter: the adjacent, the nearby, and all of them."""
        is_relevant = (others != NONE) & np.isin(self.chapters[others], self.chapters[rows])
        others, weights = others[is_relevant], weights[is_relevant]
        distances = abs(rows[:, None] - others).astype(np.float32)
        is_beside = (self.chapters[rows, None] == self.chapters[others]) & (distances > 0)
        return [is_beside * np.exp(-distances / reach) @ weights for reach in (ADJACENT, NEARBY, np.inf)]


def _joined(arrays: Sequence[np.ndarray], last: int) -> np.ndarray:
    return np.concatenate([*arrays, [last]], dtype=np.int64)

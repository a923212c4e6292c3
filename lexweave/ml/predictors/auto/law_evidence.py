"""What the words of the law say about each likely statute, beside what the cases say: the second judge's inputs."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from lexweave.ml.predictors.auto.law_rows import NONE, LawRows
from lexweave.ml.predictors.auto.law_terms import TermRecall, TermUse
from lexweave.ml.predictors.auto.law_wording import cosines, passage_matches
from lexweave.ml.predictors.law import LoadedLaw
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.ml.retrieval.queries import Query
from lexweave.ml.retrieval.ranking import SHORTLIST, Ranking, ranked
from lexweave.ml.retrieval.shortlist import Scope
from lexweave.ml.retrieval.terms import terms_and_pairs

# Candidates: the likeliest by the cases, the best of Find's ranking, and the best of a search that the cases guide.
FROM_CASES = 25
FROM_RANKING = 20
FROM_GUIDED = 30
# A provision's share of the match falls by a factor of e with each such step below the best score.
MATCH_STEP = 0.1
# With no cases to learn from, the odds that a provision applies are so many times its share of the match.
GENERAL_ODDS = 2.0
# In the guided search, beside a weight of 1 for the terms: the logarithms of how often cases cite a provision's
# chapter, of how likely they make it for these facts, and of how many laws cite its law.
CITED_CHAPTER = 0.05
LIKELY_CHAPTER = 0.03
CITED_LAW = 0.05
# In provisions: how far the likelihood of a statute spreads to those around it.
ADJACENT, NEARBY = 2, 20


class Candidates(NamedTuple):
    # Of each: its column among the cases' statutes and its row in the law. Either may be `NONE`.
    columns: np.ndarray
    rows: np.ndarray
    by_cases: np.ndarray
    # Candidates × features. The first is the general estimate of the log odds, which needs no training.
    features: np.ndarray


class Search(NamedTuple):
    """What Find says of some facts. It owes nothing to any case."""

    fact: str
    ranking: Ranking
    # Without stubs, best first.
    rows: np.ndarray
    scores: np.ndarray
    # For each term of the query.
    is_pair: np.ndarray


class _Guided(NamedTuple):
    # For each term of the query.
    recalls: np.ndarray
    gains: np.ndarray
    # For each row: by those gains alone, and with what speaks for its chapter.
    by_words: np.ndarray
    scores: np.ndarray
    # For each chapter.
    citations: np.ndarray


class LawEvidence:
    def __init__(self, law: LoadedLaw) -> None:
        self.rows = LawRows(law)
        self.cited_rows = self.rows.of_keys([law.provisions.get(label, NONE) for label in law.wanted.labels])
        # Of two labels for one provision, the commoner stands for it.
        self._columns = {row: column for column, row in reversed(list(enumerate(self.cited_rows.tolist())))}

    def search(self, fact: str) -> Search:
        """On words alone, so that nothing that was learnt shifts when an index gains meaning."""
        fact = fact[:LONGEST_QUERY]
        ranking = ranked(fact, Scope(self.rows.indexes), SHORTLIST, with_meaning=False)
        rows = np.array([self.rows.starts[index] + row for index, row in ranking.located], int)
        is_law = self.rows.stubs[rows] == 0
        is_pair = ~np.isin(ranking.query.terms, terms_and_pairs([fact])[0].terms)
        return Search(fact, ranking, rows[is_law], ranking.scores[is_law], is_pair)

    def term_use(self, search: Search, cited: list[int]) -> TermUse | None:
        """`cited` has the columns of a case's statutes. None if none of them is loaded."""
        rows, terms = np.setdiff1d(self.cited_rows[cited], NONE), search.ranking.query.terms
        return TermUse(terms, search.is_pair, (self.rows.term_weights(rows, terms) > 0).mean(0)) if len(rows) else None

    def candidates(self, search: Search, by_cases: np.ndarray, citations: np.ndarray, recall: TermRecall) -> Candidates:
        """Both arrays are by column: the probability that the cases give, and how many cases cite the statute."""
        guided = self._guided(search, by_cases, citations, recall)
        matching = np.flatnonzero((guided.by_words > 0) & (self.rows.stubs == 0))
        if len(matching) > FROM_GUIDED:
            matching = matching[np.argpartition(-guided.scores[matching], FROM_GUIDED)[:FROM_GUIDED]]
        likely = np.argsort(-by_cases, kind="stable")[:FROM_CASES]
        likely = likely[by_cases[likely] > 0]
        new_rows = np.setdiff1d(np.union1d(search.rows[:FROM_RANKING], matching), self.cited_rows[likely])
        new_columns = np.array([self._columns.get(row, NONE) for row in new_rows.tolist()], int)
        columns = np.concatenate([likely, np.where(np.append(citations, 0)[new_columns] > 0, new_columns, NONE)])
        rows = np.concatenate([self.cited_rows[likely], new_rows])
        probability = np.append(by_cases, 0)[columns]
        if not len(rows):
            return Candidates(columns, rows, probability, np.zeros((0, 0), np.float32))
        features = [
            *self._of_ranking(search, rows, probability),
            *self._of_cases(rows, columns, probability, citations),
            *self._of_terms(search, guided, rows),
            *self._of_chapters(guided, rows),
            *self._of_wordings(search, guided, rows, probability),
        ]
        return Candidates(columns, rows, probability, np.stack(np.broadcast_arrays(*features), 1, dtype=np.float32))

    def _guided(self, search: Search, by_cases: np.ndarray, citations: np.ndarray, recall: TermRecall) -> _Guided:
        query, law = search.ranking.query, self.rows
        recalls = recall.of(query.terms, search.is_pair)
        gains = _normalised(query.gains * recalls, search.is_pair, query)
        by_words = law.scores(query.terms, gains)
        cited, likely = (
            np.bincount(law.chapters[self.cited_rows], weights * (self.cited_rows != NONE), len(law.chapter_sizes))
            for weights in (citations, by_cases)
        )
        for_chapter = CITED_CHAPTER * np.log1p(cited) + LIKELY_CHAPTER * np.log1p(100 * likely)
        scores = by_words + for_chapter[law.chapters] + CITED_LAW * np.log1p(law.citers)
        return _Guided(recalls, gains, by_words, scores, cited)

    def _of_ranking(self, search: Search, rows: np.ndarray, probability: np.ndarray) -> list[np.ndarray]:
        found, scores = search.rows, search.scores
        shares = softmax(scores / MATCH_STEP) if len(found) else scores
        rank_of = {row: rank for rank, row in enumerate(found.tolist())}
        ranks = np.array([rank_of.get(row, len(found)) for row in rows.tolist()], int)
        best, worst = (scores[0], scores[-1]) if len(found) else (0.0, 0.0)
        share = np.append(shares, 0)[ranks]
        by_law = expit(np.log(GENERAL_ODDS * share + 1e-4))
        return [
            logit((1 - (1 - by_law) * (1 - probability)).clip(1e-3, 1 - 1e-3)),
            np.log(share + 1e-3),
            np.log1p(ranks),
            np.append(scores, worst)[ranks] - best,
            np.array(search.ranking.coverage),
            np.log1p(search.ranking.query.term_count),
            rows == NONE,
            np.log1p(self.rows.lengths[rows]),
            np.log1p(self.rows.citers[rows]),
            *(np.log(mass + 0.01) for mass in self._around(rows, found, shares)),
        ]

    def _of_cases(
        self, rows: np.ndarray, columns: np.ndarray, probability: np.ndarray, citations: np.ndarray
    ) -> list[np.ndarray]:
        return [
            probability,
            np.log(probability + 0.01),
            probability.max(),
            *(np.log(mass + 0.01) for mass in self._around(rows, rows, probability)),
            columns == NONE,
            np.log1p(np.append(citations, 0)[columns]),
            np.log1p(self._around(rows, self.cited_rows, citations)[1]),
        ]

    def _of_terms(self, search: Search, guided: _Guided, rows: np.ndarray) -> list[np.ndarray]:
        query = search.ranking.query
        is_pair = search.is_pair
        scores = guided.scores[rows]
        weights = self.rows.term_weights(rows, query.terms)
        holds = weights > 0
        # A term that most of the good candidates hold names the subject. The others tell them apart.
        rarity = -np.log(0.9 * softmax(scores / (2 * MATCH_STEP)) @ holds + 0.05)
        return [
            *_with_gaps(
                guided.by_words[rows],
                scores,
                *(matches @ (guided.gains * kind) for matches in (weights, holds) for kind in (is_pair, ~is_pair)),
                weights @ _normalised(guided.gains * rarity, is_pair, query),
                holds @ _normalised(guided.recalls * rarity, is_pair, query),
            ),
            np.log1p((scores[:, None] < scores).sum(axis=1)),
            np.log(softmax(scores / MATCH_STEP) + 1e-3),
            (~holds * guided.gains * is_pair).max(axis=1, initial=0),
        ]

    def _of_chapters(self, guided: _Guided, rows: np.ndarray) -> list[np.ndarray]:
        chapters = self.rows.chapters[rows]
        sizes, citations = self.rows.chapter_sizes[chapters], guided.citations[chapters]
        offsets = (rows - self.rows.chapter_starts[chapters]).clip(0, sizes)
        best = np.zeros(len(self.rows.chapter_sizes))
        np.maximum.at(best, self.rows.chapters, guided.by_words)
        return [
            np.log(sizes),
            offsets / sizes,
            np.log1p(offsets),
            guided.by_words[rows] - best[chapters],
            np.log((citations + 0.1) / sizes),
            citations == 0,
        ]

    def _of_wordings(
        self, search: Search, guided: _Guided, rows: np.ndarray, probability: np.ndarray
    ) -> list[np.ndarray]:
        wordings = self.rows.wordings(rows)
        with_facts = cosines([self.rows.wording_of(search.fact), *wordings])
        likeness, scores = with_facts[1:, 1:], guided.scores[rows]
        citations = guided.citations[self.rows.chapters[rows]]
        return [
            *_with_gaps(with_facts[0, 1:], *passage_matches(wordings, search.ranking.query.terms, guided.gains)),
            likeness @ softmax(scores / MATCH_STEP),
            likeness @ probability,
            likeness.max(axis=1),
            # A rule is often restated in another law, such as the one that replaced it, and only one is cited.
            *((likeness * (merit > merit[:, None])).max(axis=1) for merit in (citations, scores)),
        ]

    def _around(self, rows: np.ndarray, others: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """The weight of the other provisions of each one's chapter: the adjacent, the nearby, and all of them."""
        chapters = self.rows.chapters
        is_relevant = (others != NONE) & np.isin(chapters[others], chapters[rows])
        others, weights = others[is_relevant], weights[is_relevant]
        distances = abs(rows[:, None] - others).astype(np.float32)
        is_beside = (chapters[rows, None] == chapters[others]) & (distances > 0)
        return [is_beside * np.exp(-distances / reach) @ weights for reach in (ADJACENT, NEARBY, np.inf)]


def _normalised(gains: np.ndarray, is_pair: np.ndarray, query: Query) -> np.ndarray:
    """The terms and the pairs get the totals that they have in any query."""
    of_terms, of_pairs = (gains[kind].sum() or 1 for kind in (~is_pair, is_pair))
    return gains * np.where(is_pair, query.weights.pairs / of_pairs, 1 / of_terms)


def _with_gaps(*measures: np.ndarray) -> list[np.ndarray]:
    """Each as it is, and as its distance from the best candidate's."""
    return [feature for measure in measures for feature in (measure, measure - measure.max())]

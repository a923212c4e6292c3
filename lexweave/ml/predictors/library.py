"""The training cases of a model, kept to find the ones most like new facts and to notice facts unlike them all."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from lexweave.ml.archive import State
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Example
from lexweave.ml.text.ngrams import NgramTfidf
from lexweave.ml.text.tokens import is_chinese

# A case is known by its weightiest n-grams alone, which keeps the library small and a search quick.
NGRAMS_PER_CASE = 150
SIMILAR_CASES = 5
SAMPLE = 500
# Facts are unfamiliar if they know fewer of their n-grams than all but this share of the training cases.
UNFAMILIAR_QUANTILE = 0.02


class Library:
    def __init__(
        self, tfidf: State, index: sparse.csr_array, ids: list[str], chinese: list[bool], familiar: float
    ) -> None:
        self.tfidf, self.index, self.ids = NgramTfidf(**tfidf), index, ids
        # Which of "in Chinese" and "not in Chinese" the cases are.
        self.chinese = chinese
        self.familiar = familiar

    @classmethod
    def learn(cls, cases: Sequence[Example], monitor: Monitor = SILENT, also_words_of: Sequence[Example] = ()) -> Self:
        if not cases:
            no_words = NgramTfidf(np.empty(0, np.uint32), np.empty(0, np.float32))
            return cls(no_words.state(), sparse.csr_array((0, 0), dtype=np.float32), [], [False, True], 0.0)
        facts = [case.fact for case in (*cases, *also_words_of)]
        tfidf, vectors = NgramTfidf.learn(facts, monitor)
        sample = np.random.default_rng(0).permutation(len(cases))[:SAMPLE]
        familiarity = [tfidf.familiarity(facts[at], learnt_from=len(facts)) for at in sample]
        index, chinese = _pruned(vectors)[: len(cases)].T.tocsr(), sorted(set(map(is_chinese, facts)))
        return cls(
            tfidf.state(),
            index,
            [case.id for case in cases],
            chinese,
            float(np.quantile(familiarity, UNFAMILIAR_QUANTILE)),
        )

    def speaks(self, fact: str) -> bool:
        return is_chinese(fact) in self.chinese

    def is_unfamiliar(self, fact: str) -> bool:
        return bool(self.ids) and self.tfidf.familiarity(fact) < self.familiar

    def is_of_other_field(self, fact: str) -> bool:
        return False

    def similar(self, facts: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each, the id and the cosine of the most similar cases, the closest first."""
        if not self.ids:
            return [[] for _ in facts]
        similarities = safe_sparse_dot(_pruned(self.tfidf.transform(facts)), self.index, dense_output=True)
        count = min(SIMILAR_CASES, len(self.ids))
        nearest = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
        return [
            [(self.ids[case], min(float(row[case]), 1)) for case in cases[np.argsort(-row[cases])] if row[case] > 0]
            for row, cases in zip(similarities, nearest, strict=True)
        ]

    def state(self) -> State:
        return {
            "tfidf": self.tfidf.state(),
            "index": self.index,
            "ids": self.ids,
            "chinese": self.chinese,
            "familiar": self.familiar,
        }


def _pruned(vectors: sparse.csr_array) -> sparse.csr_array:
    """Changes `vectors` in place."""
    for weights in np.split(vectors.data, vectors.indptr[1:-1]):
        if len(weights) > NGRAMS_PER_CASE:
            weights[np.argsort(-weights, kind="stable")[NGRAMS_PER_CASE:]] = 0
    vectors.eliminate_zeros()
    return normalize(vectors, copy=False)

"""The training cases of a model, kept to find the ones most like new facts and to notice facts unlike them all."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from lexweave.ml.archive import State
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Example
from lexweave.ml.predictors.field_of_law import FEWEST_CASES, FieldOfLaw, lower_limit, signs_of
from lexweave.ml.text.ngrams import NgramTfidf
from lexweave.ml.text.tokens import is_chinese

# A case is known by its weightiest n-grams alone, which keeps the library small and a search quick.
NGRAMS_PER_CASE = 150
SIMILAR_CASES = 5
# The cases that show what is usual.
SAMPLE = 1000
# Facts are unfamiliar if they know fewer of their n-grams than all but this share of the training cases.
UNFAMILIAR_QUANTILE = 0.01
# In the file a weight takes one byte, and the number of its case within a block takes two.
WEIGHT_LEVELS = 255
CASES_PER_BLOCK = 2**16


class Library:
    def __init__(
        self,
        tfidf: State,
        index: sparse.csr_array | list[State],
        ids: list[str],
        chinese: list[bool],
        familiar: float,
        field: State | None = None,
    ) -> None:
        """A file of format 1 has a matrix of exact weights as its `index`, and no `field`."""
        self.tfidf = NgramTfidf(**tfidf)
        self.ids = ids
        self._is_packed = isinstance(index, list)
        # A row for each n-gram, and a column for each case.
        self.index = _unpacked(index, len(self.tfidf.hashes), len(ids)) if isinstance(index, list) else index
        self._lengths = _column_lengths(self.index) if self._is_packed else np.float32(1)
        # Which of "in Chinese" and "not in Chinese" the cases are.
        self.chinese = chinese
        self.familiar = familiar
        self.field = FieldOfLaw(**field) if field else None

    @classmethod
    def learn(cls, cases: Sequence[Example], monitor: Monitor = SILENT, also_words_of: Sequence[Example] = ()) -> Self:
        """With no cases it speaks any language, finds nothing similar and warns of nothing."""
        if not cases:
            no_words = NgramTfidf(np.empty(0, np.uint32), np.empty(0, np.float32))
            return cls(no_words.state(), [], [], [False, True], 0.0)
        facts = [case.fact for case in (*cases, *also_words_of)]
        tfidf, vectors = NgramTfidf.learn(facts, monitor)
        sample = [
            signs_of(facts[case], tfidf, len(facts), is_among_them=True)
            for case in np.random.default_rng(0).permutation(len(cases))[:SAMPLE]
        ]
        familiar = 0.0
        if len(sample) >= FEWEST_CASES:
            familiar = lower_limit([signs.familiarity for signs in sample], UNFAMILIAR_QUANTILE)
        field = FieldOfLaw.learn(sample, len(facts))
        return cls(
            tfidf.state(),
            _packed(_in_levels(_pruned(vectors)[: len(cases)]).T.tocsr()),
            [case.id for case in cases],
            sorted(set(map(is_chinese, facts))),
            float(familiar),
            asdict(field) if field else None,
        )

    def speaks(self, fact: str) -> bool:
        return is_chinese(fact) in self.chinese

    def is_unfamiliar(self, fact: str) -> bool:
        return self.familiar > 0 and self.tfidf.familiarity(fact) < self.familiar

    def is_of_other_field(self, fact: str) -> bool:
        return self.field is not None and self.field.excludes(fact, self.tfidf)

    def similar(self, facts: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each, the id and the cosine of the most similar cases, the closest first."""
        if not self.ids:
            return [[] for _ in facts]
        similarities = safe_sparse_dot(_pruned(self.tfidf.transform(facts)), self.index, dense_output=True)
        similarities /= self._lengths
        count = min(SIMILAR_CASES, len(self.ids))
        nearest = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
        return [
            [(self.ids[case], min(float(row[case]), 1)) for case in cases[np.argsort(-row[cases])] if row[case] > 0]
            for row, cases in zip(similarities, nearest, strict=True)
        ]

    def state(self) -> State:
        return {
            "tfidf": self.tfidf.state(),
            "index": _packed(self.index) if self._is_packed else self.index,
            "ids": self.ids,
            "chinese": self.chinese,
            "familiar": self.familiar,
            "field": asdict(self.field) if self.field else None,
        }


def _pruned(vectors: sparse.csr_array) -> sparse.csr_array:
    """Changes `vectors` in place."""
    for weights in np.split(vectors.data, vectors.indptr[1:-1]):
        if len(weights) > NGRAMS_PER_CASE:
            weights[np.argsort(-weights, kind="stable")[NGRAMS_PER_CASE:]] = 0
    vectors.eliminate_zeros()
    return normalize(vectors, copy=False)


def _in_levels(vectors: sparse.csr_array) -> sparse.csr_array:
    """Whole numbers, of which each case's largest is `WEIGHT_LEVELS`. A cosine does not depend on the scale."""
    levels = normalize(vectors, norm="max", copy=False)
    levels.data = np.round(levels.data * WEIGHT_LEVELS)
    return levels


def _column_lengths(index: sparse.csr_array) -> np.ndarray:
    # A case with no known word has the length 0, and nothing to divide.
    return np.sqrt(index.power(2).sum(axis=0)).clip(min=1)


def _packed(index: sparse.csr_array) -> list[State]:
    blocks = (index[:, first : first + CASES_PER_BLOCK] for first in range(0, index.shape[1], CASES_PER_BLOCK))
    return [
        {"weights": block.data.astype(np.uint8), "cases": block.indices.astype(np.uint16), "starts": block.indptr}
        for block in blocks
    ]


def _unpacked(blocks: Sequence[State], ngrams: int, cases: int) -> sparse.csr_array:
    matrices = []
    for first, block in zip(range(0, cases, CASES_PER_BLOCK), blocks, strict=True):
        arrays = block["weights"].astype(np.float32), block["cases"].astype(np.int32), block["starts"]
        matrix = sparse.csr_array(arrays, shape=(ngrams, min(CASES_PER_BLOCK, cases - first)))
        # SciPy trusts these numbers, so those of a damaged file would end the process.
        matrix.check_format(full_check=True)
        matrices.append(matrix)
    return sparse.hstack(matrices, format="csr") if matrices else sparse.csr_array((ngrams, 0), dtype=np.float32)

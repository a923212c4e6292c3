"""A query's terms, weighted by their rarity in all the codes that it is put to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.terms import WORD_BIT, terms_and_pairs
from lexweave.ml.retrieval.weights import Weights, weights_for

# Of a long query, only this many terms and as many pairs are looked up: the weightiest.
MOST_TERMS = 150
# They are rare in law, so they would count for much.
_CHINESE_ASKING = re.compile("为什么|什么|怎么样|怎么办|怎么|怎样|如何|哪些|是否|能否|[吗呢哪谁我你她的了]")


@dataclass(frozen=True)
class Query:
    text: str
    is_chinese: bool
    # Terms and then pairs, which some provision holds, and what each adds to a score at most.
    terms: np.ndarray
    gains: np.ndarray
    # The share of the query's weight that is in those terms, and not in terms that no code has.
    known_share: float
    # Different ones, known or not, and without pairs.
    term_count: int

    @property
    def weights(self) -> Weights:
        return weights_for(self.is_chinese)


def weighted_query(text: str, indexes: Sequence[CodeIndex]) -> Query:
    """A term has one weight for all the indexes, which makes their scores comparable."""
    singles, pairs = terms_and_pairs([_CHINESE_ASKING.sub(" ", text)])
    # A word is about two Chinese characters.
    chinese = bool(np.count_nonzero(singles.terms < WORD_BIT) > 2 * np.count_nonzero(singles.terms >= WORD_BIT))
    weights = weights_for(chinese)
    single_counts, pair_counts = Counter(singles.terms.tolist()), Counter(pairs.terms.tolist())
    terms = np.array([*single_counts, *pair_counts], np.uint32)
    repeats = np.array([*single_counts.values(), *pair_counts.values()])
    holders, sizes = np.zeros(len(terms)), np.zeros(len(terms))
    for index in indexes:
        starts, ends = index.postings.ranges(terms)
        holders += ends - starts
        # A code in another language says nothing about how rare a term is.
        sizes += len(index.keys) * (ends > starts)
    is_known = holders > 0
    sizes[~is_known] = sizes.max(initial=1)
    gains = rarity(holders, sizes) ** weights.rarity_power * np.sqrt(repeats)
    count = len(single_counts)
    known_share = float(gains[:count] @ is_known[:count] / gains[:count].sum()) if count else 0.0
    gains *= is_known
    kept = []
    for start, end, total in ((0, count, 1.0), (count, len(terms), weights.pairs)):
        best = start + (-gains[start:end]).argsort(kind="stable")[:MOST_TERMS]
        best = best[is_known[best]]
        gains[best] *= total / (gains[best].sum() or 1)
        kept.append(best)
    chosen = np.concatenate(kept)
    return Query(text, chinese, terms[chosen], gains[chosen], known_share, count)


def rarity(holders: np.ndarray, size: np.ndarray | int) -> np.ndarray:
    """BM25's inverse document frequency."""
    return np.log((size + 1) / (holders + 0.5))

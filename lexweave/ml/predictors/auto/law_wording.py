"""A closer look at the words of each candidate than an index gives: where they match, and how alike candidates are."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from lexweave.ml.retrieval.terms import terms_and_pairs

# In characters. A few sections run to many pages.
LONGEST_READ = 4000
# A provision says what it is about in so many terms.
OPENING = 18
# Added to the length of a passage, so that one of two words is no perfect match.
SHORT_PASSAGE = 5
_SENTENCE_END = re.compile(r"[。；：]|[.;:]\s")
_CLAUSE_END = re.compile(r"[，\n]|,\s")


class Wording(NamedTuple):
    # For each occurrence of a term or a pair.
    terms: np.ndarray
    clauses: np.ndarray
    is_opening: np.ndarray
    is_in_first_sentence: np.ndarray
    # Its TF-IDF vector, of unit length.
    distinct: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, text: str, rarity: Callable[[np.ndarray], np.ndarray]) -> Self:
        sentences = [_CLAUSE_END.split(sentence) for sentence in _SENTENCE_END.split(text[:LONGEST_READ])]
        singles, pairs = terms_and_pairs([clause for sentence in sentences for clause in sentence])
        terms, clauses = np.concatenate([singles.terms, pairs.terms]), np.concatenate([singles.rows, pairs.rows])
        offsets = np.concatenate([np.arange(len(singles.terms)), np.arange(len(pairs.terms))])
        distinct, counts = np.unique(terms, return_counts=True)
        weights = (1 + np.log(counts)) * rarity(distinct)
        weights /= np.linalg.norm(weights) or 1
        return cls(terms, clauses, offsets < OPENING, clauses < len(sentences[0]), distinct, weights.astype(np.float32))


def passage_matches(wordings: Sequence[Wording], terms: np.ndarray, gains: np.ndarray) -> list[np.ndarray]:
    """For the opening, the first sentence, the best clause and the whole of each: two measures of the match.

    One is the gain of the query's terms that the passage holds, and the other is how much of the passage they are.
    """
    held, clauses, is_opening, is_first = (np.concatenate(parts) for parts in list(zip(*wordings, strict=True))[:4])
    owners = np.arange(len(wordings)).repeat([len(wording.terms) for wording in wordings])
    is_match = np.isin(held, terms)
    order = terms.argsort()
    columns = np.zeros(len(held), int)
    columns[is_match] = order[terms.searchsorted(held[is_match], sorter=order)]

    def matches(passages: np.ndarray, count: int, is_inside: np.ndarray) -> list[np.ndarray]:
        counted = is_inside & is_match
        holds = np.zeros((count, len(terms)), bool)
        holds[passages[counted], columns[counted]] = True
        lengths = np.bincount(passages[is_inside], minlength=count)
        return [holds @ gains, np.bincount(passages[counted], minlength=count) / (lengths + SHORT_PASSAGE)]

    everywhere = np.ones(len(held), bool)
    starts = np.cumsum([0, *(wording.clauses.max(initial=0) + 1 for wording in wordings)])
    by_clause = matches(starts[owners] + clauses, starts[-1], everywhere)
    return [
        *matches(owners, len(wordings), is_opening),
        *matches(owners, len(wordings), is_first),
        *(np.maximum.reduceat(measure, starts[:-1]) for measure in by_clause),
        *matches(owners, len(wordings), everywhere),
    ]


def cosines(wordings: Sequence[Wording]) -> np.ndarray:
    """Of each with each other one, and 0 with itself."""
    used, columns = np.unique(np.concatenate([wording.distinct for wording in wordings]), return_inverse=True)
    starts = np.cumsum([0, *(len(wording.distinct) for wording in wordings)])
    weights = np.concatenate([wording.weights for wording in wordings])
    vectors = sparse.csr_array((weights, columns, starts), shape=(len(wordings), len(used)))
    return (vectors @ vectors.T).toarray() * (1 - np.eye(len(wordings)))

"""Noticing facts from another field of law, from a model's cases alone.

The cases of one field share stock phrases, whatever happened in them. Facts from another field lack those, and also
have many words that the cases never use. Neither sign is enough alone: an unusual crime has new words too, and a
client's account of a common one has no stock phrases.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lexweave.ml.text.ngrams import NgramTfidf, ngrams_of
from lexweave.ml.text.tfidf import min_texts
from lexweave.ml.text.tokens import is_chinese

# The share of a model's own cases that may be taken for another field.
FALSE_ALARMS = 0.015
# Against the stock phrases, when each sign is measured in its own spread.
FAMILIARITY_WEIGHT = 1.5
# Fewer cases than this do not show what is usual, and fewer phrases do not show what the facts are about.
FEWEST_CASES = 10
FEWEST_PHRASES = 5
_NO_STOCK_PHRASES = 1e-3


class Signs(NamedTuple):
    # The logarithm of how much of the text is phrases that most of the cases have.
    stock_phrases: float
    # The share of its n-grams that the cases have.
    familiarity: float
    phrases: int


def signs_of(fact: str, tfidf: NgramTfidf, texts: int, *, is_among_them: bool = False) -> Signs:
    """`tfidf` was learnt from this many `texts`. One of those is measured against the others, as new facts would be."""
    ngrams = ngrams_of(fact)
    hashes, first_seen, counts = np.unique(ngrams.hashes, return_index=True, return_counts=True)
    known, columns = tfidf.columns(hashes)
    texts_with = np.zeros(len(hashes))
    texts_with[known] = np.round((1 + texts) / np.exp(tfidf.idf[columns] - 1) - 1) - is_among_them
    texts_with[texts_with < min_texts(texts)] = 0
    # A phrase is the longest n-gram: three Chinese characters, or two words. Shorter ones are common to all fields.
    is_phrase = (ngrams.last - ngrams.first + 1)[first_seen] == (3 if is_chinese(fact) else 2)
    weights = 1 + np.log(counts[is_phrase])
    shares = texts_with[is_phrase] / max(texts - is_among_them, 1)
    # Squared, so that a phrase of nearly every case outweighs those of the commonest kind of case.
    stock_phrases = (_NO_STOCK_PHRASES + weights @ shares**2) / max(float(np.linalg.norm(weights)), 1)
    return Signs(float(np.log(stock_phrases)), np.count_nonzero(texts_with) / max(len(hashes), 1), len(weights))


def lower_limit(values: Sequence[float], false_alarms: float) -> float:
    """The value that at most this share of further values from the same source will fall below."""
    rank = int(false_alarms * (len(values) + 1))
    if rank:
        return sorted(values)[rank - 1]
    # One in 21 would fall below the lowest of 20, so with few values the limit keeps its distance.
    return min(values) - _spread(values)


@dataclass(frozen=True)
class FieldOfLaw:
    texts: int
    stock_phrase_weight: float
    familiarity_weight: float
    lowest_fit: float

    @classmethod
    def learn(cls, sample: Sequence[Signs], texts: int) -> Self | None:
        """From the signs of the model's cases. None if they are too few or too alike to tell what is usual."""
        usable = [signs for signs in sample if signs.phrases >= FEWEST_PHRASES]
        if len(usable) < FEWEST_CASES:
            return None
        stock_phrase_spread = _spread([signs.stock_phrases for signs in usable])
        familiarity_spread = _spread([signs.familiarity for signs in usable])
        if not stock_phrase_spread:
            return None
        # Where cases repeat each other nearly all are wholly familiar, and a single new word must not decide.
        weights = 1 / stock_phrase_spread, FAMILIARITY_WEIGHT / max(familiarity_spread, 0.05)
        fits = [_fit(signs, *weights) for signs in usable]
        return cls(texts, *weights, lower_limit(fits, FALSE_ALARMS))

    def excludes(self, fact: str, tfidf: NgramTfidf) -> bool:
        signs = signs_of(fact, tfidf, self.texts)
        fit = _fit(signs, self.stock_phrase_weight, self.familiarity_weight)
        return signs.phrases >= FEWEST_PHRASES and fit < self.lowest_fit


def _fit(signs: Signs, stock_phrase_weight: float, familiarity_weight: float) -> float:
    return float(stock_phrase_weight * signs.stock_phrases + familiarity_weight * signs.familiarity)


def _spread(values: Sequence[float]) -> float:
    lower, upper = np.quantile(values, [0.25, 0.75])
    return float(upper - lower)

"""Latent Dirichlet allocation by the collapsed Gibbs sampler of Griffiths and Steyvers."""

import numba
import numpy as np
from scipy.special import gammaln

from lexweave.ml.topics.corpus import Corpus, tally

# Topics are laid out in rows of this many, which is the width of a vector register.
LANES = 8


class GibbsLda:
    def __init__(self, corpus: Corpus, topics: int, alpha: float, beta: float, seed: int) -> None:
        self.corpus = corpus
        self.topics = topics
        self.alpha = alpha
        self.beta = beta
        self.random = np.random.default_rng(seed)
        self.assigned = self.random.integers(topics, size=len(corpus.words), dtype=np.int32)
        width = -(-topics // LANES) * LANES
        self._by_word = tally(corpus.words, self.assigned, (corpus.vocabulary, width)).astype(np.float32)

    def sweep(self) -> None:
        corpus, draws = self.corpus, self.random.random(len(self.assigned), np.float32)
        totals = self._by_word.sum(axis=0, dtype=np.float64) + corpus.vocabulary * self.beta
        priors = np.float32(self.alpha), np.float32(self.beta)
        _sweep(corpus.starts, corpus.words, self.assigned, draws, self._by_word, totals, self.topics, *priors)

    @property
    def by_word(self) -> np.ndarray:
        return self._by_word[:, : self.topics]

    @property
    def by_document(self) -> np.ndarray:
        return tally(self.corpus.documents, self.assigned, (len(self.corpus.starts) - 1, self.topics))

    def log_likelihood(self) -> float:
        """Of the words and their topics together."""
        return polya(self.by_document, self.alpha) + polya(self.by_word.T.astype(float), self.beta)


def polya(counts: np.ndarray, prior: float) -> float:
    """The log probability of sequences with these counts, each row from its own symmetric Dirichlet."""
    mass = counts.shape[1] * prior
    return float(
        (gammaln(counts + prior) - gammaln(prior)).sum() - (gammaln(counts.sum(1) + mass) - gammaln(mass)).sum()
    )


@numba.njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
def _sweep(
    starts: np.ndarray,
    words: np.ndarray,
    assigned: np.ndarray,
    draws: np.ndarray,
    by_word: np.ndarray,
    totals: np.ndarray,
    topics: int,
    alpha: np.float32,
    beta: np.float32,
) -> None:
    """A topic's weight is `factor` × (its count of the word + β).

    Most tokens keep their topic, so that is tried first, with the token's own count taken out by arithmetic. Nothing
    is written unless it moves.
    """
    width, one = np.uint64(by_word.shape[1]), np.float32(1)
    counts, lanes = by_word.ravel(), np.uint64(LANES)
    in_document, factor = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for document in range(len(starts) - 1):
        tokens = range(np.uint64(starts[document]), np.uint64(starts[document + 1]))
        in_document[:topics] = alpha
        for token in tokens:
            in_document[np.uint64(assigned[token])] += one
        for topic in range(topics):
            factor[topic] = in_document[topic] / totals[topic]
        for token in tokens:
            row, old = np.uint64(words[token]) * width, np.uint64(assigned[token])
            word_count = counts[row + old] + beta
            staying = (in_document[old] - one) * (word_count - one) / np.float32(totals[old] - 1)
            moving = -factor[old] * word_count
            for topic in range(width):
                moving += factor[topic] * (counts[row + topic] + beta)
            left = draws[token] * (staying + moving) - staying
            if left < 0:
                continue
            factor[old] = 0
            first = np.uint64(0)
            while first + lanes < width:
                block = np.float32(0)
                for lane in range(lanes):
                    block += factor[first + lane] * (counts[row + first + lane] + beta)
                if left < block:
                    break
                left -= block
                first += lanes
            new = first
            for lane in range(lanes):
                left -= factor[first + lane] * (counts[row + first + lane] + beta)
                new += np.uint64(left >= 0)
            # Rounding can carry a draw just past the last topic.
            new = new if new < topics else old
            assigned[token] = new
            for moved, change in ((old, -one), (new, one)):
                counts[row + moved] += change
                in_document[moved] += change
                totals[moved] += change
                factor[moved] = in_document[moved] / np.float32(totals[moved])

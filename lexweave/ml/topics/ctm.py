"""The cluster topic model of Hynes §4.2 and §4.3: topics are drawn from a cluster's mixture, not a document's.

docs/methods.md has the conditionals. This is not the correlated topic model.
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from lexweave.ml.topics.corpus import Corpus, tally


class Priors(NamedTuple):
    # Of a cluster's topics, of a topic's words, and of the choice of cluster.
    alpha: float
    beta: float
    gamma: float


class GibbsCtm:
    """Each token has a topic and a cluster. Unless `several`, all those of a document have the same cluster."""

    def __init__(
        self,
        corpus: Corpus,
        topic_of: np.ndarray,
        cluster_of: np.ndarray,
        sizes: tuple[int, int],
        priors: Priors,
        several: bool,
        seed: int,
    ) -> None:
        """`sizes` are the numbers of clusters and of topics."""
        self.corpus = corpus
        self.priors = priors
        self.several = several
        self.random = np.random.default_rng(seed)
        self.topic_of, self.cluster_of = topic_of.astype(np.int32), cluster_of.astype(np.int32)
        self.by_word = tally(corpus.words, topic_of, (corpus.vocabulary, sizes[1])).astype(float)
        self.by_cluster = tally(cluster_of, topic_of, sizes).astype(float)

    def sweep(self) -> None:
        corpus, (alpha, beta, gamma) = self.corpus, self.priors
        state = (self.topic_of, self.cluster_of, self.by_cluster, alpha)
        _draw_topics(*state, beta, corpus.words, self.by_word, self.random.random(len(corpus.words)))
        draw_clusters = _draw_for_tokens if self.several else _draw_for_documents
        draw_clusters(*state, gamma, corpus.starts, self.random.random(len(corpus.words)))

    @property
    def by_document(self) -> np.ndarray:
        """Documents × clusters."""
        return tally(self.corpus.documents, self.cluster_of, (len(self.corpus.starts) - 1, len(self.by_cluster)))


@numba.njit(cache=True, inline="always")
def _pick(weights: np.ndarray, draw: float) -> int:
    left = draw * weights.sum()
    for index in range(len(weights) - 1):
        left -= weights[index]
        if left < 0:
            return index
    return len(weights) - 1


@numba.njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
def _draw_topics(
    topic_of: np.ndarray,
    cluster_of: np.ndarray,
    by_cluster: np.ndarray,
    alpha: float,
    beta: float,
    words: np.ndarray,
    by_word: np.ndarray,
    draws: np.ndarray,
) -> None:
    totals, weights = by_word.sum(axis=0) + len(by_word) * beta, np.empty(by_word.shape[1])
    for token in range(len(words)):
        word, cluster = words[token], cluster_of[token]
        for change in (-1, 1):
            if change > 0:
                for topic in range(len(weights)):
                    weights[topic] = (
                        (by_cluster[cluster, topic] + alpha) * (by_word[word, topic] + beta) / totals[topic]
                    )
                topic_of[token] = _pick(weights, draws[token])
            by_cluster[cluster, topic_of[token]] += change
            by_word[word, topic_of[token]] += change
            totals[topic_of[token]] += change


@numba.njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
def _draw_for_tokens(
    topic_of: np.ndarray,
    cluster_of: np.ndarray,
    by_cluster: np.ndarray,
    alpha: float,
    gamma: float,
    starts: np.ndarray,
    draws: np.ndarray,
) -> None:
    totals, weights = by_cluster.sum(axis=1) + by_cluster.shape[1] * alpha, np.empty(len(by_cluster))
    for document in range(len(starts) - 1):
        in_document = np.bincount(cluster_of[starts[document] : starts[document + 1]], minlength=len(weights)) + gamma
        for token in range(starts[document], starts[document + 1]):
            topic = topic_of[token]
            for change in (-1, 1):
                if change > 0:
                    for cluster in range(len(weights)):
                        weights[cluster] = in_document[cluster] * (by_cluster[cluster, topic] + alpha) / totals[cluster]
                    cluster_of[token] = _pick(weights, draws[token])
                by_cluster[cluster_of[token], topic] += change
                in_document[cluster_of[token]] += change
                totals[cluster_of[token]] += change


@numba.njit(nogil=True, cache=True)
def _draw_for_documents(
    topic_of: np.ndarray,
    cluster_of: np.ndarray,
    by_cluster: np.ndarray,
    alpha: float,
    gamma: float,
    starts: np.ndarray,
    draws: np.ndarray,
) -> None:
    clusters, topics = by_cluster.shape
    worded = np.flatnonzero(starts[1:] > starts[:-1])
    sizes, logs = np.bincount(cluster_of[starts[worded]], minlength=clusters), np.empty(clusters)
    for document in worded:
        first, end = starts[document], starts[document + 1]
        topic_counts = np.bincount(topic_of[first:end], minlength=topics)
        by_cluster[cluster_of[first]] -= topic_counts
        sizes[cluster_of[first]] -= 1
        for cluster in range(clusters):
            total = by_cluster[cluster].sum() + topics * alpha
            logs[cluster] = math.log(sizes[cluster] + gamma) + math.lgamma(total) - math.lgamma(total + end - first)
            for topic in range(topics):
                if topic_counts[topic]:
                    others = by_cluster[cluster, topic] + alpha
                    logs[cluster] += math.lgamma(others + topic_counts[topic]) - math.lgamma(others)
        cluster_of[first:end] = _pick(np.exp(logs - logs.max()), draws[first])
        by_cluster[cluster_of[first]] += topic_counts
        sizes[cluster_of[first]] += 1

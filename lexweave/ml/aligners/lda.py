"""LDA + KMeans of Hynes §4.1: each provision's topic counts, divided by its length, then k-means++."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from pydantic import Field
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Aligner, Unit
from lexweave.ml.aligners.clustering import find_clusters, require_words
from lexweave.ml.aligners.partitions import kmeans_plus_plus
from lexweave.ml.aligners.word_vectors import ReductionSettings
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.reduction import Bags
from lexweave.ml.topics.corpus import Corpus
from lexweave.ml.topics.description import describe_topics
from lexweave.ml.topics.lda import GibbsLda

# About half a minute of sampling.
TOKEN_VISITS = 10**9
ONLINE_CHUNK = 2000
ONLINE_UPDATES = 50
THESIS = {"thesis": {"topics": 20, "sweeps": 2000}}


class TopicSettings(ReductionSettings):
    topics: int = Field(20, ge=2, le=1000)
    # None: as many as take about half a minute, from 100 to 1,000.
    sweeps: int | None = Field(None, ge=1)
    alpha: float = Field(0.1, ge=1e-3, le=100)
    beta: float = Field(0.01, ge=1e-3, le=100)

    def sampled(self, corpus: Corpus, seed: int, monitor: Monitor) -> GibbsLda:
        sampler = GibbsLda(corpus, self.topics, self.alpha, self.beta, seed)
        sweeps = self.sweeps or int(np.clip(TOKEN_VISITS // max(len(corpus.words), 1), 100, 1000))
        for done in range(sweeps):
            monitor.progress(done / sweeps, f"Sweep {done + 1:,} of {sweeps:,}")
            sampler.sweep()
        monitor.log(
            f"{sweeps:,} sweeps over {len(corpus.words):,} words; log-likelihood {sampler.log_likelihood():,.0f}."
        )
        return sampler


class LdaSettings(TopicSettings):
    # "online" is gensim's variational inference, for whole codes.
    inference: Literal["gibbs", "online"] = "gibbs"


class LdaBody(Aligner):
    settings_class = LdaSettings
    settings: LdaSettings
    presets = THESIS

    def text_of(self, unit: Unit) -> str:
        return unit.text

    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        monitor.progress(0, "Counting words")
        bags = require_words(self.settings.bags(units, self.text_of), monitor)
        if self.settings.inference == "online":
            by_document, by_word = self._online(bags, Stage(monitor, 0, 0.8))
        else:
            sampler = self.settings.sampled(Corpus.of(bags.counts), self.seed, Stage(monitor, 0, 0.8))
            by_document, by_word = sampler.by_document, sampler.by_word
        self.topics, shares = describe_topics(by_word, bags), normalize(by_document, norm="l1")
        self.clusters = find_clusters(shares, kmeans_plus_plus, bags, k, self.seed, Stage(monitor, 0.8, 1))
        return self

    def _online(self, bags: Bags, monitor: Monitor) -> tuple[np.ndarray, np.ndarray]:
        settings, starts = self.settings, range(0, bags.counts.shape[0], ONLINE_CHUNK)
        priors = {"alpha": settings.alpha, "eta": settings.beta, "random_state": self.seed, "eval_every": None}
        model = LdaModel(num_topics=settings.topics, id2word=dict(enumerate(bags.words)), **priors)
        # Codes come title by title, and online inference needs each chunk to be like the whole.
        order = np.random.default_rng(self.seed).permutation(bags.counts.shape[0])
        chunks = [
            Sparse2Corpus(bags.counts[order[index : index + ONLINE_CHUNK]], documents_columns=False) for index in starts
        ]
        updates = max(ONLINE_UPDATES, len(chunks))
        for done in range(updates):
            monitor.progress(done / updates, "Online LDA")
            model.update(chunks[done % len(chunks)])
        by_document = np.concatenate([model.inference(list(chunk))[0] for chunk in chunks])[np.argsort(order)]
        return (by_document - settings.alpha).clip(0) * (bags.counts.sum(axis=1) > 0)[:, None], model.state.sstats.T


class LdaTitles(LdaBody):
    def text_of(self, unit: Unit) -> str:
        return unit.heading

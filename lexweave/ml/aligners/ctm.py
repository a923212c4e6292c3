"""The cluster topic model (Hynes §4.2), and CTM + Titles (§4.3)."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Aligner, Unit
from lexweave.ml.aligners.clustering import describe_clusters, partition_units, require_words
from lexweave.ml.aligners.lda import THESIS, TopicSettings
from lexweave.ml.aligners.partitions import kmeans_plus_plus
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.reduction import Bags, reduced_bags, too_common
from lexweave.ml.topics.corpus import Corpus
from lexweave.ml.topics.ctm import GibbsCtm, Priors
from lexweave.ml.topics.description import describe_topics
from lexweave.ml.topics.lda import GibbsLda


class CtmSettings(TopicSettings):
    gamma: float = Field(0.02, ge=1e-3, le=100)
    # Which sample is the result, and the sweeps from one to the next.
    sample: int = Field(10, ge=1)
    lag: int = Field(5, ge=1)
    # Besides its main cluster, a provision is in each that this share of its words is drawn from.
    min_share: float = Field(0.25, gt=0, le=1)


class Ctm(Aligner):
    settings_class = CtmSettings
    settings: CtmSettings
    presets = THESIS
    # With titles, a provision also draws on several clusters.
    with_titles: ClassVar[bool] = False

    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        monitor.progress(0, "Counting words")
        settings, (bodies, titles, words) = self.settings, self._counts(units)
        bags = require_words(Bags(bodies + titles, words), monitor)
        lda = settings.sampled(Corpus.of(bodies), self.seed, Stage(monitor, 0, 0.6))
        corpus, topic_of = self._with_titles(lda, Corpus.of(titles))
        shares = normalize(
            sparse.csr_array((np.ones(len(topic_of)), (corpus.documents, topic_of)), (len(units), settings.topics)),
            "l1",
        )
        first = partition_units(shares.toarray(), kmeans_plus_plus, k, self.seed, Stage(monitor, 0.6, 0.7))
        sizes, priors = (first.max() + 1, settings.topics), Priors(settings.alpha, settings.beta, settings.gamma)
        sampler = GibbsCtm(corpus, topic_of, first[corpus.documents], sizes, priors, self.with_titles, self.seed)
        for done in range(sweeps := settings.sample * settings.lag):
            monitor.progress(0.7 + 0.3 * done / sweeps, f"Sample {done // settings.lag + 1} of {settings.sample}")
            sampler.sweep()
        drawn = normalize(sampler.by_document, "l1")
        drawn[drawn < np.minimum(drawn.max(axis=1, keepdims=True), settings.min_share)] = 0
        self.topics = describe_topics(sampler.by_word, bags)
        self.clusters = describe_clusters(sparse.csr_array(drawn), bags)
        return self

    def _counts(self, units: Sequence[Unit]) -> tuple[sparse.csr_array, sparse.csr_array, list[str]]:
        """Of the bodies and of the titles, in one vocabulary."""
        texts = [unit.text for unit in units] + [unit.heading if self.with_titles else "" for unit in units]
        bags = reduced_bags(texts, [unit.jurisdiction for unit in units] * 2, self.settings.min_jurisdictions, 1)
        bodies, titles = bags.counts[: len(units)], bags.counts[len(units) :]
        kept = np.flatnonzero(~too_common(bodies + titles, self.settings.max_share))
        return bodies[:, kept], titles[:, kept], [bags.words[column] for column in kept]

    def _with_titles(self, lda: GibbsLda, titles: Corpus) -> tuple[Corpus, np.ndarray]:
        """A title's word starts in the topic that LDA finds likeliest for it in its provision."""
        bodies, by_word = lda.corpus, lda.by_word + lda.beta
        likeliest = (
            (lda.by_document + lda.alpha)[titles.documents] * (by_word / by_word.sum(axis=0))[titles.words]
        ).argmax(1)
        order = np.argsort(np.concatenate([bodies.documents, titles.documents]), kind="stable")
        words, topics = np.concatenate([bodies.words, titles.words]), np.concatenate([lda.assigned, likeliest])
        return Corpus(bodies.starts + titles.starts, words[order], bodies.vocabulary), topics[order]


class CtmTitles(Ctm):
    with_titles = True

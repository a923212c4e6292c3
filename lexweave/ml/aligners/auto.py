"""The default aligner: average linkage on words, meaning and context, and then a subject for each paragraph."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Aligner, Cluster, Hint, Unit
from lexweave.ml.aligners.centres import centres_of
from lexweave.ml.aligners.clustering import describe_clusters
from lexweave.ml.aligners.context import slices, with_like_neighbours, with_recurrence
from lexweave.ml.aligners.features import Features, FeatureSettings, extract
from lexweave.ml.aligners.naming import names_of
from lexweave.ml.aligners.paragraphs import Paragraphs
from lexweave.ml.aligners.styles import without_styles
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.passages import Span

# The share of a section's paragraphs beyond which no one passage of it stands for a subject.
MOSTLY = 0.6
HIDDEN_BONUS = 1.25
# People left the other provisions where they were, so only one that is clearly nearer follows those that they moved.
HINT_HANDICAP = 0.95


class AutoSettings(FeatureSettings):
    heading_meaning_weight: float = Field(0.8, ge=0, le=100)
    text_meaning_weight: float = Field(1.1, ge=0, le=100)
    heading_in_paragraph: float = Field(0.25, ge=0, le=1)
    meaning_in_outline: float = Field(0.6, ge=0, le=1)
    neighbour_weight: float = Field(0.3, ge=0, le=100)
    recurrence_weight: float = Field(0.35, ge=0, le=100)
    style_damping: float = Field(1, ge=0, le=100)
    # A section or paragraph is in each cluster that is this share as near as its nearest. With 1, none overlap.
    overlap: float = Field(0.87, ge=0.5, le=1)
    # A paragraph brings its section into such a cluster if it is this share as near as the median paragraph is.
    paragraph_bar: float = Field(0.9, ge=0, le=100)


class Auto(Aligner):
    settings_class = AutoSettings
    settings: AutoSettings

    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        features = extract(units, self.settings, self.seed, Stage(monitor, 0, 0.8), self.cache)
        features = without_styles(features, units, self.settings.style_damping, self.seed)
        vectors = with_like_neighbours(features.vectors, units, self.settings.neighbour_weight)
        vectors = with_recurrence(vectors, units, self.settings.recurrence_weight, Stage(monitor, 0.8, 0.95))
        monitor.progress(0.95, "Clustering")
        found, hidden = centres_of(units, vectors, features, k, self.seed)
        hinted = [index for index, hint in enumerate(self.hints) if hint.placed]
        of_hints = [_centre_of(self.hints[index], vectors, features) for index in hinted]
        centres = np.vstack([found, *of_hints, hidden])
        hint_of = dict(enumerate(hinted, start=len(found)))
        scores, treated = self._memberships(vectors, features, centres, len(found), len(hidden))

        # `describe_clusters` leaves out the empty ones, and sorts the others by size.
        sizes = np.diff(scores.tocsc().indptr)
        columns = [column for column in np.argsort(-sizes, kind="stable").tolist() if sizes[column]]
        clusters = _distinct(
            replace(
                cluster,
                passages=_passages(cluster, centres[column], treated[:, column].toarray() > 0, features),
                hint=hint_of.get(column),
            )
            for column, cluster in zip(columns, describe_clusters(scores, features.bags), strict=True)
        )
        names = names_of(clusters, units, features, Stage(monitor, 0.97, 1), self.cache)
        self.clusters = [replace(cluster, name=name) for cluster, name in zip(clusters, names, strict=True)]
        self.encoder = features.encoder
        return self

    def _memberships(
        self, vectors: np.ndarray, features: Features, centres: np.ndarray, found: int, hidden: int
    ) -> tuple[sparse.csr_array, sparse.csc_array]:
        """Units × clusters and paragraphs × clusters. The centres are so many `found`, the hinted, and the `hidden`."""
        overlap, count = self.settings.overlap, len(centres) - hidden
        of_sections = centres[:count]
        # A hinted centre takes only that to which it is the nearest.
        shares = np.repeat(np.float32(overlap), len(centres))
        shares[found:count] = 1
        scores = _near(vectors, of_sections, shares[:count])
        scores.resize(len(vectors), len(centres))
        # A paragraph has drawn its own section's centre towards itself, which a hidden subject must make up for.
        treated = _near(features.paragraph_vectors, np.vstack([of_sections, HIDDEN_BONUS * centres[count:]]), shares)
        if overlap < 1:
            # A hidden subject takes no section from the broader one that its paragraph is nearest to otherwise.
            broad = _near(features.paragraph_vectors, of_sections, np.ones(count, np.float32))
            broad.resize(treated.shape)
            for closeness in (broad, treated):
                scores = scores.maximum(self._by_paragraph(closeness, features.paragraphs))
        return scores, treated.tocsc()

    def _by_paragraph(self, closeness: sparse.csr_array, paragraphs: Paragraphs) -> sparse.csr_array:
        """From paragraphs × clusters to units × clusters: the closeness of the unit's best paragraph there."""
        best = closeness.max(axis=1).data
        bar = self.settings.paragraph_bar * np.median(best) if len(best) else 0
        near = sparse.coo_array(closeness * (closeness > bar))
        order = np.argsort(-near.data, kind="stable")
        cells, firsts = np.unique([paragraphs.owners[near.row[order]], near.col[order]], axis=1, return_index=True)
        return sparse.csr_array((near.data[order[firsts]], cells), (len(paragraphs.firsts) - 1, closeness.shape[1]))


def _distinct(clusters: Iterable[Cluster]) -> list[Cluster]:
    """Two centres that are close together can take just the same passages, most often among copies of one code."""
    distinct: dict[object, Cluster] = {}
    for cluster in clusters:
        held = frozenset((unit, cluster.passages.get(unit)) for unit, _ in cluster.members)
        distinct.setdefault((held, cluster.hint), cluster)
    return list(distinct.values())


def _centre_of(hint: Hint, vectors: np.ndarray, features: Features) -> np.ndarray:
    """Of what people placed under a subject. A long section counts by its paragraph that is most like the others."""
    placed, others = np.array(sorted(hint.placed)), sorted(hint.members - hint.placed)
    examples = vectors[placed]
    if others:
        likeness = features.paragraph_vectors @ vectors[others].mean(axis=0)
        for row, unit in enumerate(placed):
            first, end = features.paragraphs.firsts[unit : unit + 2]
            if end - first > 1:
                examples[row] = features.paragraph_vectors[first + likeness[first:end].argmax()]
    return HINT_HANDICAP * normalize(examples.sum(axis=0, keepdims=True))


def _passages(cluster: Cluster, centre: np.ndarray, is_on_subject: np.ndarray, features: Features) -> dict[int, Span]:
    passages = {}
    for unit, _ in cluster.members:
        first, end = features.paragraphs.firsts[unit : unit + 2]
        inside = is_on_subject[first:end]
        # A section that is mostly on the subject, or that is here only as a whole, is read from its start.
        if inside.any() and inside.mean() <= MOSTLY:
            scores = features.paragraph_vectors[first:end] @ centre + inside
            if passage := features.paragraphs.passage(unit, scores, inside):
                passages[unit] = passage
    return passages


def _near(vectors: np.ndarray, centres: np.ndarray, shares: np.ndarray) -> sparse.csr_array:
    """Vectors × centres: the cosine, where it is at least the centre's share of the vector's best."""
    parts = []
    for part in slices(len(vectors), len(centres)):
        cosines = (vectors[part] @ centres.T).clip(0)
        parts.append(sparse.csr_array(cosines * (cosines >= shares * cosines.max(axis=1, keepdims=True))))
    return sparse.vstack(parts, format="csr")

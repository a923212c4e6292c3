"""The default aligner: average linkage on words, meaning and context, and then clusters that may overlap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Aligner, Cluster, Unit
from lexweave.ml.aligners.clustering import describe_clusters, one_hot
from lexweave.ml.aligners.context import slices, with_neighbours, with_recurrence
from lexweave.ml.aligners.features import FeatureSettings, extract
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.terms import spaced_terms

# Linkage compares every pair, so of more units than this it sees a sample, and the rest join the nearest cluster.
MAX_LINKED = 4000
# Without k: this many clusters for each square root of the number of units...
CLUSTERS_PER_ROOT = 2.4
# ...but groups whose mean cosine is below the first are never joined, and above the second always.
NEVER_JOINED, ALWAYS_JOINED = 0.2, 0.35
LONGEST_NAME, RECURRENCE_IN_NAME = 70, 1.5


class AutoSettings(FeatureSettings):
    recurrence_weight: float = Field(0.5, ge=0, le=100)
    # A unit is in every cluster whose centre is at least this share as near as the nearest. With 1, none overlap.
    overlap: float = Field(0.85, ge=0.5, le=1)


class Auto(Aligner):
    settings_class = AutoSettings
    settings: AutoSettings

    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        features = extract(units, self.settings, self.seed, Stage(monitor, 0, 0.8), self.cache)
        vectors = with_neighbours(features.vectors, units, self.settings.neighbour_weight)
        vectors = with_recurrence(vectors, units, self.settings.recurrence_weight, Stage(monitor, 0.8, 0.95))
        monitor.progress(0.95, "Clustering")
        usable = np.flatnonzero(vectors.any(axis=1))
        linked = np.sort(np.random.default_rng(self.seed).permutation(usable)[:MAX_LINKED])
        centres = normalize(one_hot(_linked(vectors[linked], k, len(usable))).T @ vectors[linked])
        if len(linked) < len(usable):
            centres = normalize(_near(vectors, centres, 1).T @ vectors)
        found = describe_clusters(_near(vectors, centres, self.settings.overlap), features.bags)
        self.clusters = [replace(cluster, name=_name(cluster, units)) for cluster in found]
        self.encoder = features.encoder
        return self


def _linked(vectors: np.ndarray, k: int | None, units: int) -> np.ndarray:
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    tree = linkage(squareform((1 - vectors @ vectors.T).clip(0), checks=False), "average")
    fewest, most = (1 + np.count_nonzero(tree[:, 2] > 1 - cosine) for cosine in (NEVER_JOINED, ALWAYS_JOINED))
    return fcluster(tree, k or np.clip(round(CLUSTERS_PER_ROOT * units**0.5), fewest, most), "maxclust") - 1


def _near(vectors: np.ndarray, centres: np.ndarray, share: float) -> sparse.csr_array:
    """Units × clusters: the cosine, where it is at least that share of the unit's best."""
    parts = []
    for part in slices(len(vectors), len(centres)):
        cosines = (vectors[part] @ centres.T).clip(0)
        parts.append(sparse.csr_array(cosines * (cosines >= share * cosines.max(axis=1, keepdims=True))))
    return sparse.vstack(parts, format="csr")


def _name(cluster: Cluster, units: Sequence[Unit]) -> str:
    """The heading of a typical member whose words recur in the others' headings, and rather a short one."""
    headings = [(score, " ".join(units[unit].heading.split())) for unit, score in cluster.members]
    terms = {heading: set(spaced_terms(heading).split()) - STOP_WORDS for _, heading in headings}
    holders = Counter(term for _, heading in headings for term in terms[heading])

    def recurrence(heading: str) -> float:
        return fmean([holders[term] - 1 for term in terms[heading]] or [0]) / len(headings)

    fitting = [
        (score + RECURRENCE_IN_NAME * recurrence(heading) - len(heading) / 300, heading)
        for score, heading in headings
        if 0 < len(heading) <= LONGEST_NAME
    ]
    return max(fitting, default=(0, ""))[1]

"""For each provision, its best matches in every other jurisdiction."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from lexweave.ml.aligners.agreement import Shortlists, agreed, neighbours_of
from lexweave.ml.aligners.base import Member, Unit
from lexweave.ml.aligners.context import apart_from_siblings, by_jurisdiction, slices, with_neighbours, with_recurrence
from lexweave.ml.aligners.features import FeatureSettings, extract
from lexweave.ml.aligners.match_evidence import Comparison, Profiles
from lexweave.ml.aligners.word_vectors import ReductionSettings
from lexweave.ml.methods import Method
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.encoder import NO_CACHE, VectorCache
from lexweave.ml.text.reduction import tfidf

MOST_MATCHES = 10
# Beside 1 for the cosine of the whole vectors. `MatchSettings` has the others, and `match_evidence` defines them all.
WEIGHTS = {
    "paragraphs": 0.35,
    "in_paragraph": 0.55,
    "key_words": 0.2,
    "key_words_around": 0.35,
    "heading_in_paragraph": 0.5,
    "heading_words": 0.4,
    "other_heading_words": 0.25,
    "heading_letters": 0.25,
    "chapter_votes": 0.5,
    "chapter_headings": 0.6,
    "chapter_text": 0.2,
    "breadth": 0.05,
}
# About what each gives for two sections with the same words. The others give 1.
USUAL_BEST = {"heading_in_paragraph": 0.6, "heading_fit": 0.6, "heading_words": 0.6, "other_heading_words": 0.6}
USUAL_BEST |= {"key_words_around": 0.6, "chapter_text": 0.3}
USUAL_BEST |= dict.fromkeys(["chapter_votes", "chapter_headings", "breadth", "crowd"], 0)


class Matches(NamedTuple):
    unit: int
    other: str
    # Best first.
    matches: list[Member]
    # Whether the best is near enough to be called a counterpart.
    found: bool


class Matcher(Method, ABC):
    cache: VectorCache = NO_CACHE
    threshold: ClassVar[float]
    # The pretrained encoder that it used, if any.
    encoder: str = ""

    def match(self, units: Sequence[Unit], monitor: Monitor = SILENT, only_of: str | None = None) -> Iterator[Matches]:
        """For the units of every jurisdiction, or `only_of` one."""
        self._prepare(units, Stage(monitor, 0, 0.7))
        groups = by_jurisdiction(units)
        pairs = [pair for pair in permutations(groups, 2) if only_of in (None, pair[0])]
        for done, (first, other) in enumerate(pairs):
            rows, columns = groups[first], groups[other]
            stage = Stage(monitor, 0.7 + 0.3 * done / len(pairs), 0.7 + 0.3 * (done + 1) / len(pairs))
            places, scores = self._ranked(
                rows, columns, partial(stage.progress, message=f"Matching {first} with {other}")
            )
            order = np.argsort(-scores, axis=1, kind="stable")[:, :MOST_MATCHES]
            best = columns[np.take_along_axis(places, order, axis=1)]
            values = np.take_along_axis(scores, order, axis=1).clip(max=1).astype(float).round(4)
            for unit, *ranked in zip(rows.tolist(), best.tolist(), values.tolist(), strict=True):
                matches = [match for match in map(Member, *ranked) if match.score > 0]
                yield Matches(unit, other, matches, bool(matches) and matches[0].score >= self.threshold)

    def _ranked(self, rows: np.ndarray, columns: np.ndarray, report: Callable[[float], None]) -> Shortlists:
        parts = []
        for scores in self._scores(rows, columns):
            parts.append(Shortlists.of(scores))
            report(min(len(parts) * len(parts[0].scores) / len(rows), 1))
        return Shortlists(*map(np.vstack, zip(*parts, strict=True)))

    @abstractmethod
    def _prepare(self, units: Sequence[Unit], monitor: Monitor) -> None: ...

    @abstractmethod
    def _scores(self, rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
        """Rows × columns, some rows at a time."""


class TfidfSettings(ReductionSettings):
    min_jurisdictions: int | None = Field(1, ge=1)


class TfidfMatcher(Matcher):
    settings_class = TfidfSettings
    settings: TfidfSettings
    threshold = 0.25

    def _prepare(self, units: Sequence[Unit], monitor: Monitor) -> None:
        monitor.progress(0, "Counting words")
        self._weights = tfidf(self.settings.bags(units, lambda unit: f"{unit.heading}\n{unit.text}"))

    def _scores(self, rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
        for part in slices(len(rows), len(columns)):
            yield (self._weights[rows[part]] @ self._weights[columns].T).toarray()


class MatchSettings(FeatureSettings):
    sibling_weight: float = Field(0.2, ge=0, lt=1)
    # With three jurisdictions or more, how far a section moves towards its best matches in the others.
    recurrence_weight: float = Field(0.3, ge=0, le=100)
    # Beside the cosine of the whole vectors: that of the exact words, and how well the other's heading fits.
    word_weight: float = Field(0.25, ge=0, le=100)
    heading_fit_weight: float = Field(0.5, ge=0, le=100)
    # A general provision is near everything, and loses this share of its crowdedness.
    crowd_weight: float = Field(0.45, ge=0, le=1)


class AutoMatcher(Matcher):
    settings_class = MatchSettings
    settings: MatchSettings
    threshold = 0.3

    def _prepare(self, units: Sequence[Unit], monitor: Monitor) -> None:
        settings = self.settings
        features = extract(units, settings, self.seed, Stage(monitor, 0, 0.9), self.cache)
        vectors = with_neighbours(features.vectors, units, settings.neighbour_weight)
        vectors = apart_from_siblings(vectors, units, settings.sibling_weight)
        # Between two, a section would only move towards the match that it has already.
        if len({unit.jurisdiction for unit in units}) > 2:
            vectors = with_recurrence(vectors, units, settings.recurrence_weight, Stage(monitor, 0.9, 1))
        self._profiles, self.encoder = Profiles(units, features, vectors), features.encoder
        self._weights = WEIGHTS | {
            "whole": 1,
            "words": settings.word_weight,
            "heading_fit": settings.heading_fit_weight,
            "crowd": settings.crowd_weight,
        }
        self._neighbours = neighbours_of(units, features.vectors)
        # Each direction needs the other, and leaves both here for its turn. The keys are the codes' first units.
        self._shortlists: dict[tuple[int, int], tuple[Shortlists, Shortlists]] = {}

    def _ranked(self, rows: np.ndarray, columns: np.ndarray, report: Callable[[float], None]) -> Shortlists:
        if both := self._shortlists.pop((rows[0], columns[0]), None):
            forward, backward = both
        else:
            forward = super()._ranked(rows, columns, lambda done: report(done / 2))
            backward = super()._ranked(columns, rows, lambda done: report((1 + done) / 2))
            self._shortlists[columns[0], rows[0]] = backward, forward
        return Shortlists(forward.places, agreed(forward, backward, self._neighbours[rows][:, rows]))

    def _scores(self, rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
        comparison, scale = Comparison(self._profiles, rows, columns), self._scale(rows, columns)
        has_words = np.count_nonzero(self._profiles.vectors, axis=1) > 0
        for part in slices(len(rows), comparison.width):
            evidence = comparison.evidence(rows[part])
            scores = sum(np.float32(weight / scale) * evidence[name] for name, weight in self._weights.items())
            # Its chapter alone must not find a counterpart for a section, or make one of a note of repeal.
            yield scores * has_words[rows[part], None] * has_words[columns]

    def _scale(self, rows: np.ndarray, columns: np.ndarray) -> float:
        """About the highest score, which is lower without an encoder, and where a code has no headings."""
        features = self._profiles.features
        headed = np.diff(features.heading_counts.indptr) > 0
        encoded = np.count_nonzero(features.heading_meaning, axis=1) > 0
        present = {
            "heading_in_paragraph": encoded[rows].mean(),
            "heading_fit": encoded[columns].mean(),
            "heading_words": headed[rows].mean(),
            "other_heading_words": headed[columns].mean(),
            "heading_letters": headed[rows].mean() * headed[columns].mean(),
        }
        return sum(weight * USUAL_BEST.get(name, 1) * present.get(name, 1) for name, weight in self._weights.items())

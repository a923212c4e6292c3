"""From the tags of some provisions to those of the others, by kernel ridge regression on sections and on paragraphs."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field
from scipy import sparse

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import by_jurisdiction
from lexweave.ml.aligners.guided_vectors import VectorSettings, vectors_of
from lexweave.ml.aligners.kernel_ridge import KernelRidge
from lexweave.ml.aligners.latent import unit_rows
from lexweave.ml.aligners.relevance import Relevance
from lexweave.ml.methods import Method
from lexweave.ml.metrics.pairwise import PairScores
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.encoder import NO_CACHE, VectorCache
from lexweave.ml.text.passages import Span

MOST_LEFT_OUT = 8
SECTION_SHARPNESS, PARAGRAPH_SHARPNESS = 1, 1.5
# People tag sections. A tag goes to the paragraphs that are most like its name and its other sections, this sharply.
NAME_WEIGHT, FOCUS = 0.7, 8
# With so many examples of a tag, the consensus has half its weight.
EXAMPLES_TO_HALVE = 4
# A definition alone gives lower scores than examples do, so such a tag needs only this part of the usual share.
BY_DEFINITION = 0.75
# A paragraph is on a subject if it has this share of the score of its section's best.
ON_SUBJECT = 0.5
# Untagged examples usually far outnumber those of any one tag, so their score counts only by this part.
NOTHING_WEIGHT = 0.5


class GuidedSettings(VectorSettings):
    penalty: float = Field(0.3, ge=1e-3)
    # The part of a score that comes from the section's best paragraph, and not from the whole of it.
    paragraph_share: float = Field(0.5, ge=0, le=1)
    # For a tag with few examples, the part that is the likeness to all paragraphs that the regression gave it to.
    consensus: float = Field(0.6, ge=0, le=1)
    most_tags: int = Field(12, ge=1, le=100)
    # A further tag needs this score, or this share of the best one's.
    threshold: float = Field(0.25, gt=0)
    further_tag: float = Field(0.8, gt=0, le=1)
    # It scales how like the guide a provision must be to get any tag. With 0 each gets its nearest, however far.
    strictness: float = Field(1, ge=0, le=10)


class _Tagging(NamedTuple):
    # Units × tags, and 0 where a tag is not given.
    scores: np.ndarray
    by_paragraph: np.ndarray


class Guided(Method):
    settings_class = GuidedSettings
    settings: GuidedSettings
    cache: VectorCache = NO_CACHE
    tags: list[str]
    # For each unit its likeliest tags, best first, with scores up to 1. A known unit has its own, with 1.
    # One that is far from every tag has none.
    tagged: list[dict[str, float]]
    # For each unit, by tag: where it treats that subject, if that is only a part of its text.
    passages: list[dict[str, Span]]
    # For each jurisdiction with known units, how well they are tagged without its tags.
    expected: list[dict[str, Any]]
    encoder: str

    def fit(
        self,
        units: Sequence[Unit],
        known: Mapping[int, Collection[str]],
        definitions: Mapping[str, str],
        monitor: Monitor = SILENT,
    ) -> Self:
        """`known` has the tags of some units, by their index. A tag's name and definition is one more example of it."""
        self.tags, settings = list(definitions), self.settings
        described = [Unit("", tag, f"{tag}\n{definitions[tag]}") for tag in self.tags]
        self.encoder, self._vectors, self._paragraphs = vectors_of(
            units, described, settings, self.seed, Stage(monitor, 0, 0.85), self.cache
        )
        monitor.progress(0.85, f"Learning {len(self.tags):,} tags from {len(known):,} provisions")
        examples = {**known, **{len(units) + index: [tag] for index, tag in enumerate(self.tags)}}
        self._prepare(units, examples)
        tagging = self._tag(np.ones(len(examples), bool), np.arange(len(units)))
        self.tagged = self._ranked(tagging.scores)
        for unit, tags in known.items():
            self.tagged[unit] = dict.fromkeys(tags, 1.0)
        self.passages = self._passages(tagging.by_paragraph)
        self.expected = self._left_out(units, known, Stage(monitor, 0.9, 1))
        return self

    def _prepare(self, units: Sequence[Unit], examples: Mapping[int, Collection[str]]) -> None:
        vectors, penalty = self._vectors, self.settings.penalty
        self._examples = np.array(list(examples))
        # The last column is "nothing applies".
        self._targets = np.array([[*(tag in tags for tag in self.tags), not tags] for tags in examples.values()], "f4")
        self._relevance = Relevance(
            units, vectors.plain_words, vectors.plain_meaning, self._examples, self._targets[:, :-1], self.seed
        )
        self._by_section = KernelRidge(
            vectors.sections, vectors.section_words, self._examples, SECTION_SHARPNESS, penalty, self.seed
        )
        paragraphs, _ = self._paragraphs.within(self._examples)
        self._by_paragraph = KernelRidge(
            vectors.paragraphs, vectors.paragraph_words, paragraphs, PARAGRAPH_SHARPNESS, penalty, self.seed
        )

    def _tag(self, used: np.ndarray, units: np.ndarray) -> _Tagging:
        """`used` says which examples to learn from."""
        settings, targets = self.settings, self._targets[used]
        paragraphs, starts = self._paragraphs.within(units)
        examples, example_targets = self._paragraph_targets(used)
        used_paragraphs = used.repeat(np.diff(self._paragraphs.firsts)[self._examples])
        by_paragraph = self._by_paragraph.scores(used_paragraphs, example_targets, paragraphs)
        scores = self._by_section.scores(used, targets, units)
        # Only whole sections decide this: the steps below lower a rare tag's score more than that of "nothing".
        nothing_applies = NOTHING_WEIGHT * scores[:, -1] > scores[:, :-1].max(axis=1, initial=0)
        best = np.maximum.reduceat(by_paragraph, starts)
        scores += settings.paragraph_share * (best - scores)

        vectors = self._vectors.paragraphs[paragraphs]
        given = sparse.csr_array((by_paragraph * self._are_leading(by_paragraph)).T)
        centres = unit_rows(given @ vectors + example_targets.T @ self._vectors.paragraphs[examples])
        likeness = np.maximum.reduceat((vectors @ centres.T).clip(0) ** 2, starts)
        scores += settings.consensus / (1 + targets.sum(axis=0) / EXAMPLES_TO_HALVE) * (likeness - scores)

        scores[:, -1] = 0
        scores = (scores * self._are_leading(scores)).clip(max=1)
        scores[nothing_applies | ~self._vectors.sections[units].any(axis=1)] = 0
        if settings.strictness:
            scores[~self._relevance.applies(self._vectors.sections, used, settings.strictness)[units]] = 0
        return _Tagging(scores[:, :-1], by_paragraph)

    def _paragraph_targets(self, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The paragraphs of the examples, and how far each bears each tag of its section."""
        targets = self._targets[used]
        paragraphs, starts = self._paragraphs.within(self._examples[used])
        sizes, vectors = np.diff(starts, append=len(paragraphs)), self._vectors.paragraphs[paragraphs]
        means = np.add.reduceat(vectors, starts) / sizes[:, None].astype(np.float32)
        inherited = targets.repeat(sizes, axis=0)
        # A section must not vouch for its own paragraphs.
        to_itself = (vectors * means.repeat(sizes, axis=0)).sum(axis=1, keepdims=True)
        affinity = (vectors @ (targets.T @ means).T - to_itself) / targets.sum(axis=0).clip(1)
        affinity[:, :-1] += NAME_WEIGHT * vectors @ self._vectors.sections[-len(self.tags) :].T
        affinity[:, -1] = 0
        shortfall = affinity - np.maximum.reduceat(affinity, starts).repeat(sizes, axis=0)
        return paragraphs, inherited * np.exp(FOCUS * shortfall)

    def _are_leading(self, scores: np.ndarray) -> np.ndarray:
        shares = self.settings.further_tag * np.where(self._targets.sum(axis=0) > 1, 1, BY_DEFINITION)
        bars = (shares * scores.max(axis=1, keepdims=True)).clip(1e-9, self.settings.threshold)
        return scores >= bars

    def _ranked(self, scores: np.ndarray) -> list[dict[str, float]]:
        best = np.argsort(-scores, axis=1, kind="stable")[:, : self.settings.most_tags]
        ranked = zip(best.tolist(), np.take_along_axis(scores, best, axis=1).tolist(), strict=True)
        return [{self.tags[tag]: score for tag, score in zip(*row, strict=True) if score} for row in ranked]

    def _passages(self, by_paragraph: np.ndarray) -> list[dict[str, Span]]:
        """A section with a single tag is read from its start."""
        columns, firsts = {tag: column for column, tag in enumerate(self.tags)}, self._paragraphs.firsts
        passages: list[dict[str, Span]] = [{} for _ in self.tagged]
        for unit, tags in enumerate(self.tagged):
            for tag in tags if len(tags) > 1 else ():
                scores = by_paragraph[firsts[unit] : firsts[unit + 1], columns[tag]]
                if passage := self._paragraphs.passage(unit, scores, scores >= ON_SUBJECT * scores.max()):
                    passages[unit][tag] = passage
        return passages

    def _left_out(
        self, units: Sequence[Unit], known: Mapping[int, Collection[str]], monitor: Monitor
    ) -> list[dict[str, Any]]:
        guides = {
            key: np.intersect1d(members, list(known)).astype(int) for key, members in by_jurisdiction(units).items()
        }
        largest = sorted((key for key in guides if len(guides[key])), key=lambda key: -len(guides[key]))
        rows = []
        for key in monitor.each(sorted(largest[:MOST_LEFT_OUT]), "Leaving out"):
            tagged = self._ranked(self._tag(~np.isin(self._examples, guides[key]), guides[key]).scores)
            pairs = [(set(known[unit]), set(tags)) for unit, tags in zip(guides[key].tolist(), tagged, strict=True)]
            counts = np.sum([(len(true & given), len(given), len(true)) for true, given in pairs], axis=0)
            scores = PairScores(*counts.tolist())
            figures = {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}
            rows.append({"jurisdiction": key, "units": len(pairs), **figures})
        return rows

"""From the tags of some provisions to those of the others, by kernel ridge regression on their vectors."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field
from safetensors.numpy import load, save
from scipy import linalg, sparse
from sklearn.preprocessing import normalize

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.context import by_jurisdiction, slices, with_neighbours, with_recurrence
from lexweave.ml.aligners.features import FeatureSettings, extract, is_encoded
from lexweave.ml.aligners.relevance import Relevance, plain_words
from lexweave.ml.methods import Method
from lexweave.ml.metrics.pairwise import PairScores
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.text.encoder import NO_CACHE, VectorCache, chosen_encoder, fingerprint_if_present

# Every example is learnt from, but compared with at most this many (Nyström), so that memory stays linear.
LANDMARKS = 1500
MOST_LEFT_OUT = 8
# Raise it with any change to how vectors are made, so that kept ones are not used.
VECTORS_VERSION = 3


class GuidedSettings(FeatureSettings):
    recurrence_weight: float = Field(0.4, ge=0, le=100)
    penalty: float = Field(0.2, ge=1e-3)
    # The part of a score that is the cosine with all that the regression gave the tag to.
    consensus: float = Field(0.3, ge=0, le=1)
    most_tags: int = Field(3, ge=1, le=100)
    # A further tag needs at least this share of the best one's score.
    further_tag: float = Field(0.65, gt=0, le=1)
    # It scales how like the guide a provision must be to get any tag. With 0 each gets its nearest, however far.
    strictness: float = Field(1, ge=0, le=10)


class _Vectors(NamedTuple):
    """Of the units and then the tags."""

    encoder: str
    relative: np.ndarray
    plain_words: sparse.csr_array
    plain_meaning: np.ndarray

    def dump(self) -> bytes:
        words = self.plain_words
        return save(
            {
                "encoder": np.frombuffer(self.encoder.encode(), np.uint8),
                "relative": self.relative.astype(np.float16),
                "meaning": self.plain_meaning.astype(np.float16),
                "weights": words.data.astype(np.float32),
                "columns": words.indices,
                "starts": words.indptr,
                "shape": np.array(words.shape),
            }
        )

    @classmethod
    def load(cls, content: bytes) -> Self:
        arrays = load(content)
        words = sparse.csr_array((arrays["weights"], arrays["columns"], arrays["starts"]), tuple(arrays["shape"]))
        encoder = arrays["encoder"].tobytes().decode()
        return cls(encoder, arrays["relative"].astype(np.float32), words, arrays["meaning"].astype(np.float32))


class Guided(Method):
    settings_class = GuidedSettings
    settings: GuidedSettings
    cache: VectorCache = NO_CACHE
    # For each unit its likeliest tags, best first, with scores up to 1. A known unit has its own, with 1.
    # One that is far from every tag has none.
    tagged: list[dict[str, float]]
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
        """`known` has the tags of some units, by their place. A tag's name and definition is one more example of it."""
        self._tags = list(definitions)
        described = [Unit(units[0].jurisdiction, tag, f"{tag}\n{definitions[tag]}") for tag in self._tags]
        self.encoder, self._vectors, words, meaning = self._kept_vectors(units, described, Stage(monitor, 0, 0.85))
        monitor.progress(0.85, f"Learning {len(self._tags):,} tags from {len(known):,} provisions")
        examples = {**known, **{len(units) + at: [tag] for at, tag in enumerate(self._tags)}}
        self._examples = np.array(list(examples))
        # The last column is "nothing applies".
        self._targets = np.array([[*(tag in own for tag in self._tags), not own] for own in examples.values()], "f4")
        self._relevance = Relevance(units, words, meaning, self._examples, self._targets[:, :-1], self.seed)
        self._prepare_kernel()
        self.tagged = self._tag(np.ones(len(examples), bool))[: len(units)]
        for at, own in known.items():
            self.tagged[at] = dict.fromkeys(own, 1.0)
        self.expected = self._left_out(units, known, Stage(monitor, 0.9, 1))
        return self

    def _kept_vectors(self, units: Sequence[Unit], tags: Sequence[Unit], monitor: Monitor) -> _Vectors:
        """They do not depend on anyone's judgments, so a run after corrections finds them made."""
        settings, everything = self.settings, [*units, *tags]
        wanted = chosen_encoder(settings.encoder, [unit.text for unit in units])
        # Too many units for the site's own encoder must not fetch it only to learn what it is.
        identity = fingerprint_if_present(wanted) if is_encoded(everything, settings.encoder) else ""
        inputs = (VECTORS_VERSION, wanted, identity, self.seed, settings.model_dump(exclude={"strictness"}), everything)
        key = hashlib.blake2b(repr(inputs).encode()).hexdigest()
        if (content := self.cache.recall(key)) is None:
            features = extract(everything, settings, self.seed, Stage(monitor, 0, 0.9), self.cache)
            own = with_neighbours(features.vectors[: len(units)], units, settings.neighbour_weight)
            own = with_recurrence(own, units, settings.recurrence_weight, Stage(monitor, 0.9, 1))
            relative = np.vstack([own, features.vectors[len(units) :]])
            content = _Vectors(features.encoder, relative, plain_words(everything), features.plain_meaning).dump()
            # An encoder that could not be loaded this time may be there the next.
            if features.encoder == wanted:
                self.cache.remember(key, content)
        return _Vectors.load(content)

    def _prepare_kernel(self) -> None:
        self._landmarks = self._vectors[np.random.default_rng(self.seed).permutation(self._examples)[:LANDMARKS]]
        among = self._kernel(self._landmarks).astype(float) + 1e-4 * np.eye(len(self._landmarks))
        self._whitening = linalg.inv(linalg.cholesky(among)).astype(np.float32)
        self._inputs = self._kernel(self._vectors[self._examples]) @ self._whitening
        self._similarities = self._kernel(self._vectors)

    def _kernel(self, vectors: np.ndarray) -> np.ndarray:
        return np.exp(vectors @ self._landmarks.T - 1)

    def _tag(self, used: np.ndarray) -> list[dict[str, float]]:
        """`used` says which examples to learn from."""
        inputs, targets, settings = self._inputs[used], self._targets[used], self.settings
        system = inputs.T @ inputs + np.float32(settings.penalty) * np.eye(inputs.shape[1], dtype=np.float32)
        weights = self._whitening @ linalg.cho_solve(linalg.cho_factor(system), inputs.T @ targets)
        scores = self._similarities @ weights
        given = self._leading(scores)
        given[self._examples[used]] = targets
        centres = normalize(sparse.csr_array(given.T) @ self._vectors)
        for part in slices(*scores.shape):
            scores[part] += settings.consensus * (self._vectors[part] @ centres.T - scores[part])
        scores = self._leading(scores).clip(max=1)
        scores[(scores.argmax(axis=1) == len(self._tags)) | ~self._vectors.any(axis=1)] = 0
        if settings.strictness:
            scores[np.flatnonzero(~self._relevance.applies(self._vectors, used, settings.strictness))] = 0
        best = np.argsort(-scores[:, :-1], axis=1, kind="stable")[:, : settings.most_tags]
        ranked = zip(best.tolist(), np.take_along_axis(scores, best, axis=1).tolist(), strict=True)
        return [{self._tags[tag]: score for tag, score in zip(*row, strict=True) if score} for row in ranked]

    def _leading(self, scores: np.ndarray) -> np.ndarray:
        return scores.clip(0) * (scores >= self.settings.further_tag * scores.max(axis=1, keepdims=True))

    def _left_out(
        self, units: Sequence[Unit], known: Mapping[int, Collection[str]], monitor: Monitor
    ) -> list[dict[str, Any]]:
        guides = {place: np.intersect1d(own, list(known)).astype(int) for place, own in by_jurisdiction(units).items()}
        largest = sorted((place for place in guides if len(guides[place])), key=lambda place: -len(guides[place]))
        rows = []
        for place in monitor.each(sorted(largest[:MOST_LEFT_OUT]), "Leaving out"):
            tagged = self._tag(~np.isin(self._examples, guides[place]))
            pairs = [(set(known[at]), set(tagged[at])) for at in guides[place].tolist()]
            scores = PairScores(*np.sum([(len(a & b), len(b), len(a)) for a, b in pairs], axis=0).tolist())
            figures = {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}
            rows.append({"jurisdiction": place, "units": len(pairs), **figures})
        return rows

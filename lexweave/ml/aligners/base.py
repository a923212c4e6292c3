"""The one interface behind which every aligner stands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple, Self

from lexweave.ml.methods import Method
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.text.encoder import NO_CACHE, VectorCache
from lexweave.ml.text.passages import Span


@dataclass(frozen=True)
class Unit:
    """A provision as a method sees it. It has no number, so no method can lean on one."""

    jurisdiction: str
    heading: str
    # With the headings and openings of a sample of what lies under it.
    text: str
    # For a title or chapter: its own text and those headings alone.
    outline: str = ""
    # Units with the same parent are siblings, in the order of their positions. None: it has no place in a tree.
    parent: int | None = None
    position: int = 0
    # The headings of the divisions above it, the nearest last.
    chapter: str = ""


class Member(NamedTuple):
    unit: int
    # Between 0 and 1: how typical of the cluster this unit is.
    score: float


@dataclass(frozen=True)
class Cluster:
    words: list[str]
    members: list[Member]
    # Without one, it goes by its first words.
    name: str = ""
    # By unit: where it treats the subject, if that is only a part of its text.
    passages: Mapping[int, Span] = field(default_factory=dict)
    # The index of the hint that it carries on.
    hint: int | None = None


class Hint(NamedTuple):
    """A subject of an earlier run, as people left it. Each set holds indexes of units."""

    members: frozenset[int]
    # Whether people have corrected it, so that it must be in the result.
    is_kept: bool = False
    # Those that a person put into it, and took out of it.
    placed: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()
    # By unit, the scores and passages that the members of a kept one had.
    scores: Mapping[int, float] = MappingProxyType({})
    passages: Mapping[int, Span] = MappingProxyType({})


class Topic(NamedTuple):
    words: list[str]
    # gensim's UMass coherence: 0 where the words always stand together, and lower the less they do.
    coherence: float


class Aligner(Method, ABC):
    cache: VectorCache = NO_CACHE
    # The pretrained encoder that it used, if any.
    encoder: str = ""
    topics: Sequence[Topic] = ()
    # A method may learn from them. `hints.follow_hints` then makes any method's clusters obey them.
    hints: Sequence[Hint] = ()
    # Largest first. A unit may be in several, or in none if it has no usable words.
    clusters: list[Cluster]

    @abstractmethod
    def fit(self, units: Sequence[Unit], k: int | None = None, monitor: Monitor = SILENT) -> Self:
        """Without `k`, the number of clusters is chosen from the data."""

"""Provisions in memory, in the state that an import is bringing them to."""

from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from lexweave.formats.counts import Counts
from lexweave.ml.text.spacing import visible
from lexweave.statutes.importing.layout import TOP, Place
from lexweave.statutes.models import Change, Code, Edition


class Words(NamedTuple):
    level: str
    number: str
    heading: str
    text: str

    @property
    def as_seen(self) -> "Words":
        """Without what differs between editions of the same law: spacing, invisible characters, a heading's case."""
        return Words(self.level, self.number, visible(self.heading).casefold(), visible(self.text))

    @property
    def digest(self) -> str:
        """Stored statements name words by this, so it must never change."""
        return blake2b("\0".join(self).encode(), digest_size=10).hexdigest()


@dataclass(slots=True)
class Span:
    """A `Period` in memory."""

    begun_by: Edition
    key: str
    parent: "Planned | None"
    rank: int
    words: Words
    change: str = ""
    ended_by: Edition | None = None
    ends_in_repeal: bool = False


@dataclass(slots=True, eq=False)
class Planned:
    """A model instance would take several times the time and memory."""

    key: str
    words: Words
    code: Code
    since: Edition
    edition: Edition
    parent: "Planned | None" = None
    place: Place | None = None
    repealed: bool = False
    # None until it is stored.
    pk: int | None = None
    spans: list[Span] = field(default_factory=list)
    earlier: list["Superseded"] = field(default_factory=list)

    @property
    def parent_key(self) -> str:
        return self.parent.key if self.parent else TOP

    def with_ancestors(self) -> list["Planned"]:
        """From the top down."""
        return [*self.parent.with_ancestors(), self] if self.parent else [self]


@dataclass(slots=True, eq=False)
class Superseded:
    """An `EarlierWording` in memory."""

    words: Words
    since: Edition
    pk: int | None = None


class Amended(NamedTuple):
    edition: Edition
    provision: Planned
    change: Change
    before: Superseded | None = None
    former_key: str = ""


@dataclass
class CodeCounts(Counts):
    repealed: int = 0

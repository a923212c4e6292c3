"""What the steps of a survey pass to each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lexweave.ml.text.passages import Span

_CLOSING_NOTE = re.compile(r"(?<=[?？.。])\s*[(（].*[)）]\s*$", re.DOTALL)


@dataclass(frozen=True)
class Asked:
    text: str
    options: tuple[str, ...]
    is_multi: bool = False
    # "number", "date" or "text", for a question without options.
    value_kind: str = ""
    unit: str = ""
    definition: str = ""
    # The options that cannot be chosen together with another.
    exclusive: tuple[str, ...] = ()

    @property
    def core(self) -> str:
        """Without a closing note in brackets, which mostly names what the question is not about."""
        return _CLOSING_NOTE.sub("", self.text)

    @property
    def is_yes_no(self) -> bool:
        return [option.casefold() for option in self.options] in (["yes", "no"], ["no", "yes"])


class Section(NamedTuple):
    pk: int
    place: int
    heading: str
    text: str


class Found(NamedTuple):
    section: Section
    # What a reader is given, and within it the words that decide.
    passage: Span
    deciding: Span

    @property
    def quote(self) -> str:
        return self.section.text[slice(*self.deciding)]

    @property
    def headed_passage(self) -> str:
        return ". ".join(filter(None, [self.section.heading, self.section.text[slice(*self.passage)].strip()]))


class Settled(NamedTuple):
    """A cell that a person confirmed. Its answer is empty if the code is silent."""

    answer: tuple[str, ...]
    evidence: Sequence[Found]


class Searched(NamedTuple):
    """How many sections were searched, and for which words."""

    sections: int
    words: tuple[str, ...]


class Proposal(NamedTuple):
    method: str
    answer: tuple[str, ...]
    # The section and the words that it rests on. A proposal that the code has no such law has `searched` instead.
    pk: int | None
    span: Span | None
    # The pretrained model that was used, if any, and what it was given.
    model: str = ""
    prompt: str = ""
    searched: Searched | None = None

    def as_stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = {"method": self.method, "model": self.model, "prompt": self.prompt}
        stored |= {"answer": self.answer, "provision": self.pk, "span": self.span}
        return stored | {"searched": self.searched._asdict()} if self.searched else stored

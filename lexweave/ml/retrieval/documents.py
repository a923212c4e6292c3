"""What the engine reads, and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from lexweave.ml.text.passages import Span

CONTEXT_SEPARATOR = " > "


@dataclass(frozen=True)
class Document:
    key: int
    heading: str
    text: str
    # The code's name and the headings above the provision, joined by `CONTEXT_SEPARATOR`.
    context: str

    @property
    def law(self) -> str:
        return self.context.partition(CONTEXT_SEPARATOR)[0]


# It may leave out a key, such as that of a provision that was removed after it was indexed.
Read = Callable[[Sequence[int]], Mapping[int, Document]]


@dataclass(frozen=True)
class Match:
    key: int
    # It orders the matches of one query, and is no probability.
    score: float
    # The deciding passage, in the document's text.
    passage: Span

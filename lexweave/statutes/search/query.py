"""What a search asks for: phrases of terms, which may have to stand near each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

MAX_LENGTH, MAX_TERMS = 300, 60
# Outside quotation marks these ask for nothing, and they are in nearly every provision.
FILLERS = frozenset(["a", "an", "and", "by", "for", "in", "is", "of", "on", "the", "to"])
# It ends a term that is no stem, but the first letters of a word.
PREFIX_MARK = "*"

Phrase = tuple[str, ...]


class Unit(Enum):
    SENTENCE = "s"
    PARAGRAPH = "p"


@dataclass(frozen=True)
class Connector:
    # A number is the greatest distance, at which neighbouring words have 1. A Chinese character counts as a word.
    within: int | Unit
    is_ordered: bool = False


@dataclass(frozen=True)
class Near:
    """One phrase of each operand. Each connector joins the operands on its two sides."""

    operands: Sequence[Sequence[Phrase]]
    connectors: Sequence[Connector]


@dataclass(frozen=True)
class Query:
    # One alternative of each of these must be there. A query among them was in brackets.
    wanted: Sequence[Sequence["Condition"]]
    unwanted: Sequence["Condition"]

    @property
    def is_plain(self) -> bool:
        """Whether it has only phrases of whole words, which an index can answer without the texts."""
        conditions = [*(condition for alternatives in self.wanted for condition in alternatives), *self.unwanted]
        return all(isinstance(condition, tuple) and not any(map(is_prefix, condition)) for condition in conditions)


Condition = Phrase | Near | Query


def is_prefix(term: str) -> bool:
    return term.endswith(PREFIX_MARK)


def phrases_in(condition: Condition) -> Iterator[Phrase]:
    """Wanted or not."""
    if isinstance(condition, tuple):
        yield condition
        return
    groups = condition.operands if isinstance(condition, Near) else [*condition.wanted, condition.unwanted]
    for alternatives in groups:
        for alternative in alternatives:
            yield from phrases_in(alternative)

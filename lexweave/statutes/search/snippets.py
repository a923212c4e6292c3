"""The words around what was found."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from lexweave.ml.text.terms import spaced_words, term_spans
from lexweave.ml.text.tokens import is_chinese
from lexweave.statutes.search.matching import Sought, Text, wanted_in
from lexweave.statutes.search.query import Phrase, Query

WIDTH, CHINESE_WIDTH = 260, 110
# Of a longer text, the rest is searched but not quoted.
MOST_READ = 60_000


class Piece(NamedTuple):
    text: str
    is_hit: bool


def highlighted(text: str, query: Query) -> list[Piece]:
    return _pieces(text, _hits(text, query), 0, len(text))


def snippet(text: str, query: Query) -> list[Piece]:
    """The stretch that holds the most of what was asked for."""
    hits, width = _hits(text[:MOST_READ], query), CHINESE_WIDTH if is_chinese(text) else WIDTH

    def variety(index: int) -> int:
        return len({phrase for _, end, phrase in hits[index : index + 20] if end <= hits[index][0] + width * 3 // 4})

    start = max(hits[max(range(len(hits)), key=variety)][0] - width // 4, 0) if hits else 0
    start = max(text.rfind(" ", max(start - 20, 0), start + 1) + 1, 0) or start if start else 0
    end = max(text.find(" ", start + width, start + width + 20), start + width)
    pieces = [
        Piece("… " if start > 0 else "", False),
        *_pieces(text, hits, start, end),
        Piece(" …" if end < len(text) else "", False),
    ]
    return [piece for piece in pieces if piece.text]


class _LocatedText(Text):
    """It knows where each term stands, which takes several times as long."""

    def __init__(self, text: str, sought: Sought) -> None:
        super().__init__(text, sought)
        # A sign such as ½ is two terms.
        located = [(stem, start, end) for stems, start, end in term_spans(text) for stem in stems.split()]
        self.stems = [stem for stem, _, _ in located]
        self.spans = [(start, end) for _, start, end in located]

    @cached_property
    def words(self) -> list[str]:
        return [word for start, end in dict.fromkeys(self.spans) for word in spaced_words(self.text[start:end]).split()]

    def terms_before(self, offsets: Sequence[int]) -> list[int]:
        return [bisect_left(self.spans, (offset, 0)) for offset in offsets]


def _hits(text: str, query: Query) -> list[tuple[int, int, Phrase]]:
    located = _LocatedText(text, Sought(query))
    hits = sorted(wanted_in(query, located), key=lambda hit: (hit.start, -hit.end))
    return [(located.spans[hit.start][0], located.spans[hit.end - 1][1], hit.phrase) for hit in hits]


def _pieces(text: str, hits: Sequence[tuple[int, int, Phrase]], start: int, end: int) -> list[Piece]:
    pieces = []
    for first, last, _ in hits:
        if start <= first < end:
            pieces += [Piece(text[start:first], False), Piece(text[first:last], True)]
            start = last
    return [piece for piece in [*pieces, Piece(text[start:end], False)] if piece.text]

"""A section in paragraphs that are long enough to have a subject, and short enough to have only one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from lexweave.ml.aligners.base import Unit
from lexweave.ml.text.passages import Span, passage_spans, sentence_spans
from lexweave.ml.text.subsections import lines_of
from lexweave.ml.text.tokens import UNIT

# In words. A subsection that is shorter than the first joins its neighbour, and one longer than the second is cut.
SHORTEST, LONGEST = 25, 150


class Paragraphs(NamedTuple):
    """Those of many units, in order. Each unit has at least one, and a title or chapter has exactly one."""

    # For each unit the number of its first paragraph, and last the number of all.
    firsts: np.ndarray
    spans: np.ndarray

    @classmethod
    def of(cls, units: Sequence[Unit]) -> Self:
        spans = [(not unit.outline and paragraph_spans(unit.text)) or [(0, len(unit.text))] for unit in units]
        return cls(np.cumsum([0, *map(len, spans)]), np.array([span for each in spans for span in each]).reshape(-1, 2))

    @property
    def owners(self) -> np.ndarray:
        return np.arange(len(self.firsts) - 1).repeat(np.diff(self.firsts))

    def texts(self, units: Sequence[Unit]) -> list[str]:
        located = zip(self.owners.tolist(), self.spans.tolist(), strict=True)
        return [units[unit].text[start:end].strip() for unit, (start, end) in located]

    def summing(self, weights: np.ndarray | None = None) -> sparse.csr_array:
        """Units × paragraphs."""
        weights = np.ones(len(self.spans)) if weights is None else weights
        return sparse.csr_array((weights.astype(np.float32), np.arange(len(self.spans)), self.firsts))

    def within(self, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The paragraphs of these units, and where each unit's begin among them."""
        counts = self.firsts[units + 1] - self.firsts[units]
        starts = counts.cumsum() - counts
        return (self.firsts[units] - starts).repeat(counts) + np.arange(counts.sum()), starts

    def passage(self, unit: int, scores: np.ndarray, is_on_subject: np.ndarray) -> Span | None:
        """Its best paragraph with those around it that are on the subject too, unless that is its whole text.

        Both arrays have an entry for each of the unit's paragraphs.
        """
        first = last = int(scores.argmax())
        # A digression of one paragraph, such as a definition, does not end the passage.
        for paragraph in np.flatnonzero(is_on_subject[:first])[::-1].tolist():
            if first - paragraph <= 2:
                first = paragraph
        for paragraph in np.flatnonzero(is_on_subject).tolist():
            if 0 < paragraph - last <= 2:
                last = paragraph
        if last - first + 1 == len(scores):
            return None
        return int(self.spans[self.firsts[unit] + first, 0]), int(self.spans[self.firsts[unit] + last, 1])


def paragraph_spans(text: str) -> list[Span]:
    """They cover all its words. Each subsection of the top level begins a new one."""
    if _words(text) < 2 * SHORTEST:
        return [(0, len(text))] if text.strip() else []
    spans: list[Span] = []
    size = 0
    for start, end, opens in _pieces(text):
        words = _words(text[start:end])
        if not spans or (size >= SHORTEST and (opens or size + words > LONGEST)):
            spans.append((start, end))
            size = words
        else:
            spans[-1] = spans[-1][0], end
            size += words
    if len(spans) > 1 and size < SHORTEST // 2:
        spans[-2:] = [(spans[-2][0], spans[-1][1])]
    return spans


def _pieces(text: str) -> Iterator[tuple[int, int, bool]]:
    """Lines, or the sentences of a long one, and whether each begins a subsection of the top level."""
    end = 0
    for line in lines_of(text):
        start = text.index(line.text, end)
        end = start + len(line.text)
        if _words(line.text) <= LONGEST:
            yield start, end, line.indent == 0
            continue
        for first, last in sentence_spans(line.text):
            for piece_start, piece_end in passage_spans(line.text[first:last], LONGEST):
                opens = line.indent == 0 and first + piece_start == 0
                yield start + first + piece_start, start + first + piece_end, opens


def _words(text: str) -> int:
    return len(UNIT.findall(text))

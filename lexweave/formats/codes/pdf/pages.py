"""Words on a page, and the rows that they form. Lengths are in points, and heights grow down the page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lexweave.ml.text.tokens import HAN

MOST_INITIALS = 20  # on a page
# As multiples of the size of the type.
SINGLE_SPACING, WIDEST_SINGLE_SPACING = 1.2, 1.4
CHINESE = re.compile(rf"[{HAN}\u3000-\u303f\uff00-\uffef]")


class Font(NamedTuple):
    name: str
    size: float
    is_bold: bool
    is_italic: bool
    # Against the direction of most of the page's text.
    degrees: int
    is_pale: bool
    is_invisible: bool


@dataclass(slots=True, eq=False)
class Word:
    """Or the part of one that is in one font."""

    text: str
    left: float
    right: float
    baseline: float
    follows_space: bool
    font: Font
    # In which the file draws the page's words.
    order: int


@dataclass(eq=False)
class Row:
    """One printed line, from left to right."""

    words: list[Word]
    page: int
    font: Font
    baseline: float
    # The edges of its column.
    column: tuple[float, float] = (0, 0)
    caption: list["Row"] = field(default_factory=list)
    notes: list[list["Row"]] = field(default_factory=list)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def size(self) -> float:
        return self.font.size

    @property
    def indent(self) -> float:
        return self.left - self.column[0]

    @cached_property
    def text(self) -> str:
        return self.words[0].text + "".join(space_between(*pair) + pair[1].text for pair in pairwise(self.words))

    @cached_property
    def stretches(self) -> list[tuple[float, float]]:
        """Its words with half a wide space on either side, run together. Only wider gaps stay open."""
        stretches: list[tuple[float, float]] = []
        for word in self.words:
            left, right = word.left - 0.3 * word.font.size, word.right + 0.3 * word.font.size
            if stretches and left <= stretches[-1][1]:
                stretches[-1] = (stretches[-1][0], max(right, stretches[-1][1]))
            else:
                stretches.append((left, right))
        return stretches

    @property
    def words_with_notes(self) -> list[Word]:
        return words_of([self, *self.caption, *(row for note in self.notes for row in note)])

    @property
    def widest_gap(self) -> float:
        return max((word.left - before.right for before, word in pairwise(self.words)), default=0)

    def crosses(self, x: float) -> bool:
        return any(left < x <= right for left, right in self.stretches)

    def is_raised(self, word: Word) -> bool:
        return word.font.size < 0.9 * self.size and self.baseline - word.baseline > 0.15 * self.size

    def remove(self, word: Word) -> None:
        self.words.remove(word)
        for cached in ("text", "stretches"):
            self.__dict__.pop(cached, None)


@dataclass(eq=False)
class Page:
    number: int
    words: list[Word]
    # The share of its area that is pictures.
    pictured: float
    shapes: int
    # Thin level lines, as left, right and height.
    rules: list[tuple[float, float, float]]
    # Across the whole page, whatever its columns.
    rows: list[Row] = field(default_factory=list)


def space_between(before: Word, word: Word) -> str:
    gap = (word.left - before.right) / max(before.font.size, word.font.size, 1)
    if CHINESE.match(before.text[-1]) or CHINESE.match(word.text):
        # Justified Chinese has air between all its characters.
        return " " if gap > 0.45 or (word.follows_space and gap > 0.2) else ""
    return " " if word.follows_space or gap > 0.12 else ""


def usual_font(words: Iterable[Word]) -> Font:
    letters = Counter[Font]()
    for word in words:
        letters[word.font] += len(word.text)
    return max(letters, key=letters.__getitem__)


def words_of(rows: Iterable[Row]) -> list[Word]:
    return [word for row in rows for word in row.words]


def spaced(words: Iterable[Word]) -> str:
    """As the ledger of words has them."""
    return " ".join(word.text for word in words)


def lift_initials(words: Sequence[Word], size: float) -> None:
    """A large initial stands on the second or third line, but begins the first."""
    initials = [word for word in words if len(word.text) == 1 and word.text.isupper() and word.font.size > 2 * size]
    for initial in initials[:MOST_INITIALS]:
        beside = [
            word
            for word in words
            if -0.3 * size < word.left - initial.right < size
            and size / 2 < initial.baseline - word.baseline < 0.75 * initial.font.size
        ]
        if first := min(beside, key=lambda word: word.baseline, default=None):
            initial.baseline = first.baseline
            initial.font = first.font
            initial.right = first.left
            first.follows_space = False


def rows_of(words: Sequence[Word], page: int) -> list[Row]:
    """From top to bottom. Superscripts and subscripts join the row that they belong to."""
    levels: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if levels and word.baseline - levels[-1][0].baseline <= 0.14 * word.font.size:
            levels[-1].append(word)
        else:
            levels.append([word])
    rows: list[Row] = []
    for level in levels:
        row = _row(level, page)
        # No two lines of text are printed as close as this.
        while rows and row.baseline - rows[-1].baseline < 0.58 * min(max(row.size, rows[-1].size), 2 * row.size):
            row = _row(rows.pop().words + row.words, page)
        rows.append(row)
    return rows


def _row(words: list[Word], page: int) -> Row:
    font = usual_font(words)
    largest = max(words, key=lambda word: word.font.size)
    baseline = next(word.baseline for word in words if word.font == font)
    # Small capitals, or a long superscript beside a short word, do not give the row its size.
    if font.size < largest.font.size < 1.7 * font.size and (
        largest.baseline - baseline > 0.15 * font.size or spaced(words).isupper()
    ):
        font, baseline = largest.font, largest.baseline
    return Row(sorted(words, key=lambda word: word.left), page, font, baseline)


def usual_leading(rows: Sequence[Row], size: float) -> float:
    """The distance between the lines of a paragraph, as a multiple of their size."""
    steps, within_sentences = Counter[float](), Counter[float]()
    for above, row in pairwise(rows):
        step = (row.baseline - above.baseline) / max(size, 1)
        if row.page == above.page and abs(row.size - size) < 0.6 and 0.8 < step < 3.2:
            step = round(step * 20) / 20
            steps[step] += 1
            if above.text[-1].isalpha() and not row.text[0].isupper() and row.text[0].isalpha():
                within_sentences[step] += 1
    # Where most paragraphs have one line, the commonest step is that between paragraphs.
    if within_sentences:
        return max(within_sentences, key=lambda step: (within_sentences[step], -step))
    return min(max(steps, key=lambda step: (steps[step], -step), default=SINGLE_SPACING), WIDEST_SINGLE_SPACING)

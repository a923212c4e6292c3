"""What web pages and Word files have in common: numbers that stand apart from their words, tables, a body style."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from lexweave.formats.codes.markdown import Line

RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# In characters. A longer cell holds running text.
LONGEST_DATA_CELL = 600
LONGEST_MARGINAL_HEADING = 120
SHORTEST_PROVISION = 40
_MARKER = r"""
    [(（] \w{1,5} (?:\.\d{1,2})? [)）]                              # (a), (2.1)
    | (?: \d{1,4}[A-Za-z]{0,2} | [a-z]{1,2} | [A-Z] | [ivx]{1,5} ) [.)°º]    # 12A., b), 3°
    | [-–—•·]
"""
MARKER = re.compile(_MARKER, re.VERBOSE)
# The opening of a provision, loosely. It only tells law from what surrounds it; `prose` decides what is a heading.
DESIGNATION = re.compile(
    r"""
    \[? (?: §+ | (?i: sec(?:tion)?s? | art(?:icle|[ií]culo|ikel|icolo|igo)? | rule | regulation ) \.? )
        \s* (?: [LRD]\.?\s?)? (?: \d[\w.:–-]* | [IVXLC]+\b\.? )
    | (?: [A-Z][A-Z.]{1,6} \s )? \d+[A-Za-z]{0,2} (?: [-–.:] \d+[A-Za-z]{0,2} )+ \.? (?= \s | $ )    # RCW 26.09.010
    | 第 .{1,12}? [条條]
    """,
    re.VERBOSE,
)
_NUMBERED_TEXT = re.compile(r"\d{1,4}[A-Z]{0,2}\.[\s—–-]")


class RowKind(Enum):
    # The table only arranges running text.
    LAYOUT = auto()
    # "(a)" or "Sec. 4" beside its words.
    NUMBERED = auto()
    # A marginal heading beside its section.
    CAPTIONED = auto()
    DATA = auto()


def row_kind(cells: Sequence[str]) -> RowKind:
    filled = [cell for cell in cells if cell]
    if len(filled) < 2:
        return RowKind.LAYOUT
    first, *_, last = filled
    if all(MARKER.fullmatch(cell) or DESIGNATION.fullmatch(cell) for cell in filled[:-1]):
        return RowKind.NUMBERED
    if len(filled) == 2 and len(last) >= SHORTEST_PROVISION:
        if re.fullmatch(r"\d{1,4}[A-Z]{0,2}", first):
            return RowKind.NUMBERED
        if len(first) <= LONGEST_MARGINAL_HEADING and _NUMBERED_TEXT.match(last) and not first[0].isdigit():
            return RowKind.CAPTIONED
    return RowKind.LAYOUT if max(map(len, filled)) > LONGEST_DATA_CELL else RowKind.DATA


def attach_captions(lines: Sequence[Line]) -> None:
    """A style that is used only under numbers such as "Article 13" is that of their headings, however those read."""
    filled = [line for line in lines if line.text and not line.is_note]
    uses = Counter(line.style for line in filled)
    pairs = [
        (number, below)
        for number, below in pairwise(filled)
        if below.style and DESIGNATION.fullmatch(number.text) and _could_be_caption(below) and not number.caption
    ]
    as_caption = Counter(below.style for _, below in pairs)
    for number, below in pairs:
        if as_caption[below.style] > max(1, 0.8 * uses[below.style]):
            number.caption = below.text
            below.text = below.bold = ""
            below.rank = 0


def _could_be_caption(line: Line) -> bool:
    is_closed = line.text.endswith((".", ":", ";", ",", "—", "。", "：", "；"))
    return not (is_closed or line.caption or DESIGNATION.match(line.text) or MARKER.match(line.text))


def clear_body_style(lines: Sequence[Line]) -> None:
    """A line has a style only where it differs from most of the text."""
    lengths = Counter[str]()
    for line in lines:
        lengths[line.style] += len(line.text)
    for body_style, _ in lengths.most_common(1):
        for line in lines:
            if line.style == body_style:
                line.style = ""

"""From words of a text to the subsection that holds them, and from a pinpoint such as (8)(b) to its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.ml.text.chinese_nesting import NUMBER, value_of
from lexweave.ml.text.markers import LABEL, readings_of
from lexweave.ml.text.nesting import MAX_DEPTH
from lexweave.ml.text.passages import Span
from lexweave.ml.text.quotations import occurrences
from lexweave.ml.text.subsections import ANY_PARAGRAPH, Subsection, subsections

_BRACKETED = re.compile(rf"\s?\(({LABEL})\)")
_CHINESE = re.compile(
    rf"""(?:第(?P<paragraph>{NUMBER})款)?
    (?:第?[(（]?(?P<item>{NUMBER})[)）]?项 (?:第(?P<subitem>{NUMBER})目)?)?""",
    re.VERBOSE,
)


class Pinpoint(NamedTuple):
    # As `Subsection.keys`, and empty where no pinpoint is written.
    keys: tuple[str, ...]
    end: int


def pinpoint_at(text: str, offset: int) -> Pinpoint:
    """The pinpoint that is written at `offset`, as one is after the number of a section."""
    chinese = _CHINESE.match(text, offset)
    if chinese and chinese[0]:
        paragraph = str(value_of(chinese["paragraph"])) if chinese["paragraph"] else ANY_PARAGRAPH
        inner = [str(value_of(number)) for number in chinese.group("item", "subitem") if number]
        return Pinpoint((paragraph, *inner), chinese.end())
    keys: list[str] = []
    while len(keys) < MAX_DEPTH and (found := _BRACKETED.match(text, offset)) and readings_of(found[1]):
        keys.append(found[1])
        offset = found.end()
    return Pinpoint(tuple(keys), offset)


def span_of_pinpoint(text: str, pinpoint: str) -> Span | None:
    keys, end = pinpoint_at(pinpoint, 0)
    if not keys or pinpoint[end:].strip():
        return None
    return next(((found.start, found.end) for found in subsections(text) if keys in (found.keys, found.alias)), None)


def pinpoint_of_span(text: str, span: Span) -> str:
    """The path of the innermost subsection that holds all of it, or nothing."""
    holder = _innermost(subsections(text), span)
    return holder.path if holder else ""


def pinpoint_or_range(text: str, span: Span) -> str:
    """As `pinpoint_of_span`, or for words that run on through several subsections their range, such as (8)–(10)."""
    start, end = span
    candidates = subsections(text)
    if holder := _innermost(candidates, span):
        return holder.path
    touched = [found for found in candidates if len(found.keys) == 1 and found.start < end and start < found.end]
    if len(touched) < 2 or start < touched[0].start or end > touched[-1].end:
        return ""
    first, last = touched[0].path, touched[-1].path
    return f"{first}至{last}" if first.startswith("第") else f"{first}–{last}"


def subsection_quoted(text: str, quotation: str) -> Subsection | None:
    """None if the words are not in the text, or also stand in another subsection."""
    if not (spans := list(occurrences(quotation, text))):
        return None
    candidates = subsections(text)
    first = _innermost(candidates, spans[0])
    return first if first is _innermost(candidates, spans[-1]) else None


def pinpoint_of_quotation(text: str, quotation: str) -> str:
    quoted = subsection_quoted(text, quotation)
    return quoted.path if quoted else ""


def _innermost(candidates: Sequence[Subsection], span: Span) -> Subsection | None:
    start, end = span
    return next((found for found in reversed(candidates) if found.start <= start and end <= found.end), None)

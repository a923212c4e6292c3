"""A case's facts as its page shows them."""

import re
from typing import NamedTuple

from lexweave.ml.text.passages import Span

_PASSAGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_PARAGRAPH = re.compile(r"\S[^\r\n]*")


class Paragraph(NamedTuple):
    before: str
    marked: str
    after: str
    begins_passage: bool


def passage_named(written: str, fact: str) -> Span | None:
    """From START-END in characters. Nothing is marked for a link that does not fit these facts."""
    if not (match := _PASSAGE.fullmatch(written)):
        return None
    start, end = map(int, match.groups())
    return (start, end) if start < end <= len(fact) else None


def paragraphs_of(fact: str, passage: Span | None) -> list[Paragraph]:
    paragraphs, is_begun = [], False
    for found in _PARAGRAPH.finditer(fact):
        start, end = (max(offset - found.start(), 0) for offset in passage or (0, 0))
        text = found[0]
        marked = text[start:end]
        paragraphs.append(Paragraph(text[:start], marked, text[end:], bool(marked) and not is_begun))
        is_begun = is_begun or bool(marked)
    return paragraphs

"""The paragraph in which a provision treats a subject. It is stored as words, since an import may move its offsets."""

from typing import NamedTuple

from lexweave.alignment.models import Membership
from lexweave.ml.text.passages import Span
from lexweave.ml.text.pinpoints import pinpoint_or_range
from lexweave.ml.text.quotations import locate

STORED_CHARACTERS = 120


class Passage(NamedTuple):
    span: Span
    # Such as "(8)" or "(8)–(10)". Empty where the words begin or end outside the subsections.
    pinpoint: str


def stored_words(text: str, span: Span | None) -> dict[str, str]:
    """The fields of a membership. Its opening grows until no earlier paragraph begins alike."""
    if span is None:
        return {}
    start, end = span
    length = STORED_CHARACTERS
    while start + length < end and text.find(text[start : start + length]) < start:
        length *= 2
    words = text[start:end]
    return {"passage_opening": words[:length], "passage_ending": words[-STORED_CHARACTERS:]}


def passage_of(member: Membership) -> Passage | None:
    """None for the whole provision, and if the words are no longer there."""
    text = member.provision.text
    span = span_of_words(text, member.passage_opening, member.passage_ending)
    return Passage(span, pinpoint_or_range(text, span)) if span else None


def span_of_words(text: str, opening: str, ending: str) -> Span | None:
    if (first := locate(opening, text)) is None:
        return None
    start = first[0]
    if (last := locate(ending, text[start:])) is None:
        return None
    return start, start + last[1]

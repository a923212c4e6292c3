"""The paragraph in which a provision treats a subject. It is stored as words, since an import may move its offsets."""

from typing import NamedTuple

from lexweave.alignment.models import Membership
from lexweave.ml.text.passages import Span
from lexweave.ml.text.pinpoints import pinpoint_of_span
from lexweave.ml.text.quotations import locate

STORED_CHARACTERS = 120


class Passage(NamedTuple):
    span: Span
    # Such as "(8)". Empty where the words are in no one subsection.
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
    if (opening := locate(member.passage_opening, text)) is None:
        return None
    start = opening[0]
    if (ending := locate(member.passage_ending, text[start:])) is None:
        return None
    span = start, start + ending[1]
    return Passage(span, pinpoint_of_span(text, span))

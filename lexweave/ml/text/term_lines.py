"""A text's search terms as one line, in which a phrase of terms is a plain substring.

Each stem stands between spaces. Chinese characters stand side by side, which keeps the line short.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from lexweave.ml.text.terms import LONGEST_REMEMBERED, spaced_terms
from lexweave.ml.text.tokens import HAN, HAN_CHARACTER

# The common Chinese characters are their own terms, so only what lies between them has to be read.
_BETWEEN_HAN = re.compile("[^\u3400-\u4dbf\u4e00-\u9fff]+")
_SPACE_WITHIN_HAN = re.compile(f"(?:^|(?<=[{HAN}])) (?=[{HAN}]|$)")


def term_line(text: str) -> str:
    return _BETWEEN_HAN.sub(_piece_of_line, text)


def phrase_in_line(terms: Sequence[str]) -> str:
    """What the line of a text contains if the text has these terms in this order."""
    if not terms:
        return ""
    line = f" {' '.join(terms)} "
    return _SPACE_WITHIN_HAN.sub("", line) if HAN_CHARACTER.search(line) else line


def _piece_of_line(between: re.Match[str]) -> str:
    return _remembered(between[0]) if len(between[0]) <= LONGEST_REMEMBERED else _line_of(between[0])


def _line_of(piece: str) -> str:
    return phrase_in_line(spaced_terms(piece).split())


_remembered = lru_cache(maxsize=20_000)(_line_of)

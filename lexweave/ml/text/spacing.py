"""Telling an amendment from the same words typeset anew."""

import re
import unicodedata

# White space, the soft hyphen, zero-width spaces and joiners, marks of direction, and the byte order mark.
_UNSEEN = re.compile(r"[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]+")


def visible(text: str) -> str:
    """The characters that a reader sees, with each accented letter in one form."""
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def reads_alike(first: str, second: str) -> bool:
    return first == second or visible(first) == visible(second)

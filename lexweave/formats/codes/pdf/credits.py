"""Source credits that a code prints as paragraphs of their own, in the type of its text."""

import re

from lexweave.formats.source_credits import is_credit

_LABELLED = re.compile(r"(History|HISTORY|Source|SOURCES?|Credits?)\s?[:.—]")
# "(a) 10 to 20 (twenty)" is an item, and "[Repealed, 1990, c. 3, s. 1]" is all that is left of its section.
_BRACKETED = re.compile(r"(?!\(\w{1,4}\)|.Rep|.Omit)[\[(].*[\])]\.?")


def is_source_credit(paragraph: str) -> bool:
    """Brackets also enclose law that an amendment put in, so the paragraph must be little but citations."""
    if _LABELLED.match(paragraph):
        return is_credit(paragraph)
    if not _BRACKETED.fullmatch(paragraph):
        return False
    words = paragraph.split()
    numbers = sum(any(map(str.isdigit, word)) for word in words)
    abbreviations = sum(word.rstrip(",;").endswith(".") for word in words[:-1])
    return numbers >= 2 and abbreviations >= 1 and numbers + abbreviations >= 0.55 * len(words)

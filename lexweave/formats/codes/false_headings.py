"""Which of the lines that look like headings are none: list numbers, quoted articles, tables of contents."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.headings import Heading
from lexweave.formats.codes.markdown import Line

# By line.
Found = dict[int, Heading]


def plain(heading: str) -> str:
    """Without the dots and the page number that a table of contents adds."""
    return re.sub(r"\W|(?<=\.\.)\s*\d+$", "", heading.casefold())


def list_numbers(found: Found) -> set[int]:
    """The bare numbers that are not those of sections. Sections seldom repeat a number, and lists always do."""
    bare = {index: heading for index, heading in found.items() if heading.is_bare}
    named = Counter(heading.level for heading in found.values() if not heading.is_bare and heading.level in UNITS)
    sections = [index for index, heading in bare.items() if not heading.words or not heading.number.isalnum()]
    if len({bare[index].number for index in sections}) > max(
        3 * (named.total() - named["article"]), 0.8 * len(sections)
    ):
        return bare.keys() - set(sections)
    # "1. Short title", "2. Interpretation", "2A. Scope"
    counted, last = [], (0, "")
    for index, heading in bare.items() if not named else ():
        parts = re.fullmatch(r"([0-9]{1,5})([A-Z]*)", heading.number)
        number = (int(parts[1]), parts[2]) if parts else last
        if last < number < (last[0] + 4, "") and not heading.words.endswith((";", ",", " or", " and")):
            counted.append(index)
            last = number
    return bare.keys() - set(counted if len(counted) > 1 else [])


def quoted_articles(found: Found, lines: Sequence[Line]) -> set[int]:
    """A section may enact a compact, whose ARTICLE I is part of its text and heads no sections."""
    quoted, in_section = set(), False
    for index, below in _texts_below(found, lines).items():
        heading, has_words = found[index], any(text.endswith(".") for text in below)
        if in_section and heading.level == "article" and heading.number.isalpha() and has_words and not heading.rank:
            quoted.add(index)
        else:
            in_section = heading.level == "section" and not heading.number.isalnum()
    return quoted


def captions(found: Found, lines: Sequence[Line]) -> set[int]:
    """In "## CHAPTER I" and then "### General provisions", the second only names the first."""
    below = _texts_below(found, lines)
    return {
        index for above, index in pairwise(found) if not (found[above].words or below[above] or found[index].number)
    }


def named_ahead(found: Found, lines: Sequence[Line]) -> tuple[set[int], set[int]]:
    """Sections without text whose number comes again: those of a table of contents, and those of a list in the text."""
    below = _texts_below(found, lines)
    contents = set()
    listed = set[int]()
    later: dict[tuple[str, str], int] = {}
    repeated = {}
    for index, heading in reversed(found.items()):
        if heading.level in UNITS and not below[index] and (heading.level, heading.number) in later:
            repeated[index] = later[heading.level, heading.number]
        later[heading.level, heading.number] = index
    for index, again in sorted(repeated.items()):
        named, whole = plain(found[index].words), plain(" ".join([found[again].words, *below[again][:1]]))
        before = next((earlier for earlier in (index - 1, index - 2) if earlier >= 0 and lines[earlier].text), index)
        if whole.startswith(named) and whole != named:
            contents.add(index)
        elif before in listed or lines[before].text.endswith(":"):
            listed.add(index)
    return contents, listed


def _texts_below(found: Found, lines: Sequence[Line]) -> dict[int, list[str]]:
    return {
        index: [line.text for line in lines[index + 1 : end] if line.text]
        for index, end in pairwise([*found, len(lines)])
    }

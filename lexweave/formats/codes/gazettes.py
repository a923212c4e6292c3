"""An act as a gazette prints it: under a masthead, which is the name of no law."""

import re
from collections.abc import Sequence

from lexweave.formats.codes.headings import LONGEST_HEADING

# The act's name stands among so many paragraphs.
OPENING = 20
_MASTHEAD = re.compile(
    r"""
    (?!.*\b(?:act|law|ordinance|code|loi|ley|gesetz)\b)
    (?:\w+\s){0,4}
    (?:gazette|official\sjournal|journal\sofficiel|(?:bolet[ií]n|diario|gaceta)\soficial|\w*(?:gesetz|amts)blatt)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAME_OF_AN_ACT = re.compile(
    r"""
    (?!an?\s) [^\d.:]{3,120} \s(?:act|ordinance|regulations|rules|order),?\s\d{4}\.?
    | (?:ley|loi|real\sdecreto|decreto|décret|ordonnance|regulation|directive)\b [^\d]{0,20} \d+[-/]\d+\b.*
    | (?:\w+\s)?(?:gesetz|verordnung)\s(?:über|zu[mr]?)\s.*
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A cover lists its act with a page number.
_PAGE_AFTER_YEAR = re.compile(r"(?<=\d{4})[ .]+\d{1,5}$")


def is_masthead(line: str) -> bool:
    return bool(_MASTHEAD.match(line))


def name_of_act(opening: Sequence[str]) -> str:
    """Empty if none of the paragraphs is one."""
    lines = (_PAGE_AFTER_YEAR.sub("", line) for line in opening[:OPENING] if len(line) <= LONGEST_HEADING)
    names = filter(_NAME_OF_AN_ACT.fullmatch, lines)
    return next(names, "").removesuffix(".")

"""Telling sentences from headings, and joining the lines that were broken only to fit a page."""

import re
from collections.abc import Sequence

from lexweave.formats.codes.headings import is_note_label
from lexweave.ml.text.tokens import is_chinese

LONGEST_TITLE = 150
# The lengths of lines that were broken only to fit a page.
WRAPPED = range(55, 101)
ENDED = re.compile(r"([.:;!?。：；！？—\]][)”\"’]?|[;,] (and|or))$")
MARKER = re.compile(r"[(（]\w{1,5}[)）]|\w{1,3}[.)] |[-*•|] ")
VERB = re.compile(
    r"""\b(
        shall|must|means|is|are|has|have|applies|may\ (?!marry)
      | est|sont|doit|doivent|peut|peuvent|ont
      | ist|sind|wird|werden|kann|können|muss|darf|hat|haben|gilt
      | es|está|están|\w{2,}[aei]rán?|será|serán|podrá|podrán|tendrá|tendrán|puede|pueden|debe|deben|tiene|tienen
    )\b""",
    re.VERBOSE,
)
_BROKEN_OFF = re.compile(
    r"""(?<!\S)(
        of|in|under|to|by|with|the|this|see|from|for|through|(?<![;,]\s)(?:and|or)|[Ss]ections?|[Aa]rticles?|[Cc]hapter|§§?
      | de|du|à|le|la|l['’]|nach|gemäß|des|der|und|von|el|del|en
    )$""",
    re.VERBOSE,
)


def breaks_off(line: str) -> bool:
    """It ends in a word with which no sentence or heading ends."""
    return bool(_BROKEN_OFF.search(line[-20:]))


def is_caption(line: str) -> bool:
    if not line or len(line) > LONGEST_TITLE or MARKER.match(line) or is_note_label(line):
        return False
    return line.isupper() or not (ENDED.search(line) or VERB.search(line) or line[0].islower() or "," in line[-1])


def goes_on(before: str, line: str) -> bool:
    if not (before and line) or ENDED.search(before[-8:]) or is_chinese(before):
        return False
    if line[0].islower() or (len(before) < WRAPPED.start and breaks_off(before)):
        return True
    return len(before) in WRAPPED and not MARKER.match(line)


def unwrapped(lines: Sequence[str]) -> list[str]:
    paragraphs: list[list[str]] = []
    before = ""
    for line in lines:
        if goes_on(before, line):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        before = line
    return [" ".join(paragraph) for paragraph in paragraphs]

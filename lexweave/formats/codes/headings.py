"""Whether a line of text is a heading such as "CHAPTER IV", "§ 12-3. Grounds" or "第一百三十三条之一"."""

import re
from dataclasses import dataclass, field

from lexweave.formats.citations import CHINESE_NUMBER, article_number

LONGEST_HEADING = 250
_ARABIC = r"\d+[A-Za-z]{0,3}(?:[-–—.:]\d+[A-Za-z]{0,3}){0,7}(?:-[A-Za-z])?"
_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".replace(" ", "|")
_LEVEL = r"book|(?:sub)?(?:title|division|part|chapter|article)|section|rule|schedule|annex|appendix|secs?\.|art\.|§§?"
_REST = r"(?P<stop>[.:]?)(?P<dash>\s*[-–—:]+\s*|\s+|$)(?P<words>.*)"
_NAMED = re.compile(
    rf"\[?(?P<level>(?i:{_LEVEL}))\s*(?P<number>{_ARABIC}|(?<![A-Za-z])(?:[IVXLC]+(?:-?[A-Z])?|[A-Z]|(?i:{_SPELT})))\]?{_REST}"
)
_NUMBERED = re.compile(rf"(?P<number>{_ARABIC}){_REST}")
_CHINESE = re.compile(rf"第\s*({CHINESE_NUMBER})\s*(分编|编|章|节|条)(?:之({CHINESE_NUMBER}))?(\s*)(.*)")
_CHINESE_UNNUMBERED = re.compile(r"附\s*则|序\s*言|附\s*件[一二三四五六七八九十\d]{0,3}")
_SPELT_OUT = {"sec.": "section", "secs.": "section", "§": "section", "§§": "section", "art.": "article"}
# California gives each division's first and last section.
_RANGE = re.compile(r"\s*\[[\d.a-z]+ - [\d.a-z]+\]$")
_NOTE_LABEL = re.compile(
    r"(annotations|cross[- ]references?|official comments?"
    r"|(case|editor['’]s|publisher['’]s|revisor['’]s|compiler['’]s|revision|(\w\.)+) notes?|notes to decisions"
    r"|legal periodicals|law (journals and )?reviews|research references|attorney general opinions"
    r"|endnotes|subject index|sachregister|stichwortverzeichnis|index des matières|índice analítico)\W{0,3}",
    re.IGNORECASE,
)
# In a text these may as well head a part of the law.
_BOLD_NOTE_LABEL = re.compile(r"(history|source|cited|amendments|preambles|effective dates)\W{0,3}", re.IGNORECASE)


@dataclass
class Heading:
    level: str
    number: str
    # What follows the number on its line. It may go on into the text.
    words: str
    # A number alone may be that of a list, so it counts only in a file that has little else.
    is_bare: bool = False
    # Where the file marks its headings: 1 for the largest.
    rank: int = 0
    # Source credits that stand among the notes after its text.
    history: list[str] = field(default_factory=list)
    page: int = 0
    # The levels that this file nests inside its level.
    inner_levels: frozenset[str] = frozenset()
    # An unnumbered heading over a few sections.
    is_cross_heading: bool = False


def named_heading(line: str) -> Heading | None:
    if chinese := _chinese_heading(line):
        return chinese
    match = _NAMED.fullmatch(line)
    if not match or line[0].islower() or _runs_on(match):
        return None
    level = match["level"].lower()
    return Heading(_SPELT_OUT.get(level, level), match["number"], _RANGE.sub("", match["words"]))


def numbered_heading(line: str) -> Heading | None:
    match = _NUMBERED.fullmatch(line)
    if not match or _runs_on(match) or not (match["stop"] or (match["words"] and not match["number"].isdigit())):
        return None
    return Heading("section", match["number"], match["words"], is_bare=True)


def is_note_label(line: str, is_annotated_code: bool = False) -> bool:
    return bool(_NOTE_LABEL.fullmatch(line) or (is_annotated_code and _BOLD_NOTE_LABEL.fullmatch(line)))


def _runs_on(match: re.Match[str]) -> bool:
    """ "Section 5 of this Act" and "Article 3 (commencing with…" begin sentences."""
    first = match["words"][:1]
    if match["stop"] or match["dash"].strip():
        return first.islower()
    return bool(first) and not (first.isupper() or first in "[“\"'")


def _chinese_heading(line: str) -> Heading | None:
    if _CHINESE_UNNUMBERED.fullmatch(line):
        return Heading("schedule", "", "".join(line.split()))
    if not (match := _CHINESE.fullmatch(line)):
        return None
    number, level, inserted, gap, words = match.groups()
    is_sentence = level != "条" and re.search("[，。；]", words)
    # "第六十七条第三款规定的…" and "第五条、第六条" cite an article.
    cites = not gap and re.match("第.{1,4}[款项]|规定|[、，。至和及的之所]", words)
    if is_sentence or cites or not (number := article_number(number, inserted)):
        return None
    return Heading(level, number, words if level == "条" else "".join(words.split()))

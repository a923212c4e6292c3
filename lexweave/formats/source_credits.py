"""Telling a source credit from the law's words and from an editor's comment, where no markup does."""

import re

from lexweave.formats.chinese_enactments import enactment_lines
from lexweave.formats.history_years import years_in

LONGEST_CREDIT = 10_000
_LABEL = re.compile(r"[(\[]?(?:History|HISTORY|Source|SOURCES?|Credits?)(?:\s?[:.—]|\s(?=[A-Z\d]))")
_CHANGE = r"(?:enacted|added|amended|inserted|substituted|replaced|renumbered|repealed|re-?enacted|deleted)"
_SAYS_WHAT_CHANGED = re.compile(
    rf"""
    [(\[]?
    (?:(?:sub)?(?:section|paragraph|article)\s\S{{1,20}}\s|as\s)?
    {_CHANGE}(?:\sand\s{_CHANGE})?\sby\s
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CITES_A_LAW = re.compile(r"\b(?:[Cc]h?|cc|Chapter|No|Stats?|Laws?|Acts?|SLA|L|FR)\b\.?,?\s?\d|\b(?:Added|Amended)\b")
_IS_A_SENTENCE = re.compile(r"\b(?:shall|must|means|is|are|was|see|See|v\.)\s")
_REPEALED_SUBSECTION = re.compile(r"\(\w{1,5}\) \[Repealed\b[^\[\]]{1,200}\]\.?")
_OPENING_BRACKET = {")": "(", "]": "["}


def is_credit(note: str) -> bool:
    """For a whole paragraph or footnote."""
    if len(note) > LONGEST_CREDIT:
        return False
    if _LABEL.match(note):
        return bool(_CITES_A_LAW.search(note) or re.search(r"P\.\s?A\. \d", note) or years_in([note]))
    is_bracketed = _last_brackets(note) == 0 and _CITES_A_LAW.search(note)
    if not (is_bracketed or _SAYS_WHAT_CHANGED.match(note)) or _IS_A_SENTENCE.search(note):
        return False
    return bool(years_in([note]))


def credits_in(text: str) -> list[str]:
    """Those that a publisher printed as a part of a provision's text."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return []
    credits = enactment_lines(lines) + [line for line in lines if _REPEALED_SUBSECTION.fullmatch(line)]
    if lines[-1] not in credits and (credit := _closing_credit(lines[-1][-LONGEST_CREDIT:])):
        credits.append(credit)
    return credits


def _closing_credit(line: str) -> str:
    if is_credit(line):
        return line
    start = _last_brackets(line)
    # Brackets inside a sentence hold the law's own citation of another law.
    if start and line[:start].rstrip().endswith((".", '."', ".”")) and len(line[:start].split()) > 1:
        return line[start:] if is_credit(line[start:]) else ""
    label = re.search(r"(?<=\. )(?:History|Source): ", line)
    return line[label.start() :] if label and is_credit(line[label.start() :]) else ""


def _last_brackets(line: str) -> int | None:
    """Where the brackets that end the line open."""
    line = line.removesuffix(".")
    if not (opening := _OPENING_BRACKET.get(line[-1:])):
        return None
    depth = 0
    for index in reversed(range(len(line))):
        depth += (line[index] == line[-1]) - (line[index] == opening)
        if depth == 0:
            return index
    return None

"""The words of a heading: after its number, under it, above it or in the margin. And cross-headings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.outline import UNNAMED
from lexweave.formats.codes.paragraphs import ENDED, LONGEST_TITLE, MARKER, VERB, WRAPPED, goes_on, is_caption
from lexweave.ml.text.tokens import is_chinese

_FIRST_SENTENCE = re.compile(r"(.{3,120}?[a-z)”\]]{2}\.)(?:\s+|\s*[—–]\s*)(?=[A-Z(“\"])(.+)")
# "Heading.—Text" and "HEADING. Text"
_BEFORE_DASH = re.compile(r"((?!\(\w{1,3}\)).{3,300}?\.[”\]]?)\s?(?:[—–―]|--|-(?=\s?[A-Z(]))[-—–]*\s*(.*)")
_IN_CAPITALS = re.compile(
    r"((?!\(\w{1,3}\))[^a-z]{3,400}?[^a-z.]{2}\.[”\"]?)\s+(?=\(\w{1,3}\)|\S{0,2} ?\S*[a-z]|\d\. )(.+)"
)
# It opens as a sentence does.
_STATES = re.compile(
    r"(?:Th[eio]|A[n ]|All|Every|Each|No |I[fnt] |Where|Whoever|Subject|Except|L[aeo’']|D[iea]|El |Tou?[dt])"
)
_HOLDS_TEXT = (*UNITS, "paragraph")


class Habit(Enum):
    """What follows the number on its line, in most sections of a file."""

    TEXT = "text"
    HEADING = "a heading alone"
    MIXED = "either, or both"


def habit_of(headings: dict[int, Heading], lines: Sequence[Line]) -> Habit:
    """It settles the doubtful lines, such as the heading "When marriage is void." or the text "Fees double." """
    sections, unheaded, headed = 0, 0, 0
    for index, end in pairwise([*headings, len(lines)]):
        heading = headings[index]
        if heading.level in _HOLDS_TEXT and heading.words and not lines[index].caption:
            below = [line.text for line in lines[index + 1 : end]]
            trial = replace(heading)
            text = part(trial, lines[index], below)
            sections += 1
            unheaded += _lacks_words(heading, lines, index) and (not trial.words or bool(_STATES.match(trial.words)))
            headed += trial.words == heading.words and any(text) and not VERB.search(heading.words)
    if sections > 1 and unheaded > 0.7 * sections:
        return Habit.TEXT
    return Habit.HEADING if sections > 3 and headed > 0.7 * sections else Habit.MIXED


def part(heading: Heading, line: Line, below: list[str], habit: Habit = Habit.MIXED) -> list[str]:
    """Leaves the heading only its own words, and returns the lines of its text."""
    words, first = heading.words, next((index for index, text in enumerate(below) if text), None)
    if heading.level == "条":
        caption = re.fullmatch(r"【(.{1,80}?)】\s*(.*)", words)
        heading.words, rest = caption.groups() if caption else (line.caption, words)
        return [rest, "", *below]
    if line.caption:
        heading.words = line.caption
        return [words, *below]
    if not words and first is not None and is_caption(below[first]):
        heading.words, below = below[first], below[first + 1 :]
        return _with_wrapped_words(heading, below)
    if heading.level.startswith("disposición") and VERB.search(words):
        heading.words = ""
        return [words, *below]
    if heading.level not in _HOLDS_TEXT or line.rank:
        return below if line.rank else _with_wrapped_words(heading, below)
    if habit is Habit.TEXT:
        heading.words = ""
        return [words, *below]
    stands_alone = first is not None and (first > 0 or not goes_on(line.text, below[0]))
    is_whole_line = not line.bold or line.bold == line.text or heading.number in line.bold[-len(heading.number) - 1 :]
    if habit is Habit.HEADING and stands_alone and is_whole_line and _could_be_whole_heading(words):
        return below
    if (text := _after_closed_heading(heading, line, below)) is not None:
        return text
    if line.bold and heading.number in line.bold and line.text.startswith(line.bold):
        rest = line.text.removeprefix(line.bold).strip()
        if len(rest) < len(words):
            heading.words = words.removesuffix(rest).strip()
            return [rest, *below] if rest else _with_wrapped_words(heading, below)
    return _after_plain_heading(heading, below, first)


def _could_be_whole_heading(words: str) -> bool:
    is_run_in = _BEFORE_DASH.fullmatch(words) and VERB.search(words) and "--" not in words
    return not (MARKER.match(words) or words.endswith((":", "—")) or is_run_in or len(words) > 3 * LONGEST_HEADING)


def _with_wrapped_words(heading: Heading, below: list[str]) -> list[str]:
    while below and below[0] and heading.words and len(heading.words) + len(below[0]) < LONGEST_HEADING:
        in_capitals = heading.words.isupper() and below[0].isupper() and len(heading.words) > 40
        if ENDED.search(heading.words) or not (in_capitals or below[0][0].islower()):
            break
        heading.words, below = f"{heading.words} {below[0]}", below[1:]
    return below


def _after_closed_heading(heading: Heading, line: Line, below: list[str]) -> list[str] | None:
    """Where a dash or the end of the capitals closes the heading, which may be some lines down."""
    words, last = heading.words, line.text
    for used in range(4):
        if parts := _BEFORE_DASH.fullmatch(words) or _IN_CAPITALS.fullmatch(words):
            is_whole = not re.search(r"[a-z]{3}\. [A-Z].* (shall|is) |\bshall\b.{60}", parts[1])
            if is_whole and (parts[2] or not words.endswith("--")) and not _is_only_heading(parts, below[used:]):
                heading.words = parts[1]
                return [parts[2], *below[used:]]
        if used == len(below) or not below[used] or ENDED.search(last[-8:]) or len(last) < WRAPPED.start - 15:
            break
        words, last = f"{words} {below[used]}", below[used]
    return None


def _is_only_heading(parts: re.Match[str], below: Sequence[str]) -> bool:
    """As in "Liens, etc. -- Priority.", with the text in the next paragraph."""
    return "--" in parts[0][parts.end(1) :][:4] and not VERB.search(parts[2]) and below[:1] == [""]


def _after_plain_heading(heading: Heading, below: list[str], first: int | None) -> list[str]:
    words = heading.words
    is_wrapped = first == 0 and goes_on(words, below[0]) and (below[0][0].islower() or VERB.search(words))
    is_sentence = VERB.search(words) and (first is None or words.endswith((":", "—")) or is_wrapped)
    parts = _FIRST_SENTENCE.fullmatch(words)
    if parts and not VERB.search(parts[1]) and (first is None or is_wrapped or _is_text(parts[2])):
        heading.words = parts[1]
        return [parts[2], *below]
    if is_wrapped and not is_sentence and _ends_heading(words, below):
        return _with_wrapped_words(heading, below)
    is_text = is_sentence or is_wrapped or len(words) > LONGEST_HEADING or MARKER.match(words)
    if is_text or (first is None and words.endswith(".")):
        heading.words = ""
        return [words, *below]
    return below


def _is_text(words: str) -> bool:
    return bool(VERB.search(words) or MARKER.match(words) or words.endswith(":"))


def _ends_heading(words: str, below: Sequence[str]) -> bool:
    rest = below[0]
    return len(rest) < WRAPPED.start and not VERB.search(rest) and not rest.endswith((":", "—", ";")) and any(below[1:])


def lines_above(headings: dict[int, Heading], lines: Sequence[Line]) -> dict[int, int]:
    """For each section that has one, the line above it that stands alone as a heading does."""
    found = {}
    for start, index in pairwise([-1, *headings]):
        if headings[index].level not in _HOLDS_TEXT or headings[index].level == "条":
            continue
        filled = [above for above in range(index - 1, max(start, index - 7), -1) if lines[above].text][:2]
        if not filled:
            if start >= 0 and headings[start].level == UNNAMED and not headings[start].number:
                found[index] = start
            continue
        if len(filled) == 2:
            before = lines[filled[1]].text
            is_under_name = start >= 0 and not headings[start].words and is_caption(before)
            stands_alone = ENDED.search(before[-8:]) or is_under_name or not lines[filled[0] - 1].text
            stands_alone = stands_alone and not before.endswith((":", ";")) or "enact" in before.lower()
        else:
            # Else it is the title, the name of the chapter above it, or all the text of the section above it.
            is_apart = filled[0] > start + 1 or not goes_on(lines[start].text, lines[filled[0]].text)
            stands_alone = start >= 0 and bool(headings[start].words) and is_apart
        if stands_alone and _could_head(lines[filled[0]].text):
            found[index] = filled[0]
    return found


def _could_head(text: str) -> bool:
    if len(text) > LONGEST_TITLE or not text[0].isupper() or MARKER.match(text) or is_note_label(text):
        return False
    return not (" | " in text or is_chinese(text) or text.endswith((":", ";", ",")) or re.search(r"\bshall\b", text))


def attach_lines_above(headings: dict[int, Heading], lines: Sequence[Line]) -> dict[int, int]:
    """Makes them cross-headings, or else returns them as captions, by the line of their section."""
    above = lines_above(headings, lines)
    sections = [index for index, heading in headings.items() if heading.level in _HOLDS_TEXT and heading.number]
    unheaded = {index for index in sections if _lacks_words(headings[index], lines, index)}
    if 2 * len(unheaded & above.keys()) > len(sections):
        unended = sum(not lines[line].text.endswith(".") for line in above.values())
        # Where captions have no full stop, a line with one is the last sentence of the section before.
        has_stops = 2 * unended < len(above)
        return {
            index: line
            for index, line in above.items()
            if not lines[index].caption
            and (not lines[line].text.endswith(".") or (has_stops and not VERB.search(lines[line].text)))
        }
    crossing = {index: line for index, line in above.items() if line not in headings and _is_cross_heading(lines[line])}
    if len(crossing) > 1:
        for index, line in crossing.items():
            inside = frozenset([headings[index].level])
            headings[line] = Heading(
                UNNAMED, "", lines[line].text, page=lines[line].page, inner_levels=inside, is_cross_heading=True
            )
    return {}


def _lacks_words(heading: Heading, lines: Sequence[Line], index: int) -> bool:
    words = heading.words
    if not words:
        return not any(is_caption(line.text) for line in lines[index + 1 : index + 3])
    if lines[index].caption or lines[index].rank or _BEFORE_DASH.match(words) or _IN_CAPITALS.match(words):
        return False
    first = _FIRST_SENTENCE.match(words)
    return bool(
        MARKER.match(words) or VERB.search(first[1] if first else words) or (not first and len(words) > WRAPPED.start)
    )


def _is_cross_heading(line: Line) -> bool:
    is_set_apart = line.is_centred or line.bold == line.text
    return is_caption(line.text) and not line.text.endswith(".") and (is_set_apart or not re.search(r"\d", line.text))

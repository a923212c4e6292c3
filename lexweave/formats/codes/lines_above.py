"""Lines that stand alone above a section's number: its own heading, or a cross-heading over several sections."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexweave.formats.codes.captions import HOLDS_TEXT, opens_text
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label
from lexweave.formats.codes.labels import ATTACHMENTS
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.outline import UNNAMED
from lexweave.formats.codes.paragraphs import ENDED, LONGEST_TITLE, MARKER, VERB, goes_on, is_caption
from lexweave.ml.text.tokens import is_chinese

# In lines, with the empty ones.
FURTHEST = 8
# A file that has cross-headings has them often. A few such lines in plain type are the ends of forms and tables.
SECTIONS_TO_A_CROSS_HEADING = 30
# "II. Der Bund und die Länder" and "二、管辖"
_OUTLINE_HEADING = re.compile(
    r"[IVX]{1,5}[a-z]?\. [A-ZÄÖÜÉ].{2,100}[^.,;:]|[一二三四五六七八九十]{1,3}、[^，。；：]{2,30}"
)


def captions_above(headings: dict[int, Heading], lines: Sequence[Line]) -> dict[int, int]:
    """The line of each section's heading, in a file that prints most of them above the number."""
    above = _lines_above(headings, lines)
    sections = [index for index, heading in headings.items() if heading.level in HOLDS_TEXT and heading.number]
    sections = [index for index in sections if headings[index].level != "条"]
    unheaded = {index for index in sections if _lacks_words(headings[index], lines, index)}
    if 2 * len(unheaded & above.keys()) <= len(sections):
        return {}
    # Where headings have no full stop, a line with one is the last sentence of the section before.
    have_stops = 2 * sum(lines[line].text.endswith(".") for line in above.values()) > len(above)

    def is_heading(line: Line) -> bool:
        if _OUTLINE_HEADING.fullmatch(line.text):
            return False
        return not line.text.endswith(".") or line.bold == line.text or (have_stops and not VERB.search(line.text))

    return {index: line for index, line in above.items() if not lines[index].caption and is_heading(lines[line])}


def cross_headings(headings: dict[int, Heading], lines: Sequence[Line]) -> dict[int, Heading]:
    """By line. A single such line in a file is more likely the end of a section."""
    found = {}
    for index, above in _lines_above(headings, lines).items():
        if above in headings or not _is_cross_heading(lines[above]):
            continue
        stacked = [above]
        # "CIVIL PROCEEDINGS" and then "General Provisions"
        for outer in _filled_above(above, -1, lines)[:1]:
            if outer not in headings and lines[outer].text.isupper() and not lines[above].text.isupper():
                stacked += [outer] if _follows_text(outer, lines) and _is_cross_heading(lines[outer]) else []
        for line in stacked:
            found[line] = Heading(UNNAMED, "", lines[line].text, page=lines[line].page, is_cross_heading=True)
            found[line].inner_levels = frozenset([headings[index].level])
    set_apart = sum(bool(lines[line].bold or lines[line].is_centred or lines[line].style) for line in found)
    is_habit = SECTIONS_TO_A_CROSS_HEADING * len(found) >= len(headings) or 2 * set_apart > len(found)
    return found if len(found) > 1 and is_habit else {}


def _filled_above(index: int, floor: int, lines: Sequence[Line]) -> list[int]:
    return [above for above in range(index - 1, max(floor, index - FURTHEST), -1) if lines[above].text]


def _follows_text(index: int, lines: Sequence[Line]) -> bool:
    return any(lines[above].text.endswith((".", ")", "]")) for above in _filled_above(index, -1, lines)[:1])


def _lines_above(headings: dict[int, Heading], lines: Sequence[Line]) -> dict[int, int]:
    found = {}
    for start, index in pairwise([-1, *headings]):
        if headings[index].level not in HOLDS_TEXT:
            continue
        filled, earlier = _filled_above(index, start, lines), headings.get(start)
        if not filled:
            if earlier and earlier.level == UNNAMED and not earlier.number:
                found[index] = start
        elif _could_head(lines[filled[0]].text) and _stands_alone(filled, start, earlier, lines):
            found[index] = filled[0]
    return found


def _stands_alone(filled: Sequence[int], start: int, earlier: Heading | None, lines: Sequence[Line]) -> bool:
    """Of the first of `filled`, which are the lines with words up to the heading at `start`."""
    line = filled[0]
    is_apart = not goes_on(lines[line - 1].text, lines[line].text)
    if len(filled) == 1:
        # Otherwise it is the law's title, or the name or the whole text of what is above it.
        if earlier is None:
            return lines[line].text.endswith(".")
        # A schedule's words may only be the section that it belongs to.
        is_named = bool(earlier.words) and not (earlier.level in ATTACHMENTS and re.search(r"\d", earlier.words))
        return is_named and (is_apart or earlier.level not in HOLDS_TEXT)
    before = lines[filled[1]].text
    if before.endswith((":", ";")):
        return "enact" in before.lower()
    return is_apart and bool(ENDED.search(before[-8:]) or is_caption(before) or not lines[line - 1].text)


def _could_head(text: str) -> bool:
    if _OUTLINE_HEADING.fullmatch(text):
        return True
    # As in "(Effective July 1) Definitions".
    text = re.sub(r"^\([^()]{3,80}\) (?=[A-Z].*[^.]$)", "", text)
    longest = LONGEST_TITLE if text.endswith(".") else 2 * LONGEST_HEADING
    opens_well = text[0].isupper() or (text[0] in '“"' and not text.endswith("."))
    if len(text) > longest or not opens_well or MARKER.match(text) or is_note_label(text):
        return False
    return not (" | " in text or is_chinese(text) or text.endswith((":", ";", ",")) or re.search(r"\bshall\b", text))


def _lacks_words(heading: Heading, lines: Sequence[Line], index: int) -> bool:
    if not heading.words:
        return not any(is_caption(line.text) for line in lines[index + 1 : index + 3])
    return not (lines[index].caption or lines[index].rank) and opens_text(heading.words)


def _is_cross_heading(line: Line) -> bool:
    if _OUTLINE_HEADING.fullmatch(line.text):
        return not VERB.search(line.text)
    is_set_apart = line.is_centred or line.bold == line.text or bool(line.style) or line.text.isupper()
    has_figures = re.search(r"[\d_$]", line.text)
    return is_caption(line.text) and not line.text.endswith(".") and (is_set_apart or not has_figures)

"""Which subsections each line of a text opens and lies in, in law that is numbered (a), (1), (A), (i)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexweave.ml.text.markers import Marker, Reading, marker_after_catchline, marker_at

MAX_DEPTH = 10
# The gap of a marker that repeats or goes back, which is the last explanation to be accepted.
_OUT_OF_ORDER = 1000
_LEAD_IN_ENDINGS = (":", "—", "–", "-")
_SECOND_LABELS = {"1": "2", "a": "b", "A": "B", "i": "ii", "I": "II", "aa": "bb", "AA": "BB"}
# A line that was wrapped inside "subsection (c) of this section" starts with what only looks like a marker.
_BEFORE_REFERENCE = re.compile(r"\b(?:sub)?(?:section|paragraph|division|clause)s?$")


@dataclass(eq=False)
class Level:
    """A subsection, while the lines are read."""

    # As a pinpoint writes it, and as an address does.
    written: str
    key: str
    # Where it begins in its first line.
    offset: int = 0


@dataclass(eq=False, kw_only=True)
class _Numbered(Level):
    reading: Reading
    tabs: int
    # Its list completes a sentence, so text after the list's last item is not that item's.
    has_lead_in: bool


class _Choice(NamedTuple):
    # How many numbers would be missing before the marker.
    gap: int
    depth: int
    reading: Reading


def nest(lines: Sequence[str], tabs: Sequence[int] | None) -> list[Sequence[Level]]:
    """For each line, the subsections that its end lies in, the outermost first. `tabs` are the source's own levels."""
    markers = _markers_by_line(lines)
    numerals = _first_numerals(markers)
    levels: list[_Numbered] = []
    result: list[Sequence[Level]] = []
    unmarked = 0
    for index, line_markers in enumerate(markers):
        line_tabs = tabs[index] if tabs else 0
        before = levels
        if tabs:
            levels = [level for level in levels if level.tabs <= line_tabs]
        floor = sum(level.tabs < line_tabs for level in levels) if tabs else 0
        follows_lead_in = index > 0 and not lines[index - 1].endswith(".")
        may_nest_alike = index > 0 and not unmarked and lines[index - 1].endswith((*_LEAD_IN_ENDINGS, ";"))
        offset = 0
        for position, marker in enumerate(line_markers):
            # "(a)(2)" under "(a)(1)" repeats the subsection that it lies in.
            is_open = floor < len(levels) and levels[floor].key == marker.label
            if is_open and position + 1 < len(line_markers) and not line_markers[position + 1].may_be_first:
                floor += 1
                continue
            choice = _choose(marker, levels, floor, may_nest_alike, (index, position) in numerals)
            if choice is None:
                break
            if position == 0 and unmarked and not tabs:
                goes_on = choice.depth >= len(before) - 1 and choice.gap < _OUT_OF_ORDER
                if not goes_on:
                    _end_list(result, lines, before, unmarked)
            if marker.start > (line_markers[position - 1].end if position else 0):
                offset = marker.start
            is_sibling = choice.depth < len(levels)
            has_lead_in = levels[choice.depth].has_lead_in if is_sibling else follows_lead_in and position == 0
            level = _Numbered(
                f"({marker.label})",
                marker.label,
                offset,
                reading=choice.reading,
                tabs=line_tabs + position,
                has_lead_in=has_lead_in,
            )
            levels = [*levels[: choice.depth], level]
            floor = len(levels)
        unmarked = 0 if line_markers else unmarked + 1
        result.append(levels)
    if unmarked and not tabs:
        _end_list(result, lines, levels, unmarked)
    return result


def _end_list(result: list[Sequence[Level]], lines: Sequence[str], levels: Sequence[_Numbered], unmarked: int) -> None:
    """Gives the last `unmarked` lines, which follow a list, back to the subsection that introduced it."""
    if not levels or not levels[-1].has_lead_in:
        return
    for index in range(len(result) - unmarked, len(result)):
        if lines[index - 1].endswith(_LEAD_IN_ENDINGS):
            return
        if lines[index - 1].endswith((".", ",", ";", "”", '"')):
            result[index:] = [levels[:-1]] * (len(result) - index)
            return


def _choose(
    marker: Marker, levels: Sequence[_Numbered], floor: int, may_nest_alike: bool, is_numeral: bool
) -> _Choice | None:
    """The level, at `floor` or deeper, that leaves the fewest numbers missing. Going on with a list wins a tie."""
    choices = []
    for reading in marker.readings:
        if is_numeral and reading.ordinal != 1:
            continue
        alike = [depth for depth, level in enumerate(levels) if level.reading.series == reading.series]
        for depth in alike:
            if depth >= floor:
                gap = reading.ordinal - levels[depth].reading.ordinal - (0 if reading.is_inserted else 1)
                choices.append(_Choice(gap if gap >= 0 else _OUT_OF_ORDER, depth, reading))
        # A series may come again further in, as in (1)(a)(1). Some codes put numbers straight under numbers, but
        # letters straight under letters are more likely the list of a compact's next article.
        is_further_in = may_nest_alike and (marker.label.isdigit() or len(levels) - 1 not in alike)
        starts_anew = reading.ordinal == 1 and (is_further_in or floor == len(levels))
        if len(levels) < MAX_DEPTH and (not alike or starts_anew):
            choices.append(_Choice(max(reading.ordinal - 1, 0), len(levels), reading))
    return min(choices, key=lambda choice: (choice.gap, choice.depth == len(levels), -choice.depth), default=None)


def _markers_by_line(lines: Sequence[str]) -> list[list[Marker]]:
    result = []
    # A marker after a catchline opens a subsection only if the second of its list starts a later line.
    later_labels: set[str] = set()
    for index in reversed(range(len(lines))):
        line = lines[index]
        markers: list[Marker] = []
        is_wrapped = index > 0 and _BEFORE_REFERENCE.search(lines[index - 1][-16:])
        while len(markers) < MAX_DEPTH and not is_wrapped:
            offset = markers[-1].end if markers else 0
            marker = marker_at(line, offset)
            if marker is None and (markers or index == 0):
                marker = marker_after_catchline(line, offset)
                if marker and _SECOND_LABELS.get(marker.label) not in later_labels:
                    break
            # In "(a) J. Smith" the initial is no marker.
            if marker is None or (markers and not marker.may_be_first and line[marker.start] != "("):
                break
            markers.append(marker)
        later_labels.update(marker.label for marker in markers)
        result.append(markers)
    return result[::-1]


def _first_numerals(markers: Sequence[Sequence[Marker]]) -> set[tuple[int, int]]:
    """The line and position of each (i) that (ii) follows. Even after (h), that is a Roman numeral."""
    numerals = set()
    latest = {}
    for index, line_markers in enumerate(markers):
        for position, marker in enumerate(line_markers):
            if marker.label in ("i", "I"):
                latest[marker.label] = (index, position)
            elif marker.label in ("j", "J"):
                latest.pop("i" if marker.label == "j" else "I", None)
            elif marker.label in ("ii", "II") and marker.label[0] in latest:
                numerals.add(latest.pop(marker.label[0]))
    return numerals

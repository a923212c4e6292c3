"""Tables of contents: headings without text that come again, with it, before any other law."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexweave.formats.codes.candidates import Candidate
from lexweave.formats.codes.labels import ATTACHMENTS
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.paragraphs import ENDED, VERB

# So many letters of an entry have to be those of its heading.
COMPARED = 30
# A number may come this often again before the heading that an entry names does.
FURTHEST_TWIN = 60
# What stands under an entry, such as the rest of its words and a cross-heading, in characters.
LONGEST_ENTRY = 600
# A table this long needs no other proof than that most of its entries come again.
LONG_TABLE = 5
# In lines.
LABEL_DISTANCE = 10
_LABEL = re.compile(
    r"""(
        (table\ of\ )?(contents|provisions|sections) | arrangement\ of\ \w+ | (sections?|chapters?|articles?|secs?)
      | index | page | sommaire | table\ des\ matières | inhalt(sübersicht|sverzeichnis)? | índice | 目\s*[录次]
    )[.:]?""",
    re.VERBOSE | re.IGNORECASE,
)
_PAGE_NUMBER = "0123456789 .…|"
_LEADER = re.compile(r"(?:\.\s?){4}\s*\d{0,4}$")


def contents_lines(candidates: Sequence[Candidate], lines: Sequence[Line]) -> set[int]:
    twins = _twins(candidates)
    found: set[int] = set()
    for first, last in [*_tables(candidates, twins), *_closing_table(candidates)]:
        start, end = candidates[first].index, candidates[last].index + 1
        found.update(range(_start(lines, start, candidates, first, twins), _end(lines, end)))
    return found


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text[:200].casefold())


def _names(entry: Candidate, heading: Candidate) -> bool:
    if entry.level and heading.level and entry.level != heading.level:
        return False
    if entry.is_bare and not entry.words:
        return heading.is_bare and (not entry.below or bool(_LEADER.search(entry.below[0][-20:])))
    if entry.is_container and entry.level == heading.level and (entry.level in ATTACHMENTS or not heading.size):
        return True
    words = _letters((entry.words or "".join(entry.below[:1])).rstrip(_PAGE_NUMBER))
    # The numbered paragraphs of two sections often open alike.
    if not (entry.is_bare and entry.words and _is_sentence(entry.words)):
        words = words[:COMPARED]
    if not words:
        return bool(entry.level == heading.level and (entry.level or _LEADER.search(entry.line.text[-20:])))
    printed = (heading.words + "".join(heading.below[:2]), heading.line.caption, heading.above)
    return any(_letters(text).startswith(words) for text in printed)


def _twins(candidates: Sequence[Candidate]) -> dict[int, int]:
    """For each that could be an entry, the next with its number and its words."""
    by_number = defaultdict(list)
    for position, candidate in enumerate(candidates):
        by_number[candidate.number.values].append(position)
    twins = {}
    for position, candidate in enumerate(candidates):
        # The last entry has the law's title and preamble under it.
        if _has_text(candidate) and (not position or _has_text(candidates[position - 1])):
            continue
        same = by_number[candidate.number.values]
        start = bisect_right(same, position)
        for later in same[start : start + FURTHEST_TWIN]:
            if _names(candidate, candidates[later]):
                twins[position] = later
                break
    return twins


def _has_text(candidate: Candidate) -> bool:
    if candidate.size > LONGEST_ENTRY or candidate.words.endswith(("。", "：")):
        return True
    # Under a number that stands alone, a line with a full stop is its text and not the rest of its heading.
    if not candidate.words and any(ENDED.search(line[-8:]) for line in candidate.below[not candidate.is_bare :]):
        return not any(_LABEL.fullmatch(line) or _LEADER.search(line[-20:]) for line in candidate.below)
    return any(_is_sentence(line) for line in candidate.below)


def _is_sentence(line: str) -> bool:
    if not ENDED.search(line[-8:]) or _LEADER.search(line[-20:]) or line[0].islower():
        return False
    return bool(VERB.search(line)) or line.endswith("。")


def _tables(candidates: Sequence[Candidate], twins: dict[int, int]) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(candidates):
        if first not in twins or _has_text(candidates[first]):
            first += 1
            continue
        # It ends at the latest where a heading that it names begins.
        end, body = first + 1, twins[first]
        while end < body and not _has_text(candidates[end - 1]):
            body = min(body, _twin_with_text(candidates, twins, end, body))
            end += 1
        entries = [position for position in range(first, end) if twins.get(position, 0) >= end]
        entries = _without_true_headings(candidates, twins, entries)
        if entries and _is_table(candidates, twins, entries):
            yield entries[0], entries[-1]
            first = entries[-1] + 1
        else:
            first = max(end - 1, first + 1)


def _twin_with_text(candidates: Sequence[Candidate], twins: dict[int, int], position: int, otherwise: int) -> int:
    """ "Chapter 1 General" may come again within the table, in its next book. A section's twin does not."""
    twin = twins.get(position)
    is_section = twin is not None and not candidates[twin].is_container and _has_text(candidates[twin])
    return twin if twin is not None and is_section else otherwise


def _without_true_headings(candidates: Sequence[Candidate], twins: dict[int, int], entries: list[int]) -> list[int]:
    """The chapter's own heading stands above its table, and the first chapter's below the law's."""
    while len(entries) > 1 and twins[entries[0]] > twins[entries[1]] and candidates[entries[0]].level:
        entries = entries[1:]
    if entries and _has_text(candidates[entries[-1]]) and candidates[twins[entries[-1]]].size == 0:
        entries = entries[:-1]
    return entries


def _is_table(candidates: Sequence[Candidate], twins: dict[int, int], entries: Sequence[int]) -> bool:
    first, last = entries[0], entries[-1]
    if len(entries) == 1:
        entry, twin = candidates[first], candidates[twins[first]]
        is_listed = _LABEL.fullmatch(entry.above) or (
            twins[first] == first + 1 and not entry.below and not entry.above.endswith(":")
        )
        return bool(is_listed) and twin.size > entry.size and not entry.is_container
    # Two laws in one file may open with the same short sections.
    sentences = sum(_is_repeated_sentence(candidates[entry], candidates[twins[entry]]) for entry in entries)
    if 2 * sentences > len(entries) or 2 * len(entries) < last - first + 1:
        return False
    if len(entries) >= LONG_TABLE and len({candidates[entry].words for entry in entries}) >= LONG_TABLE:
        return True
    between = candidates[last + 1 : min(twins[first], last + 1 + LONG_TABLE)]
    is_law_between = any(_has_text(candidate) and not candidate.is_container for candidate in between)
    return twins[first] <= last + LONG_TABLE and not is_law_between and not any(map(_has_text, candidates[first:last]))


def _is_repeated_sentence(entry: Candidate, twin: Candidate) -> bool:
    return entry.line.text == twin.line.text and twin.size <= entry.size and _is_sentence(entry.line.text)


def _closing_table(candidates: Sequence[Candidate]) -> Iterator[tuple[int, int]]:
    """French and Spanish publishers print it at the end."""
    first = len(candidates)
    while first and not _has_text(candidates[first - 1]):
        first -= 1
        if _LABEL.fullmatch(candidates[first].above):
            earlier = {(candidate.level, candidate.number) for candidate in candidates[:first]}
            if all((entry.level, entry.number) in earlier for entry in candidates[first : first + LONG_TABLE]):
                yield first, len(candidates) - 1
            return


def _start(
    lines: Sequence[Line], start: int, candidates: Sequence[Candidate], first: int, twins: dict[int, int]
) -> int:
    """Its label belongs to it, and so does a cross-heading above its first entry."""
    repeated = candidates[twins[first]].above if first in twins else ""
    floor = candidates[first - 1].index + 1 if first else 0
    is_adjacent = True
    for index in reversed(range(max(floor, start - LABEL_DISTANCE), start)):
        text = lines[index].text
        if _LABEL.fullmatch(text) or (is_adjacent and index and text and text == repeated):
            start = index
        elif ENDED.search(text[-8:]):
            break
        elif text:
            is_adjacent = False
    return start


def _end(lines: Sequence[Line], end: int) -> int:
    """The last entry may go on in the next line."""
    while end < len(lines) and (lines[end].text[:1].islower() or _LEADER.search(lines[end].text[-20:])):
        end += 1
    return end

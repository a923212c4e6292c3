"""The headings that an amending act quotes from the law that it amends. They are text of the amending section."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexweave.formats.codes.candidates import Candidate
from lexweave.formats.codes.numbering import Step, rises, step

_AMENDS = re.compile(
    r"""
    \b(is|are|be)\s(\w+\s)?(amended|added|inserted|replaced|substituted)\b
  | \b(inserting|substituting|by\sadding)\b | \b(insert|substitute)\s?[-–—:]$ | to\sread(\sas\sfollows)?:$
  | ainsi\s(rédigé|modifié) | eingefügt | gefasst | folgende\sFassung | redactad[oa] | siguiente\sredacción
  | 修改为 | 增加[一二两三四五]条
    """,
    re.VERBOSE,
)
_INTRODUCES = (":", "：", "—", "–", "-")


def opens_quotation(candidate: Candidate, before: Candidate) -> bool:
    if not candidate.above.endswith(_INTRODUCES):
        return False
    lead = " ".join([before.words, *before.below][-3:])[-250:]
    is_next = candidate.pattern == before.pattern and step(before.number, candidate.number) is Step.NEXT
    return bool(_AMENDS.search(lead)) and not is_next


def quoted(candidates: Sequence[Candidate]) -> set[Candidate]:
    """A quotation lasts until the act's own next section."""
    by_number, by_pattern = defaultdict(list), defaultdict(list)
    for position, candidate in enumerate(candidates):
        by_number[candidate.pattern, candidate.number.values].append(position)
        by_pattern[candidate.pattern].append(position)
    found: set[Candidate] = set()
    section: Candidate | None = None
    for position, candidate in enumerate(candidates):
        if candidate in found:
            continue
        is_list = candidate.is_bare and candidate.number.is_first
        if section and section.number.values and not is_list and opens_quotation(candidate, candidates[position - 1]):
            *stem, last = section.number.values
            if candidate.pattern[:2] != section.pattern[:2] and not (section.is_bare and section.form == "1"):
                end = _next_of(by_pattern[section.pattern], position, len(candidates))
            else:
                end = _next_of(by_number[section.pattern, (*stem, last + 1)], position, position + 1)
            # The next section may open a new part of the act.
            while position < end - 1 < len(candidates) - 1 and candidates[end - 1].is_container:
                end -= 1
            found.update(candidates[position:end])
        if candidate not in found and not candidate.is_container and candidate.weight > 0:
            section = candidate
    return found


def _next_of(positions: Sequence[int], start: int, otherwise: int) -> int:
    index = bisect_left(positions, start)
    return positions[index] if index < len(positions) else otherwise


def enacted_inside_sections(headings: Sequence[Candidate]) -> Iterator[Candidate]:
    """Section 583-1 of a code may hold a compact or a form, with a "Section 1" of its own."""
    sections = [heading for heading in headings if heading.level in ("section", "")]
    if sum(section.form == "1-1" for section in sections) < 0.7 * len(sections):
        return
    holder: Candidate | None = None
    for heading in headings:
        if heading.is_container:
            holder = None
        elif heading.level != "article" and heading.form == "1-1":
            holder = heading
        elif holder and heading.level == "section" and not heading.line.rank:
            is_like_its_neighbours = heading.form == "1" and heading.designation.label == holder.designation.label
            if not (is_like_its_neighbours and rises(holder.number, heading.number)):
                yield heading

"""The headings that an amending act quotes from the law that it amends. They are text of the amending section."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from lexweave.formats.codes.candidates import Candidate
from lexweave.formats.codes.numbering import Step, step

_AMENDS = re.compile(
    r"""
    amended | insert | substitut | \badd(ed|ing)\b | replaced | to\ read
  | rédigée?s? | insérée?s? | eingefügt | gefasst | Fassung | redactad[oa] | redacción | añade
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
    positions = defaultdict(list)
    for position, candidate in enumerate(candidates):
        positions[candidate.pattern, candidate.number.values].append(position)
    found: set[Candidate] = set()
    section: Candidate | None = None
    for position, candidate in enumerate(candidates):
        if candidate in found:
            continue
        if section and section.number.values and opens_quotation(candidate, candidates[position - 1]):
            *stem, last = section.number.values
            following = positions[section.pattern, (*stem, last + 1)]
            resumed = bisect_right(following, position - 1)
            end = following[resumed] if resumed < len(following) else position + 1
            # The next section may open a new part of the act.
            while end - 1 > position and candidates[end - 1].is_container:
                end -= 1
            found.update(candidates[position:end])
        if candidate not in found and not candidate.is_container and candidate.weight > 0:
            section = candidate
    return found

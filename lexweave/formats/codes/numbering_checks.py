"""What the numbers of sections say about how a file was read: gaps, repeats and numbers that go back."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from lexweave.formats.codes.doubts import Doubt, Kind, is_said_to_be_gone, name_of
from lexweave.formats.codes.numerals import chinese_designation
from lexweave.formats.provisions import ProvisionRow

# A code with more gaps than this leaves out its repealed sections, and gets one warning for them all.
MOST_GAPS_LISTED = 5
# So many missing numbers are sought in the text before a gap.
MOST_SOUGHT = 20
# Codes begin a new group of sections at a round number.
ROUND = 10
_NUMBER = re.compile(
    r"""(?P<prefix>.*?)
    (?P<value>[0-9]{1,9})
    (?P<suffix>(?:-?[A-Za-z]{1,9})?)""",
    re.VERBOSE,
)
_SIGN = r"(?:§|Sec\.|Section|Art\.|Article|Rule)"


class _Number(NamedTuple):
    # Such as "14-10-" in 14-10-106.
    prefix: str
    value: int
    # A section that was inserted later has one, as 12A does.
    suffix: str


class _Section(NamedTuple):
    position: int
    row: ProvisionRow
    number: _Number


def doubts_on_numbers(sections: Mapping[int, ProvisionRow]) -> Iterator[Doubt]:
    """The sections of one level of one edition, in document order."""
    yield from _repeats(sections)
    numbered = [_Section(index, row, number) for index, row in sections.items() if (number := _parsed(row.number))]
    neighbours = [
        (before, after) for before, after in pairwise(numbered) if before.number.prefix == after.number.prefix
    ]
    steps = Counter(after.number.value - before.number.value for before, after in neighbours)
    usual_step = next((step for step, _ in steps.most_common() if step > 0), 1)
    if steps[usual_step] < 2:
        usual_step = 1
    gaps = []
    for before, after in neighbours:
        step = after.number.value - before.number.value
        if step < 0 and _goes_back(before, after):
            message = f"The numbering goes back from {name_of(before.row)} to {name_of(after.row)}."
            yield Doubt(Kind.BACKWARDS, message, after.position)
        elif step < 2 or is_said_to_be_gone(before.row):
            continue
        elif swallowed := _swallowed(before, after):
            message = f"{swallowed} is missing, and a line of {name_of(before.row)} begins with that number."
            yield Doubt(Kind.SWALLOWED, message, before.position)
        elif step > usual_step and not _begins_a_group(before, after):
            gaps.append((before, after))
    yield from _gaps(gaps)


def _parsed(number: str) -> _Number | None:
    match = _NUMBER.fullmatch(number)
    return _Number(match["prefix"], int(match["value"]), match["suffix"]) if match else None


def _repeats(sections: Mapping[int, ProvisionRow]) -> Iterator[Doubt]:
    seen = set()
    for index, row in sections.items():
        if row.number and (row.parent, row.number) in seen:
            yield Doubt(Kind.REPEATED, f"{name_of(row)} has the number of an earlier one beside it.", index)
        seen.add((row.parent, row.number))


def _goes_back(before: _Section, after: _Section) -> bool:
    """Each chapter may count from the start, and 3.15 comes before 3.2 where numbers are decimal fractions."""
    if before.row.parent != after.row.parent:
        return False
    return not (after.number.prefix.endswith(".") and str(before.number.value) < str(after.number.value))


def _begins_a_group(before: _Section, after: _Section) -> bool:
    # In 14-10-106.5, or in 3.15 after 3.1, the last part is a fraction, and most of those are never used.
    is_inserted = str(after.number.value).startswith(str(before.number.value))
    if after.number.prefix.endswith(".") and (is_inserted or re.search(r"[-:]", after.number.prefix)):
        return True
    is_round = after.number.value % ROUND in (0, 1)
    if before.row.parent != after.row.parent:
        return is_round or bool(after.number.prefix)
    return is_round and bool(after.number.prefix)


def _swallowed(before: _Section, after: _Section) -> str:
    """The missing number with which a line of the section before the gap begins."""
    prefix, first = before.number.prefix, before.number.value + 1
    for value in range(first, min(after.number.value, first + MOST_SOUGHT)):
        number = f"{prefix}{value}"
        if chinese := chinese_designation(before.row.level, number):
            opening = rf"{chinese}\s"
        elif prefix:
            opening = rf"(?:{_SIGN} ?)?{re.escape(number)}\.?\s+[A-Z\[]"
        elif re.search(rf"^\s*{value - 1}\.\s", before.row.text, re.MULTILINE):
            # The section has a numbered list that long.
            opening = rf"{_SIGN} ?{number}\.?\s+[A-Z\[]"
        else:
            opening = rf"(?:{_SIGN} ?{number}\.?|{number}\.)\s+[A-Z\[]"
        if (chinese or number) in before.row.text and re.search(rf"^\s*{opening}", before.row.text, re.MULTILINE):
            return chinese or f"Number {number}"
    return ""


def _gaps(gaps: list[tuple[_Section, _Section]]) -> Iterator[Doubt]:
    if len(gaps) <= MOST_GAPS_LISTED:
        for before, after in gaps:
            message = f"The numbering jumps from {name_of(before.row)} to {name_of(after.row)}."
            yield Doubt(Kind.GAP, message, before.position)
        return
    before, after = max(gaps, key=lambda gap: gap[1].number.value - gap[0].number.value)
    message = (
        f"The numbering has {len(gaps):,} gaps, as it does where repealed sections are not printed. The widest is from "
        f"{name_of(before.row)} to {name_of(after.row)}."
    )
    yield Doubt(Kind.GAP, message, before.position)

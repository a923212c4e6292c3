"""What looks wrong in the rows that were read. A check only warns, since real codes have such oddities too."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby
from statistics import median

from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.doubts import Doubt, Kind, is_said_to_be_gone, name_of
from lexweave.formats.codes.numbering_checks import doubts_on_numbers
from lexweave.formats.provisions import ProvisionRow

# In characters. Interstate compacts and lists of definitions are long too, so length alone says nothing.
SHORTEST_HUGE = 10_000
# A huge section has this share of its edition's text, and is so many times as long as the middle one.
HUGE_SHARE, HUGE_RATIO = 0.25, 10
SHORTEST_CONTENTS = 3
_PAGE_NUMBER = re.compile(r"[\s.…·]*\d{0,4}\s*")
_DOT_LEADER = re.compile(r"(?:\. ?\. ?\. ?\.|……)\s*\d{1,4}$", re.MULTILINE)

# By index among all rows.
Edition = Mapping[int, ProvisionRow]


def doubts_on(rows: Sequence[ProvisionRow]) -> list[Doubt]:
    """The gravest first."""
    editions = defaultdict[tuple[str, ...], dict[int, ProvisionRow]](dict)
    for index, row in enumerate(rows):
        editions[row.jurisdiction, row.code, row.edition, row.effective][index] = row
    parents = {(row.jurisdiction, row.parent) for row in rows}
    doubts = [doubt for edition in editions.values() for doubt in _of_edition(edition, parents)]
    return sorted(doubts, key=lambda doubt: (list(Kind).index(doubt.kind), doubt.row))


def _of_edition(edition: Edition, parents: Container[tuple[str, str]]) -> Iterator[Doubt]:
    leaves = {index: row for index, row in edition.items() if (row.jurisdiction, row.id) not in parents}
    # Rows may call their levels anything, and an article may be a group of sections.
    sections = {
        index: row
        for index, row in edition.items()
        if (row.level in UNITS and (index in leaves or row.text))
        or (index in leaves and row.text and row.number and not row.level)
    }
    if not sections and not any(row.text and (row.number or not row.level) for row in leaves.values()):
        index, first = next(iter(edition.items()))
        # Rows that only amend some fields have no text to judge.
        if "text" not in first.absent:
            yield Doubt(Kind.NO_SECTION, f"No section was found in {first.source}.", index)
        return
    yield from _contents(edition, leaves)
    yield from _huge(edition)
    yield from _empty(leaves)
    for level in dict.fromkeys(row.level for row in sections.values()):
        yield from doubts_on_numbers({index: row for index, row in sections.items() if row.level == level})


def _is_blank(row: ProvisionRow) -> bool:
    """A table of contents leaves its entries a page number at most."""
    if "text" in row.absent or not _PAGE_NUMBER.fullmatch(row.text[:200]):
        return False
    return not is_said_to_be_gone(row)


def _contents(edition: Edition, leaves: Edition) -> Iterator[Doubt]:
    numbers = Counter((row.level, row.number) for row in edition.values())
    for is_blank, run in groupby(leaves.items(), key=lambda leaf: _is_blank(leaf[1]) and bool(leaf[1].heading)):
        entries = dict(run)
        named_twice = sum(numbers[row.level, row.number] > 1 for row in entries.values())
        if is_blank and named_twice >= SHORTEST_CONTENTS and 2 * named_twice > len(entries):
            index, first = next(iter(entries.items()))
            message = (
                f"From {name_of(first)} on, {len(entries):,} headings have no text, and their numbers come twice. "
                "They may be a table of contents."
            )
            yield Doubt(Kind.CONTENTS, message, index)
    headings = {_bare(row.heading) for row in edition.values() if row.heading}
    for index, row in edition.items():
        # A section may well list fees, or the subjects of those that follow it.
        if row.level not in UNITS and _lists_headings(row.text, headings):
            yield Doubt(Kind.CONTENTS, f"The text of {name_of(row)} looks like a table of contents.", index)


def _bare(line: str) -> str:
    """Without the number before a heading, and the page number after it."""
    return re.sub(r"^(?:[^\d]{0,10}\d\S*|第\S{1,9})\s+", "", line).rstrip(" .…0123456789").casefold()


def _lists_headings(text: str, headings: Container[str]) -> bool:
    lines = text.split("\n", 60)[:60]
    listed = sum(len(line) < 200 and (_bare(line) in headings or bool(_DOT_LEADER.search(line))) for line in lines)
    return listed >= SHORTEST_CONTENTS and 2 * listed > len(lines)


def _huge(edition: Edition) -> Iterator[Doubt]:
    lengths = {index: len(row.text) for index, row in edition.items() if row.text}
    total = sum(lengths.values())
    for index, length in lengths.items():
        if length >= max(SHORTEST_HUGE, HUGE_SHARE * total):
            others = [other for row, other in lengths.items() if row != index]
            if not others or length >= HUGE_RATIO * median(others):
                message = (
                    f"{name_of(edition[index])} holds {length / total:.0%} of the text. It may be several sections."
                )
                yield Doubt(Kind.HUGE, message, index)


def _empty(leaves: Edition) -> Iterator[Doubt]:
    for index, row in leaves.items():
        if row.level and row.level not in UNITS and _is_blank(row):
            yield Doubt(Kind.EMPTY, f"{name_of(row)} has neither sections nor text.", index)

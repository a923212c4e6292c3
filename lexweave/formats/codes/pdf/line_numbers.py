"""The numbers that a bill prints beside every line, or beside every fifth."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import CHINESE, Page, Word, rows_of, spaced, words_of

# Some legislatures put the page before the line: 3.14.
_NUMBER = re.compile(r"(?:\d{1,4}\.)?(\d{1,5})", re.ASCII)


def remove_line_numbers(pages: Sequence[Page], findings: Findings) -> None:
    for side in (0, -1):
        found = {page: _in_margin(page, side) for page in pages}
        counted = [page for page, numbers in found.items() if _counts_lines(page, numbers, side)]
        if 3 * len(counted) < len(pages):
            continue
        edges = {round(_edge(word, side)) for page in counted for word in found[page]}
        for page in pages:
            # The last page may have too few lines to show a pattern of its own.
            if numbers := {word for word in found[page] if round(_edge(word, side)) in edges}:
                findings.leave_out("line numbers", spaced(numbers))
                page.rows = rows_of([word for word in words_of(page.rows) if word not in numbers], page.number)


def _edge(word: Word, side: int) -> float:
    return word.right if side == 0 else word.left


def _in_margin(page: Page, side: int) -> list[Word]:
    """The numbers that lie further out than the page's text."""
    numbers = [row.words[side] for row in page.rows if _NUMBER.fullmatch(row.words[side].text)]
    outermost = set(numbers)
    inner = ([word for word in row.words if word not in outermost] for row in page.rows)
    outward = -1 if side == 0 else 1
    reaches = sorted(outward * (words[0].left if side == 0 else words[-1].right) for words in inner if words)
    # A title or a foot may be wider than the text.
    reach = reaches[int(0.9 * (len(reaches) - 1))] if reaches else 0
    return [word for word in numbers if outward * _edge(word, side) > reach + 1]


def _counts_lines(page: Page, numbers: Sequence[Word], side: int) -> bool:
    values = [int(word.text.rpartition(".")[2]) for word in numbers]
    steps = [value - before for before, value in pairwise(values)]
    if steps.count(5) >= max(1, 0.8 * len(steps)) and all(value % 5 == 0 for value in values):
        return len(page.rows) >= 3 * len(values)
    if steps.count(1) < max(4, 0.8 * len(steps)):
        return False
    # The numbers of sections or of a list stand only where a sentence begins.
    beside = set(numbers)
    rows = [row for row in page.rows if row.words[side] in beside]
    openings = [row.words[1 if side == 0 else 0].text for row in rows if len(row.words) > 1]
    within_sentence = sum(opening[0].islower() or bool(CHINESE.match(opening)) for opening in openings)
    return len(rows) >= 0.6 * len(page.rows) and within_sentence >= 0.1 * len(rows)

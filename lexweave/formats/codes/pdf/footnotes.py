"""Footnotes: the small print that ends a page or a column, given to the rows that bear their marks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.columns import Block
from lexweave.formats.codes.pdf.pages import Row, Word

_MARK = re.compile(r"[(\[]?(\d{1,4}|[*†‡]{1,3}|[a-z]|[A-Z]\d{1,3}|[①-⑳])[.)\],]?")
_SYMBOLS = "*†‡①②③④⑤⑥⑦⑧⑨⑩"

Marks = dict[str, list[tuple[Row, Word]]]


def attach_footnotes(pages: Sequence[Sequence[Block]], size: float, findings: Findings) -> None:
    """Takes them out of their blocks."""
    last_note: list[Row] = []
    for blocks in pages:
        unfinished, last_note = last_note, []
        for block in (block for index, block in enumerate(blocks) if _ends_page(blocks, index)):
            start = _start_of_small_print(block.rows, size)
            small = set(block.rows[start:])
            text = [row for other in blocks for row in other.rows if row not in small]
            if not small or not text:
                continue
            marks = _marks(text)
            first = next((index for index in range(start, len(block.rows)) if _mark(block.rows[index]) in marks), None)
            goes_on = start > 0 and bool(unfinished) and _is_cut_off(unfinished[-1], block.rows[start])
            is_apart = start == 0 or block.rows[start].baseline - block.rows[start - 1].baseline > 1.7 * size
            if first is None and not (goes_on and is_apart):
                continue
            # Small print above the first note is law, unless it is the rest of the page before's last note.
            if first is not None and not (is_apart and _is_close(block.rows[start : first + 1])):
                start = first
            rows = block.rows[start:]
            del block.rows[start:]
            last_note = unfinished = _attach(rows, marks, unfinished, text[-1], findings)


def _ends_page(blocks: Sequence[Block], index: int) -> bool:
    return all(later.column > blocks[index].column for later in blocks[index + 1 :])


def _start_of_small_print(rows: Sequence[Row], size: float) -> int:
    start = len(rows)
    last = next((row for row in reversed(rows) if len(row.words) > 1), rows[-1])
    while start and rows[start - 1].size < min(0.94 * size, last.size + 1.2):
        start -= 1
    return start


def _is_cut_off(last: Row, following: Row) -> bool:
    """Whether a note that ended the page before goes on."""
    is_full = last.right > last.column[1] - 0.2 * (last.column[1] - last.column[0])
    return is_full and abs(last.size - following.size) < 0.3 and not last.text.endswith((".", "。", ")", "]"))


def _is_close(rows: Sequence[Row]) -> bool:
    """Of one size, and with no room for a rule between them."""
    return all(
        abs(row.size - above.size) < 0.6 and row.baseline - above.baseline < 1.9 * row.size
        for above, row in pairwise(rows)
    )


def _opening(row: Row) -> Word:
    """The European Union prints a raised number between brackets that are not."""
    first, *others = row.words
    return others[0] if first.text == "(" and others and row.is_raised(others[0]) else first


def _mark(row: Row) -> str:
    """The mark with which a note would open."""
    opening = _opening(row).text
    match = _MARK.fullmatch(opening) or re.match(rf"([{_SYMBOLS}]+|\d{{1,3}}(?=\.[A-Z]))", opening)
    return match[1] if match else ""


def _marks(rows: Sequence[Row]) -> Marks:
    marks: Marks = {}
    for row in rows:
        for word in row.words:
            if row.is_raised(word) and (match := _MARK.fullmatch(word.text)):
                marks.setdefault(match[1], []).append((row, word))
            elif row.is_raised(word) and re.fullmatch(r"\d+(,\d+)+", word.text):
                for number in word.text.split(","):
                    marks.setdefault(number, []).append((row, word))
            elif word.text[-1] in _SYMBOLS and (symbols := re.search(rf"[{_SYMBOLS}]+$", word.text)):
                marks.setdefault(symbols[0], []).append((row, word))
    for found in marks.values():
        # A raised number that opens a line may be that of a paragraph, and the 2 of m² is no mark either.
        if others := [pair for pair in found if not opens_paragraph(*pair) and not _is_exponent(*pair)]:
            found[:] = others
    return marks


def _is_exponent(row: Row, word: Word) -> bool:
    index = row.words.index(word)
    return index > 0 and bool(re.fullmatch(r"(.*[\d/])?([cdkm]?m|ft|yd|in|10)", row.words[index - 1].text))


def opens_paragraph(row: Row, word: Word) -> bool:
    """In "¹ The canton", but not in "¹[The State]", which marks an amendment."""
    following = next((other for other in row.words if not row.is_raised(other)), None)
    return word is row.words[0] and following is not None and following.text[0] not in "[*"


def _attach(rows: Sequence[Row], marks: Marks, note: list[Row], last_row: Row, findings: Findings) -> list[Row]:
    """Returns the last note, which may go on in the next column."""
    previous = 0
    for row in rows:
        mark = _mark(row)
        # A note's second line may begin with a number too, as in "Act / 3 of 1951".
        is_next = not mark.isdecimal() or not previous or previous < int(mark) <= previous + 2
        runs_on = len(row.words) > 1 and row.words[1].text[0].islower() and row.words[0].text.isalnum()
        if mark in marks and is_next and not (note and runs_on and not row.is_raised(row.words[0])):
            previous = int(mark) if mark.isdecimal() else previous
            note = [row]
            for bearer, word in _take_bearers(marks, mark):
                if note not in bearer.notes:
                    bearer.notes.append(note)
                if word in bearer.words and len(bearer.words) > 1 and (bearer.is_raised(word) or word.text == mark):
                    _remove_mark(bearer, word, findings)
            if len(row.words) > 1 and _MARK.fullmatch(_opening(row).text):
                _remove_mark(row, _opening(row), findings)
        elif note:
            note.append(row)
        else:
            note = [row]
            last_row.notes.append(note)
    return note


def _take_bearers(marks: Marks, mark: str) -> list[tuple[Row, Word]]:
    """A number may stand in several places. Each star has a note of its own, or stands for omitted words."""
    if mark[0] in _SYMBOLS and len(marks[mark]) > 1:
        return [marks[mark].pop(0)]
    return marks.pop(mark)


def _remove_mark(row: Row, word: Word, findings: Findings) -> None:
    index = row.words.index(word)
    if index + 1 < len(row.words):
        following = row.words[index + 1]
        following.follows_space |= word.follows_space
        # The room that the mark took is no space between words.
        following.left -= word.right - word.left
        before = row.words[index - 1]
        if index and before.text == "(" and following.text[0] == ")" and len(row.words) > 3:
            row.remove(before)
            following.text, following.left = following.text[1:], row.words[max(index - 2, 0)].right
            if not following.text:
                row.remove(following)
    row.remove(word)
    findings.words.leave_out("marks of footnotes", word.text)

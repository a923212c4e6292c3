"""Headings that are printed in the margin, beside the section that they name."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexweave.formats.codes.pdf.columns import clear_positions
from lexweave.formats.codes.pdf.pages import Font, Page, Row, Word, rows_of, usual_font, words_of

# What hangs in the margin but opens its line: "(a)", "12.", "Art. 5", "第五条".
_DESIGNATION = re.compile(
    r"""((§+|art[a-zí]*|sec[a-z]*|rule|part|chapter)\.?\s*)?
    (\(\w{1,5}\) | (\w{1,2}|[ivxl]+)[.)] | \d[\w.-]* | \W+ | 第.{1,9}[条章节])""",
    re.IGNORECASE | re.VERBOSE,
)
# A margin also cites other laws: "42 USC 1983", "Cap. 7", "No. 24 of 2011".
_CITATION = re.compile(r"\[?(\d+ (USC|U\.S\.C|Stat|of )|\d{4},? c\.|(Cap|No|L\.N|R\.S)\. ?\d)")


def take_marginal_notes(page: Page, size: float) -> list[list[Row]]:
    """Takes them out of the page's rows."""
    notes = _in_small_type(page, size)
    _take(page, [word for note in notes for word in words_of(note)])
    for is_left in (True, False):
        if len(page.rows) > 1 and (words := _in_margin(page.rows, is_left, size)):
            _take(page, words)
            notes += _grouped(rows_of(words, page.number))
    return notes


def _take(page: Page, words: Sequence[Word]) -> None:
    if taken := set(words):
        page.rows = rows_of([word for word in words_of(page.rows) if word not in taken], page.number)


def _in_small_type(page: Page, size: float) -> list[list[Row]]:
    """Narrow blocks beside the text. Those of a section that an act quotes lie inside the page's margins."""
    words = words_of(page.rows)
    # Superscripts and small capitals are a part of their line.
    phrases = (phrase for row in page.rows for phrase in _phrases(row, size))
    small = [word for phrase in phrases if all(word.font.size < 0.85 * size for word in phrase) for word in phrase]
    if not small or 2 * len(small) > len(words):
        return []
    apart = set(small)
    text = rows_of([word for word in words if word not in apart], page.number)
    left, right = min(row.left for row in page.rows), max(row.right for row in page.rows)
    notes = []
    for is_left in (True, False):
        side = [word for word in small if (word.left < (left + right) / 2) == is_left]
        for note in _grouped(rows_of(side, page.number)):
            start, end = min(row.left for row in note), max(row.right for row in note)
            level = [row for row in text if note[0].baseline - size < row.baseline < note[-1].baseline + 0.7 * size]
            gaps = [row.left - end if is_left else start - row.right for row in level]
            if level and min(gaps) > 0.5 * size and end - start < 0.27 * (right - left) and _is_worded(note):
                notes.append(note)
    return notes


def _phrases(row: Row, size: float) -> list[list[Word]]:
    phrases = [row.words[:1]]
    for before, word in pairwise(row.words):
        if word.left - before.right > 0.5 * size:
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def attach_marginal_notes(notes: Sequence[list[Row]], rows: Sequence[Row]) -> None:
    """Each to the row that is level with its first line, in the nearest column."""
    for note in notes:
        first = note[0]
        beside = min(rows, key=lambda row: abs(row.baseline - first.baseline) + 0.05 * _distance(first, row))
        if beside.caption or _CITATION.match(first.text):
            beside.notes.append(note)
        else:
            beside.caption = note


def _distance(note: Row, row: Row) -> float:
    return max(row.column[0] - note.right, note.left - row.column[1], 0)


def _in_margin(rows: Sequence[Row], is_left: bool, size: float) -> list[Word]:
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    near, far = 2 * size, 0.3 * (right - left)
    if far <= near:
        return []
    start, end = (left + near, left + far) if is_left else (right - far, right - near)
    positions = clear_positions(rows, start, end)
    # Section numbers that hang beside the text leave a second clear strip, so the outer one is tried too.
    strips = [x for index, x in enumerate(positions) if index == 0 or x - positions[index - 1] > 0.5 * size]
    for gutter in strips[:: -1 if is_left else 1]:
        clear = [row for row in rows if not row.crosses(gutter)]
        words = [word for word in words_of(clear) if (word.left < gutter) == is_left]
        text = [word for word in words_of(clear) if (word.left < gutter) != is_left]
        if not words or len(clear) < 0.75 * len(rows) or len(text) <= len(words):
            continue
        # The ragged left one of two columns is no margin.
        is_wide = max(word.right for word in text) - min(word.left for word in text) > 0.56 * (right - left)
        if is_wide and _are_notes(words, text):
            return words
    return []


def _are_notes(words: Sequence[Word], text: Sequence[Word]) -> bool:
    text_font = usual_font(text)
    is_set_apart = sum(_differs(word.font, text_font) for word in words) > 0.85 * len(words)
    rows = rows_of(words, 0)
    # In the text's own font, only notes that wrap at their own pace can be told from the cells of a table.
    baselines = {round(word.baseline) for word in text}
    level = sum(any(round(row.baseline) + step in baselines for step in (-1, 0, 1)) for row in rows)
    is_out_of_step = len(rows) > max(2, 2 * level)
    notes = _grouped(rows)
    worded = [note for note in notes if _is_worded(note)]
    lowest = max(word.baseline for word in text) + text_font.size
    is_beside = any(min(baselines) - text_font.size < note[0].baseline < lowest for note in worded)
    return (is_set_apart or is_out_of_step) and is_beside and 2 * len(worded) >= len(notes)


def _differs(font: Font, text: Font) -> bool:
    return font.size < 0.95 * text.size or font.is_bold > text.is_bold or font.is_italic > text.is_italic


def _is_worded(note: Sequence[Row]) -> bool:
    text = " ".join(row.text for row in note)
    designations = sum(bool(_DESIGNATION.fullmatch(row.text)) for row in note)
    return bool(re.search(r"[^\W\d]{2}", text)) and designations < len(note)


def _grouped(rows: Sequence[Row]) -> list[list[Row]]:
    notes: list[list[Row]] = []
    for row in rows:
        if notes and row.baseline - notes[-1][-1].baseline < 1.6 * row.size:
            notes[-1].append(row)
        else:
            notes.append([row])
    return notes

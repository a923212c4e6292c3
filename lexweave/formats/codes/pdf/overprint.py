"""What is printed across the text or strikes it out."""

from bisect import bisect
from collections.abc import Sequence

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import Page, Word, spaced
from lexweave.formats.codes.pdf.scans import page_ranges

# More words than this, set sideways, may be a table and not a stamp.
MOST_WORDS_OF_A_STAMP = 40


def remove_overprint(name: str, pages: Sequence[Page], findings: Findings) -> None:
    sideways, amended = set(), set()
    for page in pages:
        if len(marks := _remove(page, [word for word in page.words if _is_watermark(word)])) > MOST_WORDS_OF_A_STAMP:
            sideways.add(page.number)
        if marks:
            findings.leave_out("watermarks and text set sideways", spaced(marks))
        if struck := _remove(page, _struck_out(page)):
            amended.add(page.number)
            findings.leave_out("text that is struck out", spaced(struck))
    if sideways:
        findings.warnings.append(f"{name}: text set sideways was not read: {page_ranges(sideways)}.")
    if amended:
        findings.warnings.append(f"{name}: words that are struck out were left out: {page_ranges(amended)}.")


def _remove(page: Page, words: list[Word]) -> list[Word]:
    if unwanted := set(words):
        page.words = [word for word in page.words if word not in unwanted]
    return words


def _is_watermark(word: Word) -> bool:
    # The text of a scan is a little askew.
    return 5 < word.font.degrees < 355 or (word.font.is_pale and word.font.size >= 28)


def _struck_out(page: Page) -> list[Word]:
    """A bill shows so what it deletes. An underline lies lower, and a table's rule runs on past the words."""
    words = sorted(page.words, key=lambda word: word.baseline)
    baselines = [word.baseline for word in words]
    struck: dict[Word, None] = {}
    for left, right, height in page.rules:
        crossed = [
            word
            for word in words[bisect(baselines, height) : bisect(baselines, height + 8)]
            if 0.15 < (word.baseline - height) / max(word.font.size, 1) < 0.45
            and min(right, word.right) - max(left, word.left) > 0.7 * (word.right - word.left)
        ]
        if sum(word.right - word.left for word in crossed) > 0.6 * (right - left):
            struck.update(dict.fromkeys(crossed))
    return list(struck)

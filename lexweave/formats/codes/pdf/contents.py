"""Tables of contents whose entries end in leaders or in page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import Row, spaced

FEWEST_ENTRIES = 3
# The headings of chapters, and the first lines of long entries, have no page number.
MOST_ROWS_BETWEEN = 8
_LEADER = re.compile(r"(?:[.·…_] ?){3}[^.·…_]{0,6}\.?[^.·…_]{0,8}$")
_TITLE = re.compile(
    r"""(table\ of\ )?(contents|provisions)|arrangement\ of\ \w+|index|inhalt(sverzeichnis|sübersicht)?
    |table\ (des\ matières|analytique)|sommaire|[ií]ndice|目\s*录""",
    re.IGNORECASE | re.VERBOSE,
)


def without_contents(rows: Sequence[Row], findings: Findings) -> list[Row]:
    runs = list(_runs([index for index, row in enumerate(rows) if _is_entry(row)]))
    if not runs:
        return list(rows)
    pairs = Counter(pair for row in rows for pair in pairwise(_words(row.text)))
    words = Counter(word for row in rows for word in _words(row.text))
    unwanted: set[int] = set()
    for run in runs:
        # A table of fees has leaders too, but its entries do not come again as headings.
        if sum(_comes_again(rows[index], pairs, words) for index in run) < 0.6 * len(run):
            continue
        above = range(max(0, run[0] - MOST_ROWS_BETWEEN), run[0])
        start = next((index for index in above if _TITLE.fullmatch(rows[index].text.rstrip(".:"))), run[0])
        if _is_list(rows[start : run[-1] + 1], len(run), words):
            unwanted.update(range(start, run[-1] + 1))
    for index in sorted(unwanted):
        row = rows[index]
        beside = [word for note in (row.caption, *row.notes) for other in note for word in other.words]
        findings.leave_out("lines of tables of contents", spaced([*row.words, *beside]))
    return [row for index, row in enumerate(rows) if index not in unwanted]


def _words(text: str) -> list[str]:
    return [word for word in words_in(text) if word.isalpha()]


def _is_entry(row: Row) -> bool:
    if not re.search(r"(\d[a-z]{0,9}|\b[ivx]+)[)）]?$", row.text[-20:]):
        return False
    is_apart = len(row.words) > 1 and row.words[-1].left - row.words[-2].right > 2.5 * row.size
    return bool(_LEADER.search(row.text[-40:])) or (is_apart and row.words[-1].text.isdigit())


def _runs(entries: Sequence[int]) -> Iterator[list[int]]:
    starts = [0, *(n for n in range(1, len(entries)) if entries[n] - entries[n - 1] > MOST_ROWS_BETWEEN + 1)]
    for start, end in pairwise([*starts, len(entries)]):
        if end - start >= FEWEST_ENTRIES:
            yield list(entries[start:end])


def _comes_again(row: Row, pairs: Counter[tuple[str, str]], counts: Counter[str]) -> bool:
    words = _words(re.split(r"[.·…_] ?[.·…_]", row.text)[0])
    if len(words) < 2:
        return all(counts[word] > 1 for word in words)
    return sum(pairs[pair] > 1 for pair in pairwise(words)) >= 0.75 * (len(words) - 1)


def _is_list(rows: Sequence[Row], entries: int, counts: Counter[str]) -> bool:
    """Mostly entries, and with hardly a word that the rest of the file lacks."""
    listed = Counter(word for row in rows for word in _words(row.text))
    elsewhere = sum(counts[word] > count for word, count in listed.items())
    return 3 * entries >= len(rows) and elsewhere >= 0.75 * len(listed)

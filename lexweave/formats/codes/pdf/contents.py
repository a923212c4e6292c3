"""Tables of contents whose entries end in leaders or in page numbers, and indexes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import Row, spaced

FEWEST_ENTRIES, FEWEST_INDEX_ENTRIES = 3, 20
# The headings of chapters, and the first lines of long entries, have no page number.
MOST_ROWS_BETWEEN = 8
_LEADER = re.compile(r"(?:[.·…_] ?){3}[^.·…_]{0,6}\.?[^.·…_]{0,8}$")
_REFERENCE = re.compile(r"(\d[a-z]{0,9}|\b[ivx]+)[)）]?$")
_INDEX_TITLE = re.compile(
    r"""((general|subject|alphabetical)\ )?index(\ \w+)?|(sach|stichwort)(verzeichnis|register)
    |[ií]ndice\ (alfab|anal)\w+|索\s*引""",
    re.IGNORECASE | re.VERBOSE,
)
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
        # One at the back may end in headings without a number.
        is_last = len(rows) - run[-1] < 5 and all(_comes_again(row, pairs, words) for row in rows[run[-1] + 1 :])
        end = len(rows) if is_last else run[-1] + 1
        if _is_list(rows[start:end], len(run), words):
            unwanted.update(range(start, end))
    _leave_out("lines of tables of contents", [rows[index] for index in sorted(unwanted)], findings)
    return [row for index, row in enumerate(rows) if index not in unwanted]


def without_index(rows: Sequence[Row], findings: Findings) -> list[Row]:
    """The alphabetical one at the back, most of whose lines end in a reference."""
    for start in range(len(rows) // 2, len(rows)):
        if not _INDEX_TITLE.fullmatch(rows[start].text.rstrip(".:")):
            continue
        entries = [index for index in range(start, len(rows)) if _REFERENCE.search(rows[index].text[-20:])]
        run = next(_runs([start, *entries]), [0])
        if run[0] == start and len(run) > max(FEWEST_INDEX_ENTRIES, 0.4 * (run[-1] - start)):
            _leave_out("lines of an index", rows[start : run[-1] + 1], findings)
            return [*rows[:start], *rows[run[-1] + 1 :]]
    return list(rows)


def _leave_out(reason: str, rows: Sequence[Row], findings: Findings) -> None:
    for row in rows:
        findings.leave_out(reason, spaced(row.words_with_notes))


def _words(text: str) -> list[str]:
    return [word for word in words_in(text) if word.isalpha()]


def _is_entry(row: Row) -> bool:
    if not _REFERENCE.search(row.text[-20:]):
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

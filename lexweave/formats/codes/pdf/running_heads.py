"""Running heads, running feet and page numbers: the outermost rows that recur from page to page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import Font, Page, Row, spaced, usual_leading

MOST_ROWS = 5
TOP, BOTTOM = 0, -1
_REASON = "running heads and page numbers"
_PAGE_NUMBER = re.compile(
    r"""[-–—\[(·\s]* (?:(?i:page|seite|página|pagina|p\.)\s*|第\s*)?
    (?:\d{1,5}|[ivx]{1,6})
    (?:\s*(?:of|von|sur|de|/)\s*\d{1,5}|\s*页(?:\W*共\s*\d+\s*页)?)? [-–—\])·\s]*""",
    re.VERBOSE,
)
_PROVISION = re.compile(r"(?:§|art[a-zí]*\.?|sec[a-z]*\.?|ss?\.|rule|chapter|part|第)\s*\d", re.IGNORECASE)


def remove_running_heads(pages: Sequence[Page], body: Font, findings: Findings) -> None:
    leading = usual_leading([row for page in pages for row in page.rows], body.size) * body.size
    usual = Counter[str]()
    for edge in (TOP, BOTTOM):
        # A head of several rows is peeled a row at a time, and counts as far as it stands apart from the text.
        inward = {page.number: page.rows[:: 1 if edge == TOP else -1] for page in pages}
        depths = dict.fromkeys(inward, 0)
        for _ in range(MOST_ROWS):
            outermost = [rows[depths[number]] for number, rows in inward.items() if depths[number] < len(rows)]
            for row in _recurring(outermost, len(pages)):
                depths[row.page] += 1
        for page in pages:
            rows, depth = inward[page.number], depths[page.number]
            while depth and not _stands_apart(rows[depth - 1], rows[depth : depth + 1], body, leading):
                depth -= 1
            if not depth and rows and len(pages) < 3 and _PAGE_NUMBER.fullmatch(rows[0].text):
                depth = 1
            for row in rows[:depth]:
                page.rows.remove(row)
                findings.leave_out(_REASON, spaced(row.words))
                usual.update({word.text for word in row.words})
    if (rows := pages[0].rows) and len(words := rows[0].words) > 1:
        # The first page may have a part of the head, such as the law's number, in the corner beside its title.
        is_apart = words[-1].left - words[-2].right > 5 * rows[0].size
        if is_apart and usual[words[-1].text] > max(3, len(pages) / 2):
            findings.leave_out(_REASON, words[-1].text)
            rows[0].remove(words[-1])


def _stands_apart(row: Row, inner: Sequence[Row], body: Font, leading: float) -> bool:
    if _PAGE_NUMBER.fullmatch(row.text) or row.widest_gap > 5 * row.size:
        return True
    if not inner:
        return row.size <= body.size
    gap = abs(inner[0].baseline - row.baseline)
    return gap > 1.3 * leading or (row.size < body.size - 0.5 and abs(row.size - inner[0].size) > 0.5)


def _recurring(rows: Sequence[Row], pages: int) -> list[Row]:
    by_height: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.baseline):
        if by_height and row.baseline - by_height[-1][0].baseline < 3:
            by_height[-1].append(row)
        else:
            by_height.append([row])
    found = []
    for level in by_height:
        repeated = _repeated(level) | _naming_provisions(level)
        if len(repeated) >= max(2, 0.5 * len(level)) and (len(repeated) > 2 or pages < 6):
            # A head that names the page's subject differs on a few pages. The first page may have its title there.
            sizes = {row.size for row in repeated}
            is_reserved = len(repeated) >= max(4, 0.7 * len(level))
            found += [row for row in level if row in repeated or (is_reserved and row.size in sizes and row.page > 1)]
    # Some files put the page number just below the text, wherever that ends.
    numbered = _repeated([row for row in rows if _PAGE_NUMBER.fullmatch(row.text)])
    # And a scanned page lies a little higher or lower than the one before.
    wordings = Counter(tuple(_without_numbers(row)) for row in rows if not _PROVISION.match(row.text))
    usual = {wording for wording, count in wordings.items() if len(wording) > 1 and count >= max(4, 0.4 * pages)}
    found += [row for row in rows if row in numbered or tuple(_without_numbers(row)) in usual]
    return list(dict.fromkeys(found))


def _naming_provisions(level: Sequence[Row]) -> set[Row]:
    """A head such as "Section 12" changes on most pages. Unlike a heading, it comes again where a section is long."""
    naming = [row for row in level if _PROVISION.match(row.text) and len(row.words) <= 6]
    comes_again = len({row.text for row in naming}) < len(naming)
    return set(naming) if comes_again and len(naming) >= max(4, 0.7 * len(level)) else set()


def _repeated(rows: Sequence[Row]) -> set[Row]:
    """Those that have the words of a row on a page nearby, or a number that keeps step with the pages."""
    by_page = {row.page: row for row in rows}
    steps: defaultdict[int, set[int]] = defaultdict(set)
    for row in rows:
        # One article to a page is no running head.
        if not _PROVISION.match(row.text) or len(row.words) > 3:
            ends = row.words if len(row.words) < 5 else [*row.words[:2], *row.words[-2:]]
            numbers = re.findall(r"(?<![\w.])\d{1,5}(?![\w.])|(?<=第)\d{1,5}", spaced(ends))
            steps[row.page] = {int(number) - row.page for number in numbers}
    repeated = set()
    for row in rows:
        for other in (by_page[page] for page in range(row.page - 2, row.page + 3) if page in by_page):
            if other is row:
                continue
            keeps_step = steps[row.page] & steps[other.page] and _could_be_head(row, other)
            are_numbers = _PAGE_NUMBER.fullmatch(row.text) and _PAGE_NUMBER.fullmatch(other.text)
            if row.text == other.text or keeps_step or (are_numbers and not re.search(r"\d", row.text)):
                repeated.add(row)
    return repeated


def _could_be_head(row: Row, other: Row) -> bool:
    """The number that keeps step is set apart, or the rest of the row is the same."""
    if _without_numbers(row) == _without_numbers(other):
        return not _PROVISION.match(row.text) or _has_wide_gap(row)
    return _has_wide_gap(row) and _has_wide_gap(other)


def _without_numbers(row: Row) -> list[str]:
    return sorted(re.findall(r"[^\W\d]+", row.text))


def _has_wide_gap(row: Row) -> bool:
    return row.widest_gap > 3 * row.size

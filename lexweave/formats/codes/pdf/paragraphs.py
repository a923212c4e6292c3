"""Where one paragraph ends and the next begins, over columns and pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexweave.formats.codes.designations import designation_of
from lexweave.formats.codes.paragraphs import breaks_off
from lexweave.formats.codes.pdf.columns import NARROWEST_COLUMN
from lexweave.formats.codes.pdf.footnotes import opens_paragraph
from lexweave.formats.codes.pdf.pages import CHINESE, Font, Row, usual_leading

_ENDED = re.compile(r"""([.:;!?。：；！？—–\]]|--)[)\]”"’»]*$|[;,] (and|or|et|ou|und|oder|y|o)$""")
_LIST_MARKER = re.compile(
    r"""[\[“"‘]*(
        [(（]\w{1,6}[)）]
        | (\w{1,2}|[ivx]{1,5}|[a-z](bis|ter|quater))[.)]\s
        | [•·–—-]\s
        | [一二三四五六七八九十]+、
    )""",
    re.VERBOSE,
)
_LABEL = re.compile(r"(\(?)([0-9]{1,4}|[a-z])([.)]?) ")
_DESIGNATION = re.compile(
    r"""[\[“"]*(
        (§+|(?:Sec|SEC|Art|ART|Rule|RULE|CHAPTER|Chapter|PART|Part|TITLE|Title|Schedule)[a-zA-Zí]*\.?)\s*[\dIVXL]
        | \d[\w.:-]*[.—]\s*[A-Z(\[“"]
        | \d+[-.]\d[\w.-]*\s+[A-Z]
        | 第.{1,12}[条章节编](\s|$)
    )""",
    re.VERBOSE,
)


def paragraphs_of(rows: Sequence[Row], body: Font) -> Iterator[list[Row]]:
    leading = usual_leading(rows, body.size)
    paragraph: list[Row] = []
    for row in rows:
        if paragraph and _begins_paragraph(row, paragraph, leading, body):
            yield paragraph
            paragraph = []
        paragraph.append(row)
    if paragraph:
        yield paragraph


def is_centred(row: Row) -> bool:
    room = row.column[1] - row.right
    return min(row.indent, room) > 1.5 * row.size and abs(row.indent - room) < max(1.5 * row.size, 0.12 * room)


def has_paragraph_number(row: Row) -> bool:
    first = row.words[0]
    return row.is_raised(first) and first.text[0].isdigit() and opens_paragraph(row, first)


def _begins_paragraph(row: Row, paragraph: Sequence[Row], leading: float, body: Font) -> bool:
    above = paragraph[-1]
    if row.page > above.page + 1:
        return True
    has_ended = bool(_ENDED.search(above.text[-12:]))
    is_item = bool(_LIST_MARKER.match(row.text))
    is_designated = bool(_DESIGNATION.match(row.text))
    is_lower_case = row.text[0].islower() and not is_item
    step = row.baseline - above.baseline if row.page == above.page else 0
    if step > (1.9 if is_lower_case and not has_ended else 1.22) * leading * max(row.size, above.size):
        return True
    if abs(row.size - above.size) > 0.25 * body.size or (_is_tabular(above) and _is_tabular(row)):
        return True
    if is_lower_case and not has_ended:
        return step > 1.22 * leading * row.size and not row.font.is_bold and _is_short(above, row, paragraph)
    if _is_next_item(row, paragraph[0]) or _is_next_heading(row, above):
        return True
    if _hangs_below(row, above) and above.text[-1].islower() and not has_ended and row.text[0] != "(":
        return False
    if re.search(r"\w[-\xad]$", above.text[-2:]) and not is_item:
        return False
    if abs(row.size - above.size) > 0.08 * body.size or (has_paragraph_number(row) and has_ended):
        return True
    if _is_short(above, row, paragraph):
        return not (is_lower_case and above.text.endswith(".")) and not _is_wrapped_heading(row, above)
    if _is_bold(above) and not row.words[0].font.is_bold and len(paragraph) < 4 and (is_item or is_designated):
        return True
    opens_in_bold = row.words[0].font.is_bold and not above.words[-1].font.is_bold
    shift = (row.indent - above.indent) / max(row.size, 1)
    if CHINESE.match(above.text[-1]) or CHINESE.match(row.text):
        return is_designated or (has_ended and (is_item or shift > 1 or row.indent > 1.5 * row.size))
    if not has_ended:
        # A line of running text seldom starts further left than the one above, unless that was the first.
        return (is_designated and opens_in_bold) or ((is_item or is_designated) and len(paragraph) > 1 and shift < -1)
    if opens_in_bold or row.caption or (is_item and not _is_abbreviation(above)):
        return True
    if len(paragraph) > 1 and abs(shift) > 0.7:
        return not is_lower_case
    return is_designated and not _is_abbreviation(above) and (len(paragraph) > 1 or abs(shift) < 0.7)


def _is_next_item(row: Row, first: Row) -> bool:
    """In a list whose items end without punctuation, "(b)" stands right below "(a)" and "4" below "3"."""
    label, before = _LABEL.match(row.text), _LABEL.match(first.text)
    if not (label and before and abs(row.indent - first.indent) < 0.7 * row.size):
        return False
    successor = str(int(before[2]) + 1) if before[2].isdigit() else chr(ord(before[2]) + 1)
    return label.groups() == (before[1], successor, before[3])


def _is_next_heading(row: Row, above: Row) -> bool:
    """Headings stand one below another, and at the top of a page no space shows where the next begins."""
    if not (_is_bold(above) and _is_bold(row)) or breaks_off(above.text) or above.text.endswith((",", "-")):
        return False
    designation = designation_of(row.text)
    return bool(designation and designation.level and designation.number and designation.words)


def _hangs_below(row: Row, above: Row) -> bool:
    """It begins where the words after a label such as "Art. 5" do."""
    return any(
        abs(word.left - row.left) < 0.5 and word.left - before.right > row.size
        for before, word in pairwise(above.words[:5])
    )


def _is_short(above: Row, row: Row, paragraph: Sequence[Row]) -> bool:
    """Whether the row's first word would have fitted on the line above."""
    first = row.words[0]
    width = row.size if CHINESE.match(first.text) else _width_of_first_word(row)
    # On a page of short lines alone, the longest is not full either.
    room = max(above.column[1], above.column[0] + NARROWEST_COLUMN * above.size) - above.right
    if room < width + 1.5 * above.size:
        return False
    # A quotation or a list may be justified to a narrower measure than the page.
    is_long = above.right - above.left > 0.55 * (above.column[1] - above.column[0])
    is_level = any(abs(other.right - above.right) < 0.5 for other in (row, *paragraph[-2:-1]))
    return not (is_long and is_level and not _ENDED.search(above.text[-12:]))


def _width_of_first_word(row: Row) -> float:
    right = row.words[0].right
    for word in row.words[1:]:
        if word.left - right > 0.12 * row.size:
            break
        right = word.right
    return right - row.left


def _is_wrapped_heading(row: Row, above: Row) -> bool:
    """A long heading is broken where it looks best, and not where the line is full."""
    is_long = above.right - above.left > 0.65 * (above.column[1] - above.column[0])
    is_open = not _ENDED.search(above.text[-12:]) and not _DESIGNATION.match(row.text)
    is_heading = (is_centred(above) and is_centred(row)) or (_is_bold(above) and _is_bold(row))
    return is_long and is_open and is_heading and row.font == above.font


def _is_tabular(row: Row) -> bool:
    return row.widest_gap > 5 * row.size


def _is_bold(row: Row) -> bool:
    return all(word.font.is_bold for word in row.words if word.text[0].isalpha()) and row.font.is_bold


def _is_abbreviation(row: Row) -> bool:
    """A number after "sec." or "No." is the rest of a citation."""
    return bool(re.search(r"(?i)(?<![\w'’])(secs?|ss?|arts?|abs|ch|cap|nos?|nr|pp?|para|ziff)\.$", row.text[-8:]))

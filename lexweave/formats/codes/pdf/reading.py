"""A PDF as lines: one for each paragraph, each followed by its notes and by an empty line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from lexweave.formats.codes.designations import designation_of
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.headings import LONGEST_HEADING
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.pdf.columns import Block, blocks_of, measure_columns
from lexweave.formats.codes.pdf.contents import without_contents, without_index
from lexweave.formats.codes.pdf.credits import is_source_credit
from lexweave.formats.codes.pdf.extraction import extract_pages
from lexweave.formats.codes.pdf.footnotes import attach_footnotes
from lexweave.formats.codes.pdf.hyphens import Vocabulary
from lexweave.formats.codes.pdf.languages import is_bilingual
from lexweave.formats.codes.pdf.line_numbers import remove_line_numbers
from lexweave.formats.codes.pdf.margins import attach_marginal_notes, take_marginal_notes
from lexweave.formats.codes.pdf.overprint import remove_overprint
from lexweave.formats.codes.pdf.pages import (
    Font,
    Page,
    Row,
    lift_initials,
    rows_of,
    space_between,
    spaced,
    usual_font,
    words_of,
)
from lexweave.formats.codes.pdf.paragraphs import has_paragraph_number, is_centred, paragraphs_of
from lexweave.formats.codes.pdf.running_heads import remove_running_heads
from lexweave.formats.codes.pdf.scans import readable_pages
from lexweave.formats.codes.reader import LawFile, Lines, NotLaw, Reader

SMALLEST_TITLE = 14  # points
# An indented line of text may happen to end as far from one edge as it begins from the other.
_READS_AS_TEXT = re.compile(r"([;,]| or| and)$|^(\d+\. )?\(\w{1,4}\) .*[a-z][.:—]$")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _is_pdf(file: LawFile) -> bool:
    """A download that failed may be a web page under the PDF's name, and must not be read as law."""
    return file.suffix == "pdf" or file.opening.startswith(b"%PDF-")


def pdf_lines(name: str, content: bytes, findings: Findings, max_pages: int | None = None) -> list[Line]:
    pages = readable_pages(name, extract_pages(name, content, max_pages), findings)
    for page in pages:
        findings.words.enter(spaced(page.words))
    remove_overprint(name, pages, findings)
    if not any(page.words for page in pages):
        raise NotLaw(f"{name}: the PDF has no text but watermarks.")
    body = usual_font(word for page in pages for word in page.words)
    for page in pages:
        lift_initials(page.words, body.size)
        page.rows = rows_of(page.words, page.number)
    remove_running_heads(pages, body, findings)
    remove_line_numbers(pages, findings)
    rows = without_contents(_rows_in_order(name, pages, max(body.size, 1), findings), findings)
    rows = without_index(rows, findings)
    writer = _Writer(Vocabulary(row.text for row in rows), body, findings)
    return [line for paragraph in paragraphs_of(rows, body) for line in writer.lines(paragraph)]


def _rows_in_order(name: str, pages: Sequence[Page], size: float, findings: Findings) -> list[Row]:
    marginal_notes = [take_marginal_notes(page, size) for page in pages]
    layouts = [blocks_of(page.rows, size) for page in pages]
    measure_columns(layouts)
    attach_footnotes(layouts, size, findings)
    for notes, blocks in zip(marginal_notes, layouts, strict=True):
        attach_marginal_notes(notes, [row for block in blocks for row in block.rows])
    blocks = [block for layout in layouts for block in layout]
    if is_bilingual(blocks):
        findings.warnings.append(f"{name}: the two columns are in different languages, and only the left one was read.")
        blocks = list(_left_columns(blocks, findings))
    return [row for block in blocks for row in block.rows]


def _left_columns(blocks: Sequence[Block], findings: Findings) -> Iterator[Block]:
    for block in blocks:
        if block.column == 0:
            yield block
        else:
            words = [word for row in block.rows for word in row.words_with_notes]
            findings.leave_out("columns in a second language", spaced(words))


class _Writer:
    def __init__(self, vocabulary: Vocabulary, body: Font, findings: Findings) -> None:
        self._vocabulary = vocabulary
        self._body = body
        self._findings = findings
        self._written_notes: dict[Row, str] = {}

    def lines(self, rows: Sequence[Row]) -> Iterator[Line]:
        first = rows[0]
        captions = [row.caption for row in rows if row.caption]
        # What stands in the margin further down is a reference, such as "Cap. 7".
        caption = captions.pop(0) if any(row.caption for row in rows[:2]) else []
        text = self._text(rows, is_numbered=has_paragraph_number(first))
        yield Line(
            text,
            bold=self._bold_opening(rows, text),
            page=first.page,
            style=self._style(rows),
            is_centred=all(map(is_centred, rows)) and not _READS_AS_TEXT.search(text),
            caption=self._text(caption),
            is_note=not caption and is_source_credit(text),
        )
        yield Line("")
        for note in {note[0]: note for note in [*captions, *(note for row in rows for note in row.notes)]}.values():
            # One footnote may serve several provisions.
            if note[0] not in self._written_notes:
                self._written_notes[note[0]] = self._text(note)
            yield Line(self._written_notes[note[0]], page=note[0].page, is_note=True)
            yield Line("")

    def _text(self, rows: Sequence[Row], is_numbered: bool = False) -> str:
        lines = [_with_superscripts(row, is_numbered and row is rows[0]) for row in rows]
        text = self._vocabulary.joined(lines)
        self._findings.words.rejoin(spaced(words_of(rows)), text)
        return text

    def _bold_opening(self, rows: Sequence[Row], text: str) -> str:
        opening = takewhile(lambda word: word.font.is_bold or not re.search(r"\w", word.text), words_of(rows))
        bold = list(opening)
        while bold and not bold[-1].font.is_bold:
            bold.pop()
        # Counted in letters, since the text has lost hyphens and gained spaces.
        letters = sum(letter.isalnum() for word in bold for letter in word.text)
        if not letters:
            return ""
        ends = [index + 1 for index, letter in enumerate(text) if letter.isalnum()]
        end = ends[min(letters, len(ends)) - 1]
        stop = re.match(r"[.:)\]”’】]*", text[end:])
        return text[: end + (stop.end() if stop else 0)]

    def _style(self, rows: Sequence[Row]) -> str:
        fonts, body = {word.font for word in words_of(rows) if word.text[0].isalnum()}, self._body
        size = max(row.size for row in rows)
        traits = {
            f"{round(size * 2) / 2:g}pt": abs(size - body.size) > 0.4,
            "bold": bool(fonts) and all(font.is_bold for font in fonts) and not body.is_bold,
            "italic": bool(fonts) and all(font.is_italic for font in fonts) and not body.is_italic,
        }
        return " ".join(trait for trait, differs in traits.items() if differs)


def _with_superscripts(row: Row, is_numbered: bool) -> str:
    """A paragraph's raised number is written "(1)". Other raised figures stay raised, so that 10² is not 102."""
    words = row.words
    if is_numbered:
        number = list(takewhile(row.is_raised, words))
        rest = Row(words[len(number) :], row.page, row.font, row.baseline)
        return f"({''.join(word.text for word in number)}) {_with_superscripts(rest, False)}"
    if not any(map(row.is_raised, words)):
        return row.text
    texts = [word.text.translate(_SUPERSCRIPTS) if row.is_raised(word) else word.text for word in words]
    spaces = ["", *(space_between(*pair) for pair in pairwise(words))]
    return "".join(space + text for space, text in zip(spaces, texts, strict=True))


def _read(file: LawFile) -> Lines:
    lines = pdf_lines(file.name, file.content, file.findings)
    return Lines(lines, _title(lines))


def _title(lines: Sequence[Line]) -> str:
    """What the first page has in its largest type. Above it may stand the name of a gazette or a series."""
    sizes = {
        line.text: float(size[1])
        for line in takewhile(lambda line: line.page <= lines[0].page, lines)
        if (size := re.match(r"([\d.]+)pt", line.style))
    }
    largest = [text for text, size in sizes.items() if size == max(sizes.values()) and size >= SMALLEST_TITLE]
    is_title = len(largest) == 1 and largest[0] != lines[0].text and not designation_of(largest[0])
    return largest[0] if is_title and len(largest[0]) <= LONGEST_HEADING else ""


READER = Reader("PDF", _is_pdf, _read)

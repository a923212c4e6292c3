"""A page's elements as paragraphs, in the order and with the breaks that a browser would give them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.layout import DESIGNATION, RowKind, row_kind
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element, tidy
from lexweave.formats.codes.web import elements
from lexweave.formats.codes.web.elements import (
    AMENDMENT_MARK,
    BLOCKS,
    CELLS,
    HEADINGS,
    anchors_of,
    fragment_of,
    text_of,
)
from lexweave.formats.codes.web.lists import list_markers
from lexweave.formats.codes.web.paragraphs import Paragraph
from lexweave.formats.codes.web.setting import Setting
from lexweave.formats.codes.web.styles import Styles

# In characters. A longer button or hidden span is checked for law, as a block is.
LONGEST_INLINE = 150


class PageFlow:
    def __init__(self, root: Element, styles: Styles, footnotes: dict[Element, Element], findings: Findings) -> None:
        self._styles = styles
        self._footnotes = footnotes
        self._findings = findings
        self._notes = {note: text_of(note) for note in set(footnotes.values())}
        self._markers: dict[Element, str] = {}
        self.paragraphs: list[Paragraph] = []
        # Inline elements whose words do not run into their neighbours'.
        self.apart: set[Element] = set()
        self._pieces: list[tuple[str, Setting]] = []
        # It gathers notes, anchors and a list's number until the next words come.
        self._next = Paragraph(Line(""), root)
        self._needs_gap = False
        self._add(root, Setting(root))
        self._end_paragraph()

    def _add(self, element: Element, outer: Setting) -> None:
        if element in self._notes:
            return
        if element in self._footnotes:
            self._next.notes.append(self._notes[self._footnotes[element]])
            self._leave_out("marks of footnotes", element)
            return
        kind = elements.apparent_kind(element, self._styles)
        is_block = element.tag in BLOCKS
        if kind and kind != elements.NOTE and (outer.is_in_row or not is_block):
            words = text_of(element)
            is_heading = kind == elements.CONTROLS and (DESIGNATION.match(words) or _is_whole_heading(words, outer))
            if len(words) <= LONGEST_INLINE and not is_heading:
                self._leave_out(kind, element)
                return
            kind = "" if is_heading else kind
        setting = outer.within(element, self._styles.of(element), kind)
        if is_block or kind:
            self.apart.add(element)
            self._break(outer)
        elif element.tag == "br":
            self._break(outer, is_within_block=True)
        self._next.pictures += elements.is_picture(element) and setting.link is None and not setting.regions
        self._next.anchors += anchors_of(element)
        self._next.list_marker += self._markers.get(element, "")
        if element.tag == "ol":
            self._markers |= list_markers(element, self._styles)
        if element.tag == "tr" and not outer.is_in_row:
            self._add_row(element, setting)
        else:
            self._add_content(element, setting)
        if is_block or kind:
            self._break(outer)
        if element in self._markers:
            self._next.list_marker = ""

    def _add_content(self, element: Element, setting: Setting) -> None:
        self._add_text(element.text, setting)
        for child in element:
            self._add(child, setting)
            self._add_text(child.tail, setting)

    def _add_row(self, row: Element, setting: Setting) -> None:
        texts = ["" if AMENDMENT_MARK.fullmatch(text) else text for text in map(text_of, row)]
        kind = row_kind(texts)
        is_page_frame = next(row.iter("table", "ul", "ol", "pre", "form", *HEADINGS), None) is not None
        if kind is RowKind.LAYOUT or (kind is RowKind.DATA and is_page_frame) or any(c.tag not in CELLS for c in row):
            self._add_content(row, setting)
            return
        last = max(index for index, text in enumerate(texts) if text)
        self._add_text(row.text, setting)
        for index, cell in enumerate(row):
            count = len(self.paragraphs)
            if kind is RowKind.DATA and self._pieces:
                self._add_text(" | ", setting)
            self._add(cell, replace(setting, is_in_row=kind is RowKind.DATA))
            if index < last and len(self.paragraphs) == count + 1:
                if kind is RowKind.NUMBERED:
                    self.paragraphs[-1].is_number = True
                elif kind is RowKind.CAPTIONED and not self.paragraphs[-1].notes:
                    self._next.line.caption = self.paragraphs.pop().text
            self._add_text(cell.tail, setting)

    def _leave_out(self, reason: str, element: Element) -> None:
        self.apart.add(element)
        if words := text_of(element):
            self._findings.leave_out(reason, words)
            self._needs_gap = True

    def _add_text(self, text: str | None, setting: Setting) -> None:
        if not text:
            return
        for index, part in enumerate(text.split("\n") if setting.is_preformatted else [text]):
            if index:
                self._break(setting, is_within_block=True)
            if self._needs_gap and self._pieces and self._pieces[-1][0][-1] not in "[(" and re.match(r"[\w(“‘]", part):
                part = f" {part}"
            if part.strip() or (part and self._pieces):
                self._pieces.append((part, setting))
                self._needs_gap = False

    def _break(self, setting: Setting, is_within_block: bool = False) -> None:
        if setting.is_in_row:
            self._add_text(" ", replace(setting, is_preformatted=False))
        else:
            had_words = bool(self._pieces)
            self._end_paragraph()
            self._next.follows_break = is_within_block and had_words

    def _end_paragraph(self) -> None:
        if not self._pieces:
            return
        pieces = self._pieces
        paragraph = self._next
        first = self._pieces[0][1]
        self._pieces, self._next = [], Paragraph(Line(""), first.block)
        paragraph.line = replace(
            paragraph.line,
            text=tidy("".join(text for text, _ in pieces)),
            bold=_bold_opening(pieces),
            rank=first.rank,
            style=tidy(f"{first.block_style} {first.inline_style}"),
            is_centred=first.is_centred,
        )
        paragraph.block, paragraph.regions = first.block, first.regions
        paragraph.is_preformatted = first.is_preformatted
        paragraph.unlinked_words = sum(len(words_in(text)) for text, setting in pieces if setting.link is None)
        paragraph.links = len({setting.link for _, setting in pieces} - {None})
        paragraph.leads_to = "" if first.link is None else fragment_of(first.link)
        self.paragraphs.append(paragraph)


def _is_whole_heading(words: str, setting: Setting) -> bool:
    """A heading may be a button that unfolds its text, or have one beside it."""
    return bool(setting.rank) and len(setting.block) <= 2 and text_of(setting.block) == words


def _bold_opening(pieces: Sequence[tuple[str, Setting]]) -> str:
    """A link within bold words need not be bold itself."""
    end = 0
    for index, (text, setting) in enumerate(pieces):
        if setting.is_bold:
            end = index + 1
        elif text.strip() and (setting.link is None or not end):
            break
    return tidy("".join(text for text, _ in pieces[:end]))

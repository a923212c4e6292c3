"""The paragraphs, tables, text boxes and notes of a Word file, as lines in reading order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.layout import LONGEST_MARGINAL_HEADING, RowKind, row_kind
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element, name_of, tidy
from lexweave.formats.codes.ooxml.numbering import LIST_LEVELS, Marker, Numbering
from lexweave.formats.codes.ooxml.properties import Styles, first_found, is_on, value, whole_number
from lexweave.formats.codes.ooxml.runs import CONTENTS, Content, Runs, reason_of

_CONTENTS_STYLE = re.compile(r"toc ?(\d|heading)|table of (figures|authorities)")


class Body:
    def __init__(
        self, styles: Styles, numbering: Numbering, notes: dict[tuple[str, str], Element], findings: Findings
    ) -> None:
        self._styles = styles
        self._numbering = numbering
        self._findings = findings
        self.uncited_notes = notes
        self.runs = Runs(styles)

    def lines(self, holder: Element) -> list[Line]:
        """One for each paragraph."""
        lines: list[Line] = []
        content = Content()
        blocks = list(self._children(holder, ("p", "tr")))
        for block in blocks:
            if name_of(block) == "tr":
                lines += self._row(block)
                continue
            styles = self._styles.of_paragraph(block)
            reason = CONTENTS if _CONTENTS_STYLE.match(value(styles[:1], "name").lower()) else ""
            is_contents = bool(reason) or self.runs.is_in_contents
            more = self.runs.content(block, styles, reason)
            content = Content(
                content.pieces + more.pieces,
                content.notes + more.notes,
                content.text_boxes + more.text_boxes,
                content.size or more.size,
            )
            # Without its mark a paragraph runs on into the next, and takes no number.
            is_mark_deleted = any(first_found([block], f"pPr/rPr/{name}") is not None for name in ("del", "moveFrom"))
            if content.pieces and is_mark_deleted and block is not blocks[-1]:
                continue
            if content.pieces or not (is_mark_deleted or is_contents or is_on([block], "pPr/rPr/vanish")):
                lines += self._paragraph(block, styles, content)
            content = Content()
        return lines

    def _children(self, holder: Element, names: Sequence[str]) -> Iterator[Element]:
        """Through tables, content controls and tracked insertions."""
        for child in holder:
            if reason := reason_of(child):
                self.runs.leave_out(child, reason)
            elif name_of(child) in names:
                yield child
            elif name_of(child) != "Fallback":
                yield from self._children(child, names)

    def _paragraph(self, paragraph: Element, styles: Sequence[Element], content: Content) -> list[Line]:
        marker, chain = self._numbering.next_marker(paragraph, styles), [paragraph, *styles]
        self._findings.words.enter(marker.text)
        text = _numbered(marker, "".join(words for words, _ in content.pieces))
        bold = "".join(words for words, _ in takewhile(lambda piece: piece[1] or not piece[0].strip(), content.pieces))
        is_bold = bold.strip() or marker.is_bold or (marker.text and is_on(chain[:1], "pPr/rPr/b"))
        style = [value(styles[:1], "name"), content.size, f"list {marker.depth + 1}" if marker.text else ""]
        model = Line("", style=tidy(" ".join(style)), is_centred=value(chain, "pPr/jc") == "center")
        bold_lines = _broken(_numbered(marker, bold)) if is_bold else []
        lines = [replace(model, text=words) for words in _broken(text)]
        for line, opening in zip(lines, bold_lines, strict=False):
            line.bold = opening
        if lines:
            lines[0].rank = _rank(paragraph, styles)
        for box in content.text_boxes:
            boxed = self.lines(box)
            if lines and not lines[0].caption and len(boxed) == 1 and _is_marginal_heading(boxed[0], lines[0]):
                lines[0].caption = boxed[0].text
            else:
                lines += boxed
        # Word allows no note within a note, and a chain of them in a damaged file would have no end.
        is_in_note = next(paragraph.iterancestors("{*}footnote", "{*}endnote"), None) is not None
        for key in () if is_in_note else content.notes:
            if (note := self.uncited_notes.pop(key, None)) is not None:
                words = " ".join(f"{line.caption} {line.text}" for line in self.lines(note))
                lines.append(Line(tidy(words), is_note=True))
        return lines

    def _row(self, row: Element) -> list[Line]:
        cells = [self.lines(cell) for cell in self._children(row, ("tc",))]
        notes = [line for cell in cells for line in cell if line.is_note]
        texts = [tidy(" ".join(f"{line.caption} {line.text}" for line in cell if not line.is_note)) for cell in cells]
        kind = row_kind(texts)
        if kind is RowKind.LAYOUT or (kind is RowKind.DATA and any(line.rank for cell in cells for line in cell)):
            return [line for cell in cells for line in cell]
        if kind is RowKind.DATA:
            return [Line(" | ".join(texts)), *notes]
        last = max(index for index, text in enumerate(texts) if text)
        beside = tidy(" ".join(texts[:last]))
        first, *others = (line for line in cells[last] if not line.is_note)
        if kind is RowKind.CAPTIONED:
            first.caption = tidy(f"{beside} {first.caption}")
        else:
            number = next(line for cell in cells for line in cell if not line.is_note)
            first.text = f"{beside} {first.text}"
            first.bold = tidy(f"{beside} {first.bold}") if first.bold or number.bold else ""
            first.rank = first.rank or number.rank
        return [first, *others, *notes]


def _numbered(marker: Marker, text: str) -> str:
    # "Section 1" and "Fees" must not become "1Fees", even where the list asks for no gap.
    would_merge = marker.text[-1:].isalnum() and marker.text[-1:].isascii() and text[:1].isalnum()
    return f"{marker.text}{' ' if would_merge else marker.gap}{text}"


def _broken(text: str) -> list[str]:
    return [tidy(line) for line in text.split("\n") if line.strip()]


def _rank(paragraph: Element, styles: Sequence[Element]) -> int:
    if not (level := value([paragraph], "pPr/outlineLvl")):
        if built_in := re.fullmatch(r"heading ([1-9])", value(styles[:1], "name").lower()):
            return int(built_in[1])
        level = value(styles, "pPr/outlineLvl")
    # The tenth level is body text.
    depth = whole_number(level, LIST_LEVELS)
    return depth + 1 if depth < LIST_LEVELS else 0


def _is_marginal_heading(boxed: Line, beside: Line) -> bool:
    is_label = len(boxed.text) <= LONGEST_MARGINAL_HEADING and not re.search(r"\d", boxed.text) and not boxed.caption
    return is_label and beside.text[0].isdigit()

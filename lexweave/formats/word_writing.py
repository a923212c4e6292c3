"""Writing a Word document whose look lies in named styles, so that its reader can restyle it and navigate it."""

import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

LATIN_FONT = "Times New Roman"
CHINESE_FONT, CHINESE_HEADING_FONT = "SimSun", "SimHei"
BLUE, GREY = RGBColor(0x1F, 0x4E, 0x79), RGBColor(0x55, 0x55, 0x55)
RED, GREEN = RGBColor(0xA0, 0x26, 0x20), RGBColor(0x1D, 0x63, 0x40)
TEXT_WIDTH_MM = 160
HEADING_POINTS = {"Title": 22, "Heading 1": 15, "Heading 2": 13, "Heading 3": 11.5, "Heading 4": 11}
INDENT_MM, DEEPEST_INDENT = 8, 6
LONGEST_PROPERTY = 255
# XML has no way to write these, and Word refuses a file that holds one.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)


class Strong(NamedTuple):
    text: str


class Removed(NamedTuple):
    text: str


class Added(NamedTuple):
    text: str


class Link(NamedTuple):
    """Only a web address becomes a link. Word would also open files and programs."""

    text: str
    url: str


Piece = str | Strong | Removed | Added | Link


class WordDocument:
    """Takes any text. Its pages are A4, and each has the `footer` and its number."""

    def __init__(self, title: str, author: str, footer: str) -> None:
        self._document = docx.Document()
        self._set_properties(title, author)
        self._set_styles()
        self._set_pages(footer)
        # Looked up once, since python-docx searches the styles and the body anew for each paragraph.
        self._style_ids = {style.name: style.style_id for style in self._document.styles}
        self._end = self._document.element.body.get_or_add_sectPr()
        self._add("Title", title)

    def heading(self, text: str, level: int = 1) -> None:
        self._add(f"Heading {level}", text)

    def paragraph(self, *pieces: Piece) -> None:
        self._add("Body Text", *pieces)

    def note(self, *pieces: Piece) -> None:
        """Small print, such as a source."""
        self._add("Note", *pieces)

    def warning(self, *pieces: Piece) -> None:
        self._add("Warning", *pieces)

    def bullet(self, *pieces: Piece) -> None:
        self._add("List Bullet", *pieces)

    def quotation(self, text: str) -> None:
        """A paragraph for each line. The tabs with which a line opens indent it, as they do a subsection."""
        for line in filter(str.strip, text.splitlines()):
            paragraph = self._add("Quote", line.strip())
            if depth := min(len(line) - len(line.lstrip("\t")), DEEPEST_INDENT):
                paragraph.paragraph_format.left_indent = Mm(INDENT_MM * (depth + 1))

    def particulars(self, entries: Iterable[tuple[str, Piece]]) -> None:
        """Names with their values beside them, as at the head of a memo."""
        for name, value in entries:
            self._add("Particulars", Strong(name), "\t", value)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[float]) -> None:
        """`widths` are the columns' proportions. The header is repeated on each page."""
        table = self._document.add_table(0, len(header), style="Table Grid")
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Mm(TEXT_WIDTH_MM * width / sum(widths))
        for texts in (header, *rows):
            row = table.add_row()
            for cell, text in zip(row.cells, texts, strict=True):
                cell.paragraphs[0].add_run(_writable(text)).bold = texts is header
            if texts is header:
                row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))

    def content(self) -> bytes:
        file = io.BytesIO()
        self._document.save(file)
        return file.getvalue()

    def _add(self, style: str, *pieces: Piece) -> Paragraph:
        paragraph = Paragraph(OxmlElement("w:p"), self._document)  # type: ignore[arg-type]
        self._end.addprevious(paragraph._p)
        paragraph._p.style = self._style_ids[style]
        for piece in pieces:
            run = paragraph.add_run(_writable(piece if isinstance(piece, str) else piece.text))
            if isinstance(piece, Strong | Removed | Added):
                run._r.style = self._style_ids[type(piece).__name__]
            elif isinstance(piece, Link) and _WEB_ADDRESS.match(piece.url):
                run._r.style = self._style_ids["Hyperlink"]
                address = quote(piece.url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
                relation = self._document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                link: Any = OxmlElement("w:hyperlink", {qn("r:id"): relation})
                paragraph._p.append(link)
                link.append(run._r)
        return paragraph

    def _set_properties(self, title: str, author: str) -> None:
        properties = self._document.core_properties
        properties.title = _writable(title)[:LONGEST_PROPERTY]
        properties.author = properties.last_modified_by = _writable(author)[:LONGEST_PROPERTY]
        properties.created = properties.modified = datetime.now(UTC)
        properties.comments = ""
        # The template is from Word 2010, and would open in compatibility mode, with Japanese as its Asian language.
        settings = self._document.settings.element
        for mode in settings.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), "15")
        for languages in (*settings.xpath("w:themeFontLang"), *self._document.styles.element.xpath("//w:lang")):
            languages.set(qn("w:eastAsia"), "zh-CN")

    def _set_styles(self) -> None:
        styles = self._document.styles
        for name in ("Note", "Warning", "Particulars"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True)
        link.font.color.rgb = BLUE
        link.font.underline = True
        removed, added = (styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font for name in ("Removed", "Added"))
        removed.strike, removed.color.rgb = True, RED
        added.underline, added.color.rgb = True, GREEN

        _set_font(styles["Normal"], 11, CHINESE_FONT)
        styles["Normal"].paragraph_format.space_after = Pt(6)
        for name, points in HEADING_POINTS.items():
            _set_font(styles[name], points, CHINESE_HEADING_FONT)
            styles[name].font.color.rgb = BLUE
            styles[name].paragraph_format.space_after = Pt(6)
        styles["Heading 1"].paragraph_format.space_before = Pt(18)
        # Chinese has no italics, and a slanted page of law is hard to read in any language.
        styles["Quote"].font.italic = styles["Heading 4"].font.italic = False
        styles["Quote"].paragraph_format.left_indent = styles["Quote"].paragraph_format.right_indent = Mm(INDENT_MM)
        for name in ("Note", "Footer"):
            styles[name].font.size = Pt(9)
            styles[name].font.color.rgb = GREY
        styles["Warning"].font.bold = True
        shading = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:color"): "auto", qn("w:fill"): "FBF1D6"})
        styles["Warning"].element.get_or_add_pPr().append(shading)
        particulars = styles["Particulars"].paragraph_format
        particulars.left_indent = Mm(35)
        particulars.first_line_indent = Mm(-35)
        particulars.space_after = Pt(2)

    def _set_pages(self, footer: str) -> None:
        section = self._document.sections[0]
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm(25)
        line = section.footer.paragraphs[0]
        line.alignment = WD_ALIGN_PARAGRAPH.CENTER
        line.add_run(f"{_writable(footer)} · ")
        number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
        number.append(line.add_run("1")._r)
        line._p.append(number)


def _set_font(style: ParagraphStyle, points: float, chinese_font: str) -> None:
    style.font.size = Pt(points)
    fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
    # The template names the theme's fonts, which would win over these.
    fonts.attrib.clear()
    for script, font in (("ascii", LATIN_FONT), ("hAnsi", LATIN_FONT), ("cs", LATIN_FONT), ("eastAsia", chinese_font)):
        fonts.set(qn(f"w:{script}"), font)


def _writable(text: str) -> str:
    """Every kind of line break stays one, and what XML cannot hold shows as a replacement character."""
    return _NOT_XML.sub("\ufffd", "\n".join(text.splitlines()))

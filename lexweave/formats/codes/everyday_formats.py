"""The readers of formats that were not made for law: Word, web pages, tables, Markdown and text."""

import re

from lexweave.formats.codes import html
from lexweave.formats.codes.files import WORD_PART, WORKBOOK_PART
from lexweave.formats.codes.markdown import markdown_lines, plain_lines
from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.reader import MARKDOWN_SUFFIXES, LawFile, Lines, NotLaw, Reader
from lexweave.formats.codes.web.archives import archived_page, is_web_archive
from lexweave.formats.codes.web.page import page_lines
from lexweave.formats.codes.word import word_lines
from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.tables import MissingColumns

ROW_SUFFIXES = ("json", "jsonl", "ndjson", "csv", "tsv")


def _read_word(file: LawFile) -> Lines:
    return Lines(word_lines(file.name, file.archive, file.findings))


def _read_page(file: LawFile, root: Element) -> Lines:
    title, lines = page_lines(file.name, root, file.findings)
    if not lines:
        raise NotLaw(
            f"{file.name}: the page has no text but its menus. If a script or a frame fetches the law, "
            "save the page from the browser as a single file (.mhtml), or print it to PDF."
        )
    return Lines(lines, title)


def _read_web_archive(file: LawFile) -> Lines:
    return _read_page(file, html.parse_html(file.name, archived_page(file.name, file.content)))


def _is_text(file: LawFile) -> bool:
    return not file.is_zip and not file.is_markup


def _is_markdown(file: LawFile) -> bool:
    return _is_text(file) and (file.suffix in MARKDOWN_SUFFIXES or file.opening.startswith(b"["))


def _is_rows(file: LawFile) -> bool:
    if not _is_text(file):
        return file.has_part(WORKBOOK_PART)
    if file.suffix in ROW_SUFFIXES or re.match(rb"\[?\s*{", file.opening):
        return True
    if _is_markdown(file) or not file.text:
        return False
    # Under any other name, only its header tells a table from text.
    try:
        return file.rows is not None
    except MissingColumns:
        return False


def _read_rows(file: LawFile) -> list[ProvisionRow]:
    for row in file.rows:
        file.findings.words.enter(f"{row.heading} {row.text}")
    return file.rows


def _read_markdown(file: LawFile) -> Lines:
    title, lines = markdown_lines(file.text, file.findings)
    return Lines(lines, title)


def _read_text(file: LawFile) -> Lines:
    file.findings.words.enter(file.text)
    return Lines(plain_lines(file.text))


WORD = Reader("Word", lambda file: file.has_part(WORD_PART), _read_word)
CIC = Reader(
    "Code Improvement Commission",
    lambda file: file.is_html and html.is_cic(file.html),
    lambda file: html.read_cic(file.name, file.html, file.findings),
)
HTML = Reader("HTML", lambda file: file.is_html, lambda file: _read_page(file, file.html))
WEB_ARCHIVE = Reader("web archive", lambda file: is_web_archive(file.opening), _read_web_archive)
ROWS = Reader("rows", _is_rows, _read_rows)
MARKDOWN = Reader("Markdown", _is_markdown, _read_markdown)
TEXT = Reader("text", _is_text, _read_text)

"""Any files of law to rows: each is recognised by its content, and handed to its reader."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lexweave.errors import InvalidInput
from lexweave.formats.codes import html
from lexweave.formats.codes.akoma_ntoso import read_akoma_ntoso
from lexweave.formats.codes.assembly import assemble, edition_in_name, sources_named
from lexweave.formats.codes.dc_library import read_dc_library
from lexweave.formats.codes.documents import Document, Findings
from lexweave.formats.codes.files import WORD_PART, WORKBOOK_PART, Files, is_index, natural_order
from lexweave.formats.codes.markdown import Line, markdown_lines, plain_lines
from lexweave.formats.codes.markup import name_of, parse_xml
from lexweave.formats.codes.prose import Prose, read_prose
from lexweave.formats.codes.rows import Rows
from lexweave.formats.codes.state_decoded import read_state_decoded
from lexweave.formats.codes.uslm import read_uslm
from lexweave.formats.codes.word import word_lines
from lexweave.formats.provisions import ProvisionRow, read_provisions
from lexweave.formats.reading import Columns, decoded
from lexweave.formats.sources import Source
from lexweave.formats.tables import MissingColumns
from lexweave.formats.zips import ZIP_MAGIC, open_zip
from lexweave.ml.monitor import SILENT, Monitor

ROW_SUFFIXES = ("json", "jsonl", "ndjson", "csv", "tsv")
MARKDOWN_SUFFIXES = ("md", "markdown")
UNREAD_SUFFIXES = ("pdf", "doc", "rtf", "png", "jpg", "jpeg", "gif", "svg", "css", "js", "xsd", "xsl", "dtd", "py")


class NotLaw(InvalidInput):
    """In a folder or a zip, such a file is skipped."""


@dataclass
class Reading:
    rows: list[ProvisionRow] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    repeats: int = 0


def read_code(
    sources: Sequence[Source],
    jurisdiction: str = "",
    code: str = "",
    edition: str = "",
    columns: Columns | None = None,
    monitor: Monitor = SILENT,
) -> Reading:
    """The names fill what rows leave out. Those that a publisher's file only implies give way to them."""
    reader = _Reader(sources, (jurisdiction, code, edition), columns or {})
    reading, findings = reader.reading, reader.reading.findings
    for done, (source, was_named) in enumerate(reader.files):
        monitor.progress(done / len(reader.files), f"Reading {source}")
        try:
            findings.formats[reader.read(source, was_named)] += 1
        except (NotLaw, MissingColumns) as error:
            if was_named:
                raise
            findings.skipped.append(str(error).removesuffix("."))
    editions = defaultdict(list)
    for document in sorted([*reader.documents, *assemble(reader.prose)], key=lambda own: natural_order(own.order)):
        if not (place := jurisdiction or document.jurisdiction):
            raise InvalidInput(f"{document.source}: the file names no jurisdiction; give one for the whole import.")
        editions[place, code or document.code, *_edition_of(document, edition)].append(document)
    for about, documents in editions.items():
        rows = Rows(sources_named([document.source for document in documents]), *about)
        for document in documents:
            rows.add(document)
        reading.rows += rows.by_id.values()
        reading.repeats += rows.repeats
    if not reading.rows and findings.skipped:
        raise InvalidInput(f"No law was found. {findings.skipped[0]}.")
    findings.history_notes = sum(len(row.history.splitlines()) for row in reading.rows)
    return reading


def _edition_of(document: Document, given: str) -> tuple[str, str, bool]:
    """Its name, its day, and whether the name is a timestamp. A day that a person gave comes before the file's."""
    if name := edition_in_name(document.source) or given:
        return name, "" if re.search(r"\d{4}-\d\d-\d\d", name) else document.effective, False
    # A day that is only in the name gives way to an admin's correction when the file is imported again.
    if document.effective == document.edition and document.effective:
        return document.edition, "", False
    return document.edition, document.effective, document.is_edition_a_timestamp


class _Reader:
    def __init__(self, sources: Sequence[Source], defaults: tuple[str, str, str], columns: Columns) -> None:
        self.reading, self._defaults, self._columns = Reading(), defaults, columns
        self.findings = self.reading.findings
        self.files = Files(sources, self.findings)
        self.documents: list[Document] = []
        self.prose: list[Prose] = []

    def read(self, source: Source, was_named: bool) -> str:
        """Returns the name of its format."""
        name = source.name
        suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
        if suffix in UNREAD_SUFFIXES:
            raise NotLaw(f"{name}: .{suffix} files are not read; save the law as text or as .docx.")
        content = self.files.read(source)
        if content.startswith(ZIP_MAGIC):
            archive = open_zip(name, content)
            if WORD_PART in archive.namelist():
                return self._add_prose("Word", name, word_lines(name, archive, self.findings), was_named)
            if WORKBOOK_PART not in archive.namelist():
                raise NotLaw(f"{name}: a zip that is itself packed is not opened.")
            return self._add_rows(source, content)
        # Enough to see the first characters in any encoding.
        opening = content[:4000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if opening.startswith(b"<") and suffix not in MARKDOWN_SUFFIXES:
            is_html = suffix in ("html", "htm") or re.search(rb"<html|<!doctype html", opening, re.IGNORECASE)
            return self._add_html(name, content, was_named) if is_html else self._add_xml(source, content)
        if suffix in ROW_SUFFIXES or re.match(rb"\[?\s*{", opening):
            return self._add_rows(source, content)
        try:
            text = decoded(name, content)
        except InvalidInput as error:
            raise NotLaw(str(error)) from error
        if suffix not in MARKDOWN_SUFFIXES and not opening.startswith(b"["):
            with suppress(MissingColumns):
                return self._add_rows(source, content)
            return self._add_prose("text", name, plain_lines(text), was_named)
        title, lines = markdown_lines(text)
        return self._add_prose("Markdown", name, lines, was_named, title)

    def _add_rows(self, source: Source, content: bytes) -> str:
        self.reading.rows += read_provisions(source.holding(content), *self._defaults, self._columns)
        return "rows"

    def _add_xml(self, source: Source, content: bytes) -> str:
        root = parse_xml(source.name, content)
        if "/uslm" in str(root.tag):
            format, document = "USLM", read_uslm(source.name, root, self.findings)
        elif name_of(root) == "akomaNtoso":
            format, document = "Akoma Ntoso", read_akoma_ntoso(source.name, root, self.findings)
        elif "dccouncil" in str(root.tag) or "open.law" in str(root.tag):
            format, document = "DC library", read_dc_library(source, root, self.files)
        elif root.tag == "law":
            format, document = "State Decoded", read_state_decoded(source.name, root, self.findings)
        else:
            raise NotLaw(f"{source}: <{name_of(root)}> is not USLM, Akoma Ntoso, State Decoded or DC library XML.")
        self.documents.append(document)
        return format

    def _add_html(self, name: str, content: bytes, was_named: bool) -> str:
        root = html.parse_html(name, decoded(name, content))
        if html.is_cic(root):
            self.documents.append(html.read_cic(name, root, self.findings))
            return "Code Improvement Commission"
        lines = [line for text in html.html_lines(root, self.findings) for line in (Line(text.strip()), Line(""))]
        return self._add_prose("HTML", name, lines, was_named)

    def _add_prose(self, format: str, name: str, lines: Sequence[Line], was_named: bool, title: str = "") -> str:
        prose = read_prose(name, lines, self.findings, title, is_index(name))
        # A README has headings too, but none with a number.
        if not any(was_named or heading.number for heading in prose.headings):
            raise NotLaw(
                f'{name}: no heading such as "Chapter 2", "§ 12-3" or "第一条", nor a table with "id" and "text".'
            )
        self.prose.append(prose)
        return format

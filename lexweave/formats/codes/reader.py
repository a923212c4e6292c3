"""What a reader of one format is given, and what it gives back."""

import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from lexweave.errors import InvalidInput
from lexweave.formats.codes import html
from lexweave.formats.codes.documents import Document, Findings
from lexweave.formats.codes.files import Files
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element, name_of, parse_xml
from lexweave.formats.provisions import ProvisionRow, read_provisions
from lexweave.formats.reading import Columns, decoded
from lexweave.formats.sources import Source
from lexweave.formats.zips import ZIP_MAGIC, open_zip

MARKDOWN_SUFFIXES = ("md", "markdown")
# Enough to see the first element in any encoding.
OPENING_BYTES = 4000


class NotLaw(InvalidInput):
    """In a folder or a zip, such a file is skipped."""


@dataclass
class Lines:
    """Of a format that has no structure of its own, so that its headings must be inferred."""

    lines: Sequence[Line]
    # The one that the file gives itself apart from its text.
    title: str = ""


@dataclass
class LawFile:
    """One file of an import. Each view of its content is made once, however many readers look at it."""

    source: Source
    files: Files
    # The jurisdiction, code and edition that were given for the whole import.
    defaults: tuple[str, str, str]
    columns: Columns

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def suffix(self) -> str:
        return self.name.lower().removesuffix(".gz").rpartition(".")[2]

    @property
    def findings(self) -> Findings:
        return self.files.findings

    @cached_property
    def content(self) -> bytes:
        return self.files.read(self.source)

    @cached_property
    def opening(self) -> bytes:
        return self.content[:OPENING_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")

    @cached_property
    def text(self) -> str:
        try:
            return decoded(self.name, self.content)
        except InvalidInput as error:
            raise NotLaw(str(error)) from error

    @property
    def is_zip(self) -> bool:
        return self.content.startswith(ZIP_MAGIC)

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        return open_zip(self.name, self.content)

    def has_part(self, name: str) -> bool:
        return self.is_zip and name in self.archive.namelist()

    @property
    def is_markup(self) -> bool:
        return self.opening.startswith(b"<") and self.suffix not in MARKDOWN_SUFFIXES

    @cached_property
    def is_html(self) -> bool:
        """XHTML is HTML too, with or without an XML declaration."""
        is_declared = re.search(rb"<html[\s>]|<!doctype html", self.opening, re.IGNORECASE) is not None
        return self.is_markup and (is_declared or self.suffix in ("html", "htm", "xhtml"))

    @cached_property
    def html(self) -> Element:
        return html.parse_html(self.name, decoded(self.name, self.content))

    @cached_property
    def xml(self) -> Element:
        return parse_xml(self.name, self.content)

    @property
    def root_tag(self) -> str:
        """With its namespace. It is empty unless the file is XML."""
        return str(self.xml.tag) if self.is_markup and not self.is_html else ""

    @property
    def root_name(self) -> str:
        return name_of(self.xml) if self.root_tag else ""

    @cached_property
    def rows(self) -> list[ProvisionRow]:
        return list(read_provisions(self.source.holding(self.content), *self.defaults, self.columns))


@dataclass(frozen=True)
class Reader:
    # The format's, as the preview shows it.
    name: str
    recognises: Callable[[LawFile], bool]
    # It enters all the file's words in `findings.words`, and leaves out with a reason whatever it drops.
    read: Callable[[LawFile], Document | Lines | list[ProvisionRow]]


def xml_reader(
    name: str, recognises: Callable[[LawFile], bool], read: Callable[[str, Element, Findings], Document]
) -> Reader:
    return Reader(name, recognises, lambda file: read(file.name, file.xml, file.findings))

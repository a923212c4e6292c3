"""Any files of law to rows: each is recognised by its content, and handed to its reader."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexweave.errors import InvalidInput
from lexweave.formats.codes.assembly import assemble, edition_in_name, sources_named
from lexweave.formats.codes.documents import Document, Findings
from lexweave.formats.codes.files import Files, is_index, natural_order
from lexweave.formats.codes.marking import marked_shapes
from lexweave.formats.codes.mending import Mender
from lexweave.formats.codes.prose import Prose, read_prose
from lexweave.formats.codes.reader import LawFile, Lines, NotLaw
from lexweave.formats.codes.registry import reader_of
from lexweave.formats.codes.rows import Rows
from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.reading import Columns
from lexweave.formats.sources import Source
from lexweave.formats.tables import MissingColumns
from lexweave.ml.monitor import SILENT, Monitor

__all__ = ["NotLaw", "Reading", "read_code"]


@dataclass
class Reading:
    rows: list[ProvisionRow] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    repeats: int = 0
    # So many of the first rows came as rows, and not from a tree.
    ready_made: int = 0
    # The content of each file that has pages, by its name.
    paged_files: dict[str, bytes] = field(default_factory=dict)


def read_code(
    sources: Sequence[Source],
    jurisdiction: str = "",
    code: str = "",
    edition: str = "",
    columns: Columns | None = None,
    monitor: Monitor = SILENT,
    mender: Mender | None = None,
) -> Reading:
    """The names fill what rows leave out. Those that a publisher's file only implies give way to them."""
    mender = mender or Mender()
    reader = _Reader(sources, (jurisdiction, code, edition), columns or {}, mender)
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
    for document in sorted([*reader.documents, *assemble(reader.prose)], key=lambda tree: natural_order(tree.order)):
        if not (key := jurisdiction or document.jurisdiction):
            raise InvalidInput(f"{document.source}: the file names no jurisdiction; give one for the whole import.")
        editions[key, code or document.code, *_edition_of(document, edition)].append(document)
    reading.ready_made = len(reading.rows)
    for about, documents in editions.items():
        mender.mend(about[0], about[1], documents, findings)
        rows = Rows(sources_named([document.source for document in documents]), *about, words=findings.words)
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
    def __init__(
        self, sources: Sequence[Source], defaults: tuple[str, str, str], columns: Columns, mender: Mender
    ) -> None:
        self._mender = mender
        self.reading = Reading()
        self._defaults = defaults
        self._columns = columns
        self.findings = self.reading.findings
        self.files = Files(sources, self.findings)
        self.documents: list[Document] = []
        self.prose: list[Prose] = []

    def read(self, source: Source, was_named: bool) -> str:
        """Returns the name of its format."""
        file = LawFile(source, self.files, self._defaults, self._columns)
        reader = reader_of(file)
        content = reader.read(file)
        if isinstance(content, Document):
            self.documents.append(content)
        elif isinstance(content, Lines):
            self._add_prose(file.name, content, was_named)
            if any(line.page for line in content.lines):
                self._keep_paged(file)
                self._mender.paged_lines[file.name] = content.lines
        else:
            self.reading.rows += content
        return reader.name

    def _keep_paged(self, file: LawFile) -> None:
        if self.reading.paged_files.setdefault(file.name, file.content) != file.content:
            raise InvalidInput(f"{file.name}: two different files have this name, so their pages cannot be told apart.")

    def _may_be_mended(self, prose: Prose) -> bool:
        """Corrections can give sections to a text in which none was found."""
        jurisdiction, code, _ = self._defaults
        has_corrections = self._mender.corrections_of(jurisdiction, code or next(assemble([prose])).code)
        return bool(prose.pieces and (self._mender.is_previewed or has_corrections))

    def _add_prose(self, name: str, content: Lines, was_named: bool) -> None:
        shapes = marked_shapes(self._mender, name, content, *self._defaults[:2])
        prose = read_prose(name, content.lines, self.findings, content.title, is_index(name), shapes)
        # A README has headings too, but none with a number.
        has_headings = any(was_named or heading.number for heading in prose.headings)
        if not (has_headings or (was_named and self._may_be_mended(prose))):
            raise NotLaw(
                f'{name}: no heading such as "Chapter 2", "§ 12-3" or "第一条", nor a table with "id" and "text".'
            )
        self.prose.append(prose)

"""Word files as lines, with the numbers that Word itself would give their lists and headings."""

import re
import zipfile

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.files import WORD_PART
from lexweave.formats.codes.layout import attach_captions, clear_body_style
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element, name_of, parse_xml
from lexweave.formats.codes.ooxml.body import Body
from lexweave.formats.codes.ooxml.numbering import Numbering
from lexweave.formats.codes.ooxml.properties import Styles, attribute
from lexweave.formats.zips import read_part

_LEFT_OUT_PARTS = {r"word/(header|footer)\d*\.xml": "lines of headers and footers", r"word/comments\.xml": "comments"}


def word_lines(name: str, archive: zipfile.ZipFile, findings: Findings) -> list[Line]:
    def parts(pattern: str) -> list[Element]:
        found = (part for part in archive.infolist() if re.fullmatch(pattern, part.filename))
        return [parse_xml(name, read_part(name, archive, part)) for part in found]

    def entries(pattern: str) -> list[Element]:
        return [entry for part in parts(pattern) for entry in part]

    styles = Styles(entries(r"word/styles\.xml"))
    numbering = Numbering(entries(r"word/numbering\.xml"), styles)
    documents, notes = parts(re.escape(WORD_PART)), entries(r"word/(foot|end)notes\.xml")
    body = Body(styles, numbering, {(name_of(note), attribute(note, "id")): note for note in notes}, findings)
    lines = [line for document in documents for line in body.lines(document) if line.text]
    for note in body.uncited_notes.values():
        body.runs.leave_out(note, "footnotes of what was left out")
    for pattern, reason in _LEFT_OUT_PARTS.items():
        for part in parts(pattern):
            body.runs.leave_out(part, reason)
            body.runs.account_for(part, findings)
    for part in (*documents, *notes):
        body.runs.account_for(part, findings)
    findings.warnings += [f"{name}: {doubt}" for doubt in _doubts(documents, body, numbering)]
    clear_body_style(lines)
    attach_captions(lines)
    return [line for paragraph in lines for line in (paragraph, Line(""))]


def _doubts(documents: list[Element], body: Body, numbering: Numbering) -> list[str]:
    def count(*names: str) -> int:
        return sum(1 for document in documents for _ in document.iter(*(f"{{*}}{name}" for name in names)))

    doubts = []
    if count("del", "moveFrom", "ins", "moveTo"):
        doubts.append("it has tracked changes, and was read as if they were all accepted. Deleted words are left out.")
    if numbering.unknown_formats:
        doubts.append(f"numbers in the format {min(numbering.unknown_formats)[:40]} are written in digits.")
    if body.runs.uncounted_fields:
        doubts.append("the numbers of its AUTONUM and LISTNUM fields are missing. Save it as PDF and import that.")
    if body.runs.is_in_contents:
        doubts.append("a table of contents is never closed, so all that follows it is left out.")
    if count("blip", "imagedata", "oMath"):
        doubts.append("its pictures are not read, and its equations lose their layout.")
    if count("altChunk", "subDoc"):
        doubts.append("it includes other documents, which were not read. Open it in Word and save it again.")
    return doubts

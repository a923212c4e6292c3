"""The facts of one case, from a Word, PDF or text file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.files import WORD_PART
from lexweave.formats.codes.markdown import Line, plain_lines
from lexweave.formats.codes.paragraphs import ENDED, MARKER, WRAPPED, breaks_off
from lexweave.formats.codes.pdf.reading import pdf_lines
from lexweave.formats.codes.word import word_lines
from lexweave.formats.reading import decoded
from lexweave.formats.record import MAX_TEXT_LENGTH
from lexweave.formats.sources import Source
from lexweave.formats.zips import ZIP_MAGIC, open_zip
from lexweave.ml.text.tokens import is_chinese

# Both are far below a code's limits, because this file is read while its sender waits.
MAX_PAGES = 300
MAX_WORD_TEXT_BYTES = 32 * 2**20
# Of Word before 2007, and of any later Word file that has a password.
_COMPOUND_FILE_MAGIC = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
# The lengths of Chinese lines that were broken only to fit a page.
WRAPPED_CHINESE = range(26, 51)
# Such as 被告：, 二、 or 第二章
_CHINESE_OPENING = re.compile(r"\w{1,8}：|[一二三四五六七八九十\d]{1,3}、|第\w{1,8}[编章节条] ")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


@dataclass(frozen=True)
class FactsFile:
    name: str
    # A line for each paragraph.
    text: str
    # What was left out, or may have been misread.
    notes: list[str]


def read_facts_file(source: Source) -> FactsFile:
    findings = Findings()
    text = _CONTROL.sub("\ufffd", "\n".join(_paragraphs(source.name, source.read(), findings)))
    if not text.strip():
        raise InvalidInput(f"{source}: the file has no text. Pictures of pages are not read; run OCR on them first.")
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidInput(
            f"{source}: the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}; "
            "keep only the facts."
        )
    notes = list(findings.warnings)
    if findings.left_out:
        notes.append(f"{source}: left out: {', '.join(findings.left_out)}.")
    return FactsFile(source.name, text, notes)


def _paragraphs(name: str, content: bytes, findings: Findings) -> list[str]:
    """The content decides the format, as a file's name is often wrong."""
    if not content:
        raise InvalidInput(f"{name}: the file is empty.")
    if content.startswith(ZIP_MAGIC):
        return _unwrapped(_texts(_word_lines(name, content, findings)))
    if content.startswith(_COMPOUND_FILE_MAGIC):
        if _ENCRYPTED_STREAM in content:
            raise InvalidInput(
                f"{name}: the file is encrypted; open it with its password, and save a copy without one."
            )
        raise InvalidInput(f"{name}: the old .doc format is not read; save the file as .docx or PDF.")
    if content.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf"):
        return _texts(pdf_lines(name, content, findings, MAX_PAGES))
    if name.lower().endswith(".txt"):
        return _unwrapped(line.text for line in plain_lines(decoded(name, content)))
    raise InvalidInput(f"{name}: this is no Word (.docx), PDF or text (.txt) file; save it as one of these.")


def _word_lines(name: str, content: bytes, findings: Findings) -> list[Line]:
    archive = open_zip(name, content)
    if WORD_PART not in archive.namelist():
        raise InvalidInput(f"{name}: this is no Word document; save it as .docx or PDF.")
    if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_WORD_TEXT_BYTES:
        raise InvalidInput(
            f"{name}: too long, with more than {MAX_WORD_TEXT_BYTES // 2**20} MB of text and formatting; "
            "keep only the facts."
        )
    return word_lines(name, archive, findings)


def _texts(lines: Iterable[Line]) -> list[str]:
    """A footnote follows its paragraph, and what was read as a marginal heading comes before it."""
    return [text for line in lines for text in (line.caption, line.text) if text]


def _unwrapped(lines: Iterable[str]) -> list[str]:
    """Text that was pasted from a PDF or an e-mail has a break at the end of every line."""
    paragraphs: list[list[str]] = []
    before = ""
    for line in lines:
        if before and line and _goes_on(before, line):
            paragraphs[-1].append(line if is_chinese(before) else f" {line}")
        elif line:
            paragraphs.append([line])
        before = line
    return ["".join(paragraph) for paragraph in paragraphs]


def _goes_on(before: str, line: str) -> bool:
    """Stricter than for a code, where no long line is a heading or a party's name."""
    if ENDED.search(before[-8:]) or MARKER.match(line):
        return False
    if is_chinese(before):
        return len(before) in WRAPPED_CHINESE and not before.endswith("）") and not _CHINESE_OPENING.match(line)
    if line[0].islower() or breaks_off(before):
        return True
    return len(before) in WRAPPED and before.split()[-1].islower() and not MARKER.match(before)

"""The facts of a case, from the files that a litigator has."""

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats import facts_files
from lexweave.formats.facts_files import read_facts_file
from lexweave.formats.sources import Source
from tests.formats.pdfs import Sheets
from tests.formats.test_word import paragraph, run, word_file
from tests.samples import zipped

FIRST = "The parties married in 2011 and lived together in Aldermoor until the husband left the family home in May."
SECOND = "The wife seeks a divorce for adultery, and asks the court to let her keep the house in which she now lives."
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def read(content, name="facts.docx"):
    return read_facts_file(Source(name, None).holding(content if isinstance(content, bytes) else content.read()))


def pdf(pages=1, **options):
    sheets = Sheets(**options)
    for _ in range(pages):
        sheets.paragraph(FIRST)
        sheets.paragraph(SECOND)
        sheets.turn()
    return sheets.content()


def scan():
    sheets = Sheets()
    sheets.picture()
    return sheets.content()


def test_a_pdf_keeps_its_paragraphs_and_joins_its_lines_whatever_its_name():
    assert read(pdf()).text == f"{FIRST}\n{SECOND}"


def test_tracked_deletions_are_left_out_and_said_to_be():
    deleted = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
    file = read(word_file(paragraph(f"{run('He ')}{deleted}<w:ins>{run('often ')}</w:ins>{run('paid.')}")))
    assert file.text == "He often paid."
    assert "tracked changes" in file.notes[0]


@pytest.mark.parametrize(
    ("lines", "paragraphs"),
    [
        (["Facts", "He left the", "house.", "She stayed."], ["Facts", "He left the house.", "She stayed."]),
        (["The parties married in 2011, and in the following year they met", "Mr Low."], None),
        (["He claims", "a) rent", "b) costs"], ["He claims", "a) rent", "b) costs"]),
        ([f"（{'原' * 30}）", "目录"], [f"（{'原' * 30}）", "目录"]),
        (["原" * 30, "告起诉。", "原" * 30, "被告：李四"], ["原" * 30 + "告起诉。", "原" * 30, "被告：李四"]),
    ],
)
def test_lines_that_were_broken_to_fit_a_page_are_joined(lines, paragraphs):
    expected = "\n".join(paragraphs or [" ".join(lines)])
    assert read(word_file("".join(map(paragraph, lines)))).text == expected
    assert read("\r\n".join(lines).encode("utf-16"), "facts.txt").text == expected


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (scan, "a.pdf", "is a scan"),
        (lambda: pdf(encrypt="secret"), "a.pdf", "encrypted"),
        (lambda: pdf(pages=3), "a.pdf", "3 pages, and the limit is 2"),
        (lambda: b"<html>Log in</html>", "a.pdf", "damaged PDF"),
        (lambda: COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "a.docx", "encrypted"),
        (lambda: COMPOUND_FILE, "a.doc", "old .doc"),
        (lambda: word_file(paragraph(FIRST * 3)), "a.docx", "the limit is 300"),
        (lambda: word_file("<w:p/>" * 1000), "a.docx", "too long"),
        (lambda: word_file("<w:p/>"), "a.docx", "no text"),
        (lambda: word_file(paragraph(FIRST)).read()[:60], "a.docx", "damaged"),
        (lambda: zipped({"xl/workbook.xml": "<a/>"}), "a.xlsx", "no Word document"),
        (lambda: b"{\\rtf1 Facts}", "a.rtf", "no Word"),
        (lambda: b"", "a.docx", "empty"),
    ],
)
def test_a_refusal_names_its_cause(monkeypatch, content, name, cause):
    for limit, value in {"MAX_PAGES": 2, "MAX_TEXT_LENGTH": 300, "MAX_WORD_TEXT_BYTES": 5000}.items():
        monkeypatch.setattr(facts_files, limit, value)
    with pytest.raises(InvalidInput, match=cause):
        read(content(), name)

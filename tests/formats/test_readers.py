"""What every member of the registry of readers must do. A new reader adds its sample to `SAMPLES`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.reading import read_code
from lexweave.formats.codes.registry import READERS
from tests.formats.pdfs import Sheets
from tests.formats.publishers_xml import SMALL
from tests.formats.test_markup import FORMATS, seeded, word_file
from tests.samples import source

FIRST, SECOND = "A court may grant a divorce for:", "desertion during two years."
PARAGRAPHS = ["Chapter 2. Divorce", "§ 2-1. Grounds", f"(a) {FIRST}", f"(1) {SECOND}"]
WEB_ARCHIVE = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n"


def pdf_file():
    sheets = Sheets()
    for text in PARAGRAPHS:
        sheets.paragraph(text)
    return source(sheets.content(), "law.pdf")


# Each has a section 2-1 that is headed "Grounds" and says FIRST and SECOND.
SAMPLES = {
    **{name: source(markup.format(FIRST, SECOND), "law") for name, markup in (FORMATS | SMALL).items()},
    "Word": word_file("".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in PARAGRAPHS)),
    "HTML": source("<html><body>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS) + "</body></html>", "law"),
    "web archive": source(WEB_ARCHIVE + "".join(f"<p>{text}</p>" for text in PARAGRAPHS) + "\n--b--\n", "law"),
    "PDF": pdf_file(),
    "rows": source(f"id,number,heading,text\na,2-1,Grounds,{FIRST} {SECOND}\n", "law"),
    "Markdown": source("## {}\n\n### {}\n\n{}\n\n{}\n".format(*PARAGRAPHS), "law.md"),
    "text": source("\n\n".join(PARAGRAPHS), "law"),
}
each_reader = pytest.mark.parametrize("name", [reader.name for reader in READERS])


@each_reader
def test_a_reader_recognises_its_format_and_finds_the_section(name):
    reading = read_code([SAMPLES[name]], "north")
    (section,) = (row for row in reading.rows if row.number == "2-1")
    assert list(reading.findings.formats) == [name]
    assert section.heading == "Grounds"
    assert FIRST in section.text
    assert SECOND in section.text


@each_reader
def test_each_word_is_law_or_a_note_or_left_out_with_a_reason(name):
    reading = read_code([SAMPLES[name]], "north")
    shares = reading.findings.words.shares(reading.rows)
    assert not shares.lost
    assert shares.law >= len(f"{FIRST} {SECOND}".split())


@each_reader
def test_a_reader_enters_its_words_whether_or_not_they_become_rows(name):
    reading = read_code([SAMPLES[name]], "north")
    assert reading.findings.words.shares([]).lost["desertion"] == 1


@each_reader
@seeded
@given(st.data())
def test_damaged_bytes_give_a_tree_or_a_refusal(name, data):
    content = bytearray(SAMPLES[name].read())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 20))] = data.draw(st.binary(max_size=4))
    try:
        rows = read_code([SAMPLES[name].holding(bytes(content))], "north").rows
    except InvalidInput:
        return
    assert {row.parent for row in rows} <= {"", *(row.id for row in rows)}


@pytest.mark.parametrize("file_name", ["law.xhtml", "law.xml"])
def test_xhtml_with_an_xml_declaration_is_html(file_name):
    page = '<?xml version="1.0" encoding="UTF-8"?>\n' + SAMPLES["HTML"].read().decode()
    assert list(read_code([source(page, file_name)], "north").findings.formats) == ["HTML"]


def test_rows_are_wholly_law():
    reading = read_code([SAMPLES["rows"]], "north")
    shares = reading.findings.words.shares(reading.rows)
    assert shares.law == shares.total == 12

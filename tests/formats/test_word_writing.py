"""What the writer makes is read back without its library."""

import io
import zipfile

from lxml import etree

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.word import word_lines
from lexweave.formats.word_writing import Link, Strong, WordDocument


def lines_of(content):
    return [line for line in word_lines("a.docx", zipfile.ZipFile(io.BytesIO(content)), Findings()) if line.text]


def part_of(content, name):
    return zipfile.ZipFile(io.BytesIO(content)).read(name).decode()


def test_headings_quotations_and_page_numbers_are_words_own():
    document = WordDocument("Memo", "Lexweave", "Draft")
    document.heading("Law", 2)
    document.quotation("(a) One.\n\t(1) Two.")
    document.paragraph(Strong("Bold"), " and a good deal that is plain.")
    content = document.content()
    assert [(line.text, line.rank, line.bold) for line in lines_of(content)][1:] == [
        ("Law", 2, "Law"),
        ("(a) One.", 0, ""),
        ("(1) Two.", 0, ""),
        ("Bold and a good deal that is plain.", 0, "Bold"),
    ]
    assert part_of(content, "word/document.xml").count('<w:pStyle w:val="Quote"/>') == 2
    assert 'w:instr="PAGE"' in part_of(content, "word/footer1.xml")
    assert 'w:eastAsia="SimSun"' in part_of(content, "word/styles.xml")


def test_any_text_gives_a_valid_file():
    odd = "a\x00\x1b\ud800\uffff<w:p>&𠮷\x0cb" + "c" * 300
    document = WordDocument(odd, odd, odd)
    document.paragraph(Link(odd, f"https://example.org/{odd}"))
    archive = zipfile.ZipFile(io.BytesIO(document.content()))
    for name in archive.namelist():
        if name.endswith((".xml", ".rels")):
            etree.fromstring(archive.read(name))
    assert [line.text for line in lines_of(document.content())][2:] == ["a����<w:p>&𠮷", "b" + "c" * 300]


def test_only_a_web_address_becomes_a_link():
    document = WordDocument("Memo", "Lexweave", "")
    document.paragraph(Link("one", "https://example.org/案 1?a=b&c=%20"), Link("two", "file:///c:/run.exe"))
    relations = part_of(document.content(), "word/_rels/document.xml.rels")
    assert "https://example.org/%E6%A1%88%201?a=b&amp;c=%20" in relations
    assert "file:" not in relations
    assert lines_of(document.content())[1].text == "onetwo"

import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf import extraction, reading
from lexweave.formats.codes.pdf.pages import Font, Page, Word
from lexweave.formats.codes.pdf.reading import pdf_lines
from lexweave.formats.codes.reading import read_code
from lexweave.formats.sources import Source
from tests.formats.pdfs import Sheets, bold, lost_words, raised, read

DUTY = "The keeper of a dog shall keep it within a fence, and shall pay for the harm that it does to any other animal."


def act(**options):
    sheets = Sheets(**options)
    sheets.centred("CHAPTER 4")
    sheets.centred("ANIMALS")
    for number, heading in enumerate(["Dogs", "Fences", "Harm"], 1):
        sheets.line(bold(f"§ 4-{number}. {heading}."), *([raised("1")] if number == 2 else []), leading=21)
        sheets.paragraph(DUTY.replace("dog", ["dog", "goat", "ram"][number - 1]))
        if number == 2:
            sheets.put(100, 700, raised("1"), " Amended by Act 3 of 1951.", size=8)
        sheets.put(300, 760, str(number))
        sheets.turn()
    return sheets


def code_of(tmp_path, content, name="act.pdf"):
    (tmp_path / name).write_bytes(content)
    return read_code([Source.at(tmp_path / name)], "xx", "code", "2024")


@pytest.mark.parametrize("name", ["act.pdf", "ACT.PDF", "download"])
def test_a_pdf_becomes_sections_with_their_pages_and_notes(tmp_path, name):
    code = code_of(tmp_path, act().content(), name)
    sections = [row for row in code.rows if row.level == "section"]
    assert [(row.number, row.page, row.history) for row in sections] == [
        ("4-1", 1, ""),
        ("4-2", 2, "Amended by Act 3 of 1951."),
        ("4-3", 3, ""),
    ]
    assert sections[0].text == DUTY
    assert code.findings.formats == {"PDF": 1}
    assert not code.findings.words.shares(code.rows).lost


def test_a_scan_is_said_to_be_one(tmp_path):
    sheets = Sheets()
    sheets.picture()
    sheets.put(100, 780, "Digitised by the State Library")
    with pytest.raises(InvalidInput, match=r"act\.pdf: the PDF is a scan.*OCR"):
        code_of(tmp_path, sheets.content())


def test_scanned_pages_among_others_are_named():
    sheets = act()
    for _ in range(2):
        sheets.picture()
        sheets.turn()
    (warning,) = read(sheets)[1].warnings
    assert "a scan or a picture without text: pages 4–5" in warning


def test_a_scan_with_recognised_text_is_read_with_a_warning():
    sheets = Sheets()
    sheets.picture()
    text = sheets.canvas.beginText(50, 700)
    text.setTextRenderMode(3)
    text.textLine(DUTY)
    sheets.canvas.drawText(text)
    lines, findings = read(sheets)
    assert [line.text for line in lines] == [DUTY]
    assert "recognised by a program" in findings.warnings[0]


@pytest.mark.parametrize("shift", [3, -29])
def test_a_text_layer_of_garbage_is_said_to_be_one(tmp_path, shift):
    sheets = Sheets()
    sheets.paragraph("".join(chr(ord(letter) + shift) if letter.islower() else letter for letter in DUTY * 5))
    with pytest.raises(InvalidInput, match="garbage"):
        code_of(tmp_path, sheets.content())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: act(encrypt="secret").content(), "encrypted"),
        (lambda: act().content()[:400], "damaged"),
        (lambda: b"", "damaged PDF, or none at all"),
        (lambda: b"<html><p>Section 1. Access denied.</p></html>", "damaged PDF, or none at all"),
    ],
)
def test_what_cannot_be_opened_is_refused(tmp_path, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        code_of(tmp_path, content())


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_PAGES", 2, "has 3 pages, and the limit is 2"),
        ("MAX_WORDS", 30, "more than 30 words"),
        ("MAX_WORDS_ON_A_PAGE", 20, "page 1 has more than 20 words"),
        ("MAX_SECONDS", 0.001, "not read within 0.001 seconds"),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(extraction, limit, value)
    with pytest.raises(InvalidInput, match=message):
        code_of(tmp_path, act().content())


def test_several_threads_may_read_at_once():
    content = act().content()
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: pdf_lines("act.pdf", content, Findings()), range(4))
    assert DUTY in [line.text for line in first]
    assert others == [first] * 3


def assert_read_or_refused(content):
    findings = Findings()
    try:
        lines = pdf_lines("act.pdf", content, findings)
    except InvalidInput as error:
        refusal = str(error)
    else:
        refusal = "act.pdf: none"
        assert not lost_words(lines, findings)
    assert refusal.startswith("act.pdf: ")


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6))
def test_a_damaged_file_is_read_or_refused(seed):
    content, draw = bytearray(act(pageCompression=0).content()), random.Random(seed)
    for _ in range(draw.choice([1, 10, 60])):
        content[draw.randrange(len(content))] = draw.choice(b"0123456789 -./()<>[]\x00\xff")
    assert_read_or_refused(bytes(content))


TOKENS = [
    "the",
    "keeper",
    "ac-",
    "tion",
    "Art.",
    "1",
    "2",
    "3",
    "5",
    "10",
    "(a)",
    "*",
    "[",
    ".....",
    "Index",
    "①",
    "条",
    "\xad",
]


def random_page(number, draw):
    fonts = [Font("F", size, draw.random() < 0.3, False, 0, False, False) for size in (10, 10, 10, 10, 8, 6, 14, 0)]
    words, y = [], 0
    for _ in range(draw.choice([1, 3, 25])):
        x, y, font = draw.choice([0, 0, 20, 90]), y + draw.choice([0, 4, 12, 12, 12, 30]), draw.choice(fonts)
        for _ in range(draw.choice([1, 2, 12])):
            text, rise = draw.choice(TOKENS), draw.choice([0, 0, 0, 0, 4])
            words.append(Word(text, x, x + 20, y - rise, draw.random() < 0.5, fonts[5] if rise else font, len(words)))
            x += 20 + draw.choice([0, 3, 3, 3, 40])
    return Page(number, words, 0, 0, [(0, 25, draw.randrange(100))])


@settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**9))
def test_no_word_is_lost_from_any_layout(monkeypatch, seed):
    draw = random.Random(seed)
    pages = [random_page(number, draw) for number in range(1, draw.choice([2, 3, 7]))]
    monkeypatch.setattr(reading, "extract_pages", lambda *_: pages)
    assert_read_or_refused(b"")


def test_the_law_is_named_by_the_largest_type_on_its_first_page(tmp_path):
    sheets = Sheets()
    sheets.centred("LAWS OF ARCADIA")
    sheets.centred("THE ANIMALS ACT", size=16)
    sheets.paragraph(f"Section 1. {DUTY}")
    (tmp_path / "act.pdf").write_bytes(sheets.content())
    assert {row.code for row in read_code([Source.at(tmp_path / "act.pdf")], "xx").rows} == {"THE ANIMALS ACT"}


def test_a_blank_page_among_the_law_is_named():
    sheets = act()
    for text in (DUTY, "", DUTY.upper(), ""):
        sheets.paragraph(text)
        sheets.turn()
    assert read(sheets)[1].warnings == ["act.pdf: blank, or too damaged to read: page 5."]


def test_a_file_that_only_forbids_changes_is_read():
    lines, _ = read(act(encrypt=StandardEncryption("", "secret", canModify=0)))
    assert DUTY in [line.text for line in lines]


def test_a_small_file_that_unpacks_past_the_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "MAX_MEMORY", 64 * 2**20)
    stream = zlib.compress(b"BT /F 9 Tf (a) Tj ET " * 1_000_000, 1)
    content = (
        b"%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        b"2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n"
        b"3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj\n"
        b"4 0 obj <</Filter/FlateDecode/Length %d>> stream\n%b\nendstream endobj\ntrailer <</Root 1 0 R>>"
    ) % (len(stream), stream)
    with pytest.raises(InvalidInput, match="needs more than 64 MB"):
        code_of(tmp_path, content)

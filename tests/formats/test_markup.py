"""Publishers' XML, HTML and Word files, written small."""

import re
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.reading import read_code
from lexweave.formats.sources import Source
from tests.samples import source, zipped

DC = 'xmlns="https://code.dccouncil.us/schemas/dc-library" xmlns:xi="http://www.w3.org/2001/XInclude"'
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
# Each is Chapter 2, with a section 2-1 whose subsection (a) holds the paragraph (1), and a note.
FORMATS = {
    "USLM": """<uscDoc xmlns="http://xml.house.gov/schemas/uslm/1.0"><main><chapter><num value="2">CHAPTER 2—</num>
        <heading>Divorce</heading><section><num>§ 2-1.</num><heading>Grounds</heading><subsection><num>(a)</num>
        <chapeau>{0}</chapeau><paragraph><num>(1)</num><content>{1}</content></paragraph></subsection>
        <notes><note><section><num>9</num>A note.</section></note></notes></section></chapter></main></uscDoc>""",
    "Akoma Ntoso": """<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><act><body><chapter>
        <num>Chapter 2</num><heading>Divorce</heading><section><num>2-1</num><heading>Grounds</heading><subsection>
        <num>(a)</num><intro><p>{0}<authorialNote><p>A note.</p></authorialNote></p></intro><paragraph><num>(1)</num>
        <content><p>{1}</p></content></paragraph></subsection></section></chapter></body></act></akomaNtoso>""",
    "State Decoded": """<law><structure><unit label="chapter" identifier="2" level="1">Divorce</unit></structure>
        <section_number>2-1</section_number><catch_line>Grounds</catch_line><text><section prefix="(a)">{0}
        <section prefix="(1)">{1}</section></section></text><history>A note.</history></law>""",
    "DC library": f"""<container {DC}><prefix>Chapter</prefix><num>2</num><heading>Divorce</heading><section>
        <num>2-1</num><heading>Grounds</heading><para><num>(a)</num><text>{{0}}</text><para><num>(1)</num>
        <text>{{1}}</text></para></para><annotations>A note.</annotations></section></container>""",
    "Code Improvement Commission": """<html><body><nav><p class="transformation">Release 1</p></nav><main><h2>Chapter 2
        <br>Divorce</h2><div><h3>2-1. Grounds</h3><ol type="a"><li>{0}<ol><li>{1}</li></ol></li></ol>
        <p><b>History.</b> A note.</p><h4>Case Notes</h4><ol><li>A note.</li></ol></div></main></body></html>""",
}
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
sentences = st.lists(st.text("abcé法<&>\"'§(1).;", min_size=1, max_size=8), min_size=1, max_size=8).map(" ".join)


def rows_of(*sources):
    return read_code(sources, "north").rows


def word_file(body, numbering=""):
    parts = {"document": f"<w:body>{body}</w:body>", "numbering": numbering}
    return zipped(
        {f"word/{name}.xml": f"<w:{name} {WORD}>{inner}</w:{name}>" for name, inner in parts.items()}, "a.docx"
    )


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(sentences, sentences)
def test_the_tree_and_every_word_are_read_and_notes_are_not(format, first, second):
    reading = read_code([source(FORMATS[format].format(escape(first), escape(second)), "law")], "north")
    *_, chapter, section = reading.rows
    assert [(row.level, row.number, row.heading) for row in (chapter, section)] == [
        ("chapter", "2", "Divorce"),
        ("section", "2-1", "Grounds"),
    ]
    assert (section.parent, section.text) == (chapter.id, f"(a) {first}\n\t(1) {second}")
    assert list(reading.findings.formats) == [format]
    assert reading.findings.left_out.total() + reading.findings.history_notes > 0


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(format, data):
    pieces = re.split("(<[^>]*>)", FORMATS[format])
    start = data.draw(st.integers(0, len(pieces)))
    pieces[start : start + data.draw(st.integers(0, 6))] = data.draw(
        st.lists(st.sampled_from([*pieces, "\0", "&x;"]), max_size=3)
    )
    try:
        rows = rows_of(source("".join(pieces), "law"))
    except InvalidInput:
        return
    assert {row.parent for row in rows} <= {"", *(row.id for row in rows)}


@pytest.mark.parametrize("entity", ['"' + "lol" * 10 + '"', 'SYSTEM "secret.txt"'])
def test_entities_are_refused(entity):
    with pytest.raises(InvalidInput, match="XML entities"):
        rows_of(source(f"<!DOCTYPE law [<!ENTITY e {entity}>]>" + FORMATS["State Decoded"].format("&e;", ""), "a.xml"))


@pytest.mark.parametrize("format", FORMATS)
def test_endless_nesting_is_refused(format):
    with pytest.raises(InvalidInput, match="depth"):
        rows_of(source(FORMATS[format].format("<span>" * 5000 + "x" + "</span>" * 5000, ""), "law"))


def index(*hrefs):
    includes = "".join(f'<xi:include href="{href}"/>' for href in hrefs)
    return f"<container {DC}><prefix>Title</prefix><num>4</num>{includes}</container>"


def test_includes_are_read_once_and_missing_ones_are_listed(tmp_path):
    files = {
        "index.xml": index("./s/1.xml", "s/2.xml"),
        "s/1.xml": f"<section {DC}><num>4-1</num><text>Words.</text></section>",
    }
    (tmp_path / "s").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    for given_as in (zipped(files), Source.at(tmp_path), Source.at(tmp_path / "index.xml")):
        reading = read_code([given_as])
        assert [(row.jurisdiction, row.number, row.text) for row in reading.rows] == [
            ("us-dc", "4", ""),
            ("us-dc", "4-1", "Words."),
        ]
        assert [cause.split(": ")[1] for cause in reading.findings.skipped] == ["the included s/2.xml is missing"]


@pytest.mark.parametrize("href", ["../secret.xml", "s/../../secret.xml", "/secret.xml", "file:secret.xml", "link.xml"])
def test_an_include_cannot_leave_the_upload(href, tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "secret.xml").write_text(f"<section {DC}/>")
    (tmp_path / "code" / "link.xml").symlink_to(tmp_path / "secret.xml")
    (tmp_path / "code" / "index.xml").write_text(index(href))
    packed = [] if href == "link.xml" else [zipped({"index.xml": index(href)}), Source.at(tmp_path / "code")]
    for given_as in [Source.at(tmp_path / "code" / "index.xml"), *packed]:
        with pytest.raises(InvalidInput, match="leaves the upload"):
            read_code([given_as])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"index.xml": index("a.xml"), "a.xml": index("index.xml")}, "included twice, or includes itself"),
        ({"a.txt": b" " * 2**25}, "zip bomb"),
        ({"../a.txt": "§ 1. Words"}, "leaves the zip"),
        ({"README.md": "# About\nNothing."}, "No law was found"),
    ],
)
def test_a_bad_zip_is_refused(files, cause):
    with pytest.raises(InvalidInput, match=cause):
        rows_of(zipped(files))


def test_word_gives_its_own_numbers_and_leaves_out_deleted_text():
    def level(depth, format, text):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def item(depth, text, more=""):
        numbered = f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="7"/></w:numPr></w:pPr>'
        return f"<w:p>{numbered}<w:r><w:t>{text}</w:t></w:r>{more}</w:p>"

    levels = level(0, "upperRoman", "Article %1") + level(1, "lowerLetter", "(%2)")
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num>'
    tracked = "<w:del><w:r><w:delText>Gone.</w:delText></w:r></w:del><w:ins><w:r><w:t>d.</w:t></w:r></w:ins>"
    table = (
        "<w:tbl><w:tr>"
        + "".join(f"<w:tc><w:p><w:r><w:t>{cell}</w:t></w:r></w:p></w:tc>" for cell in "XY")
        + "</w:tr></w:tbl>"
    )
    body = (
        item(0, "Grounds") + item(1, "First.") + item(1, "Secon", tracked) + item(0, "Fees") + item(1, "Third:") + table
    )
    assert [(row.number, row.heading, row.text) for row in rows_of(word_file(body, numbering))] == [
        ("I", "Grounds", "(a) First.\n(b) Second."),
        ("II", "Fees", "(a) Third:\nX | Y"),
    ]

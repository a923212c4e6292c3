"""Word files, written small. The numbers follow ECMA-376, 17.9."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.ooxml.number_formats import FORMATS
from lexweave.formats.codes.reading import read_code
from lexweave.formats.codes.word import word_lines
from lexweave.formats.zips import open_zip
from tests.formats.test_markup import seeded
from tests.samples import zipped

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
HIVE = "A hive shall stand ten metres from a road."


def word_file(body, namespace=TRANSITIONAL, **parts):
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped(
        {f"word/{name}.xml": f'<w:{name} xmlns:w="{namespace}">{xml}</w:{name}>' for name, xml in parts.items()},
        "a.docx",
    )


def values(**properties):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in properties.items())


def run(text, **properties):
    return f"<w:r><w:rPr>{values(**properties)}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, more="", **properties):
    return f"<w:p><w:pPr>{values(**properties)}{more}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def numbered(list_id, depth):
    return f"<w:numPr>{values(ilvl=depth, numId=list_id)}</w:numPr>"


def level(depth, pattern, format="decimal", start=1, **more):
    return f'<w:lvl w:ilvl="{depth}">{values(start=start, numFmt=format, **more, lvlText=pattern)}</w:lvl>'


def abstract(key, *content):
    return f'<w:abstractNum w:abstractNumId="{key}">{"".join(content)}</w:abstractNum>'


def instance(list_id, key, override="", depth=0):
    override = override and f'<w:lvlOverride w:ilvl="{depth}">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{list_id}">{values(abstractNumId=key)}{override}</w:num>'


def style(style_id, paragraph_properties="", more=""):
    content = f"{values(name=style_id)}{more}<w:pPr>{paragraph_properties}</w:pPr>"
    return f'<w:style w:type="paragraph" w:styleId="{style_id}">{content}</w:style>'


def field_mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field_opening(code):
    return f"{field_mark('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{field_mark('separate')}"


def row(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"


def read_lines(body, **parts):
    """It also checks that each word is in a line or is left out with a reason."""
    findings = Findings()
    lines = word_lines("a.docx", open_zip("a.docx", word_file(body, **parts).read()), findings)
    text = " ".join(f"{line.caption} {line.text}" for line in lines)
    assert not findings.words.shares([SimpleNamespace(heading="", text=text, history="")]).lost
    return [line for line in lines if line.text], findings


def texts(body, **parts):
    return [line.text for line in read_lines(body, **parts)[0]]


def items(order):
    """Each pair of digits is a list and a depth."""
    return "".join(paragraph("x", numbered(*item)) for item in order.split())


OUTLINE = abstract(0, level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"))
ONE = instance(1, 0)
LISTS = {
    "deeper levels start again": (OUTLINE + ONE, "10 11 12 12 10 11 12", "1. 1.1 (a) (b) 2. 2.1 (a)"),
    "a skipped level counts as used": (OUTLINE + ONE, "11 11 10", "1.1 1.2 2."),
    "one definition counts on": (OUTLINE + ONE + instance(2, 0), "10 20 10", "1. 2. 3."),
    "an overridden start": (OUTLINE + ONE + instance(2, 0, values(startOverride=7)), "10 20 20 10", "1. 7. 8. 9."),
    "an overridden level": (OUTLINE + ONE + instance(2, 0, level(0, "%1)", "upperRoman")), "10 20", "1. II)"),
    "no restart": (abstract(0, level(0, "%1."), level(1, "§%2", lvlRestart=0)) + ONE, "10 11 10 11", "1. §1 2. §2"),
    "a restart by the top level only": (
        abstract(0, level(0, "%1."), level(1, "%2)"), level(2, "§%3", lvlRestart=1)) + ONE,
        "10 11 12 11 12 10 11 12",
        "1. 1) §1 2) §2 2. 1) §1",
    ),
    "legal numbering": (
        abstract(0, level(0, "%1.", "upperRoman", 4), level(1, "%1.%2", "decimalZero", isLgl=1)) + ONE,
        "10 11",
        "IV. 4.01",
    ),
    "a list style": (
        abstract(0, values(styleLink="Law"), level(0, "%1."))
        + abstract(1, values(numStyleLink="Law"))
        + instance(1, 1)
        + instance(2, 0),
        "10 20 10",
        "1. 2. 3.",
    ),
    "letters past z": (abstract(0, level(0, "(%1)", "lowerLetter", 26)) + ONE, "10 10 10", "(z) (aa) (bb)"),
    "bullets and no number": (abstract(0, level(0, "o", "bullet"), level(1, "%2-", "none")) + ONE, "10 11", "• -"),
}


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
@pytest.mark.parametrize("case", LISTS)
def test_lists_are_numbered_as_word_numbers_them(case, namespace):
    numbering, order, expected = LISTS[case]
    found = texts(items(order), numbering=numbering, namespace=namespace)
    assert found == [f"{number} x" for number in expected.split()]


@pytest.mark.parametrize(
    ("format", "numbers", "expected"),
    [
        ("ordinal", [1, 12, 23, 111], "1st|12th|23rd|111th"),
        ("ordinalText", [1, 4, 12, 20, 21, 100], "First|Fourth|Twelfth|Twentieth|Twenty-first|One hundredth"),
        ("cardinalText", [3, 40, 1215], "Three|Forty|One thousand two hundred fifteen"),
        ("chineseCountingThousand", [10, 101, 1260], "十|一百零一|一千二百六十"),
        ("chineseLegalSimplified", [3, 21], "叁|贰拾壹"),
        ("ideographTraditional", [2, 11], "乙|11"),
    ],
)
def test_number_formats(format, numbers, expected):
    assert [FORMATS[format](number) for number in numbers] == expected.split("|")


def test_a_style_gives_its_number_unless_the_paragraph_takes_it_away():
    numbering = abstract(0, level(0, "第%1章", "chineseCounting", suff="nothing"), level(1, "§ %2", pStyle="Law")) + ONE
    styles = style("Top", numbered(1, 0)) + style("Law", f"<w:numPr>{values(numId=1)}</w:numPr>")
    styles += style("NewLaw", more=values(basedOn="Law")) + style("Circle", more=values(basedOn="Circle"))
    body = paragraph("总则", pStyle="Top") + paragraph("a", pStyle="Law") + paragraph("b", numbered(0, 0), pStyle="Law")
    body += paragraph("c", pStyle="NewLaw") + paragraph("d", pStyle="Circle")
    assert texts(body, numbering=numbering, styles=styles) == ["第一章总则", "§ 1 a", "b", "§ 2 c", "d"]


def test_sections_that_run_on_through_chapters_keep_their_numbers():
    numbering = abstract(0, level(0, "Chapter %1"), level(1, "Section %2", lvlRestart=0)) + ONE
    chapter = paragraph("Bees", numbered(1, 0)) + paragraph("Hives", numbered(1, 1)) + paragraph(HIVE)
    reading = read_code([word_file(chapter * 2, numbering=numbering)], "north")
    assert [row.id for row in reading.rows if row.text] == ["north/chapter-1/section-1", "north/chapter-2/section-2"]
    assert not reading.findings.words.shares(reading.rows).lost


def test_lines_carry_how_they_are_set():
    styles = style("heading 2") + style("Part", values(jc="center", outlineLvl=0), f"<w:rPr>{values(b=1)}</w:rPr>")
    body = paragraph("Part 1", pStyle="Part") + paragraph("Bees", pStyle="heading 2")
    body += paragraph(run("1. Hives. ", b=1) + run(HIVE, b=0)) + paragraph("End", pStyle="heading 2", outlineLvl=9)
    assert [(line.rank, line.bold, line.style, line.is_centred) for line in read_lines(body, styles=styles)[0]] == [
        (1, "Part 1", "Part", True),
        (2, "", "heading 2", False),
        (0, "1. Hives.", "", False),
        (0, "", "heading 2", False),
    ]


def test_tracked_changes_are_accepted_with_a_warning():
    deleted_mark = numbered(1, 0) + "<w:rPr><w:del/></w:rPr>"
    gone = "<w:del><w:r><w:delText>five</w:delText></w:r></w:del>"
    body = paragraph(gone, deleted_mark) + paragraph("A fee of ", deleted_mark)
    body += paragraph(f"{gone}<w:ins>{run('six')}</w:ins>", numbered(1, 0))
    body += row(paragraph("old")).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>")
    lines, findings = read_lines(body, numbering=OUTLINE + ONE)
    assert [line.text for line in lines] == ["1. A fee of six"]
    assert findings.left_out == {"tracked deletions": 3}
    assert "tracked changes" in findings.warnings[0]


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def text_box(content):
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    return (
        f"<w:r><w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r>"
    )


GALLERY = f"<w:docPartObj>{values(docPartGallery='Table of Contents')}</w:docPartObj>"
BODIES = [
    (paragraph(run("See ") + field_opening("REF x") + run("section 2") + field_mark("end")), ["See section 2"]),
    (paragraph(field_opening(" TOC ") + run("1 Bees")) + paragraph(run("2 Cows") + field_mark("end")), []),
    (control(GALLERY, paragraph("1 Bees")) + control("", paragraph("Law")), ["Law"]),
    (paragraph(run("Fee ") + control("<w:showingPlcHdr/>", run("Click here"))), ["Fee"]),
    (paragraph(run("Fee") + run(" draft", vanish=1) + run("s", vanish=0)), ["Fees"]),
    (paragraph(run("m") + run("2", vertAlign="superscript") + run(" ") + run("x", strike=1)), ["m² [struck out: x]"]),
    (paragraph(run("Law") + text_box(paragraph("Boxed"))), ["Law", "Boxed"]),
    (row(paragraph("(a)"), paragraph("x") + paragraph("y")), ["(a) x", "y"]),
    (row(paragraph("Hives"), paragraph("$5")), ["Hives | $5"]),
    (row(paragraph("x") + row(paragraph("y"), paragraph("z"))), ["x", "y | z"]),
]


@pytest.mark.parametrize(("body", "expected"), BODIES, ids=range(len(BODIES)))
def test_text_is_as_word_shows_it(body, expected):
    assert texts(body) == expected


@pytest.mark.parametrize(
    "body",
    [row(paragraph("Hives"), paragraph(f"1. {HIVE}")), paragraph(text_box(paragraph("Hives")) + run(f"1. {HIVE}"))],
)
def test_a_marginal_heading_is_the_caption_of_its_section(body):
    assert [(line.caption, line.text) for line in read_lines(body)[0]] == [("Hives", f"1. {HIVE}")]


def test_footnotes_are_notes_and_headers_and_comments_are_left_out():
    marks = '<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="2"/></w:r>'
    file = word_file(
        paragraph("§ 1. Hives") + paragraph(run(HIVE) + marks) + paragraph("§ 2. Roads") + paragraph(HIVE),
        footnotes=f'<w:footnote w:id="2">{paragraph("Added in 1990.")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{paragraph("Amended in 1999.")}</w:endnote>',
        header1=paragraph("Bee Act"),
        comments=f"<w:comment>{paragraph('Too far?')}</w:comment>",
    )
    reading = read_code([file], "north")
    assert [(row.text, row.history) for row in reading.rows] == [(HIVE, "Added in 1990.\nAmended in 1999."), (HIVE, "")]
    shares = reading.findings.words.shares(reading.rows)
    assert (shares.left_out, shares.lost) == ({"lines of headers and footers": 2, "comments": 2}, {})


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        (items("10"), "format hebrew1"),
        (paragraph(field_opening("AUTONUM").replace("separate", "end") + run("x")), "AUTONUM"),
        (paragraph(field_opening("TOC")) + paragraph(HIVE), "never closed"),
        ("<w:altChunk/>", "other documents"),
    ],
)
def test_what_cannot_be_read_is_named_in_a_warning(body, doubt):
    (warning,) = read_lines(body, numbering=abstract(0, level(0, "%1", "hebrew1")) + ONE)[1].warnings
    assert doubt in warning


words = st.sampled_from(["§ 1. Hives ", "(a)", "1.", HIVE, " ", "2", "第一条"])
runs = st.one_of(
    st.builds(run, words, b=st.integers(0, 1), vanish=st.sampled_from([0, 0, 1]), strike=st.sampled_from([0, 0, 1])),
    st.sampled_from(["begin", "separate", "end"]).map(field_mark),
    st.sampled_from([field_opening("TOC"), "<w:r><w:br/></w:r>", '<w:r><w:footnoteReference w:id="2"/></w:r>']),
)
properties = st.builds(numbered, st.integers(0, 2), st.integers(0, 10)) | st.just("<w:rPr><w:del/></w:rPr>")
bodies = st.recursive(
    st.builds(paragraph, st.lists(runs, max_size=4).map("".join), properties),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4).map("".join),
        st.builds(row, inner, inner),
        inner.map(text_box).map(paragraph),
        inner.map("<w:del>{}</w:del>".format),
    ),
    max_leaves=12,
)


@seeded
@given(bodies, bodies)
def test_any_body_gives_law_or_a_refusal_and_loses_no_word(body, note):
    parts = {"numbering": OUTLINE + ONE, "footnotes": f'<w:footnote w:id="2">{note}</w:footnote>'}
    read_lines(body, **parts)
    try:
        rows = read_code([word_file(body, **parts)], "north").rows
    except InvalidInput:
        return
    assert {row.parent for row in rows} <= {"", *(row.id for row in rows)}

"""Saved web pages, made up in the manner of many legislatures."""

import base64
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.html import parse_html
from lexweave.formats.codes.reading import read_code
from lexweave.formats.codes.web.page import page_lines
from tests.formats.test_markup import FORMATS, seeded
from tests.samples import source

HIVE = "A hive shall stand ten metres from a road."
MARK = "Every hive shall bear the mark of its keeper."
NOTICE = "This site is offered for your convenience and is not official."
LAW = f"<h3>§ 1. Hives</h3><p>{HIVE}</p><h3>§ 2. Marks</h3><p>{MARK}</p>"
LAW_LINES = ["§ 1. Hives", HIVE, "§ 2. Marks", MARK]
MENU = "<ul><li><a href=/>Home</a><li><a href=/bills>Bills</a><li><a href=/help>Help</a></ul>"


def read_lines(body, head=""):
    """It also checks that each word is in a line or is left out with a reason."""
    findings = Findings()
    title, lines = page_lines("a.html", parse_html("a.html", f"<html><head>{head}</head><body>{body}"), findings)
    text = " ".join(f"{line.caption} {line.text}" for line in lines)
    assert not findings.words.shares([SimpleNamespace(heading="", text=text, history="")]).lost
    return title, [line for line in lines if line.text], findings


def texts(body, head=""):
    return [line.text for line in read_lines(body, head)[1]]


def read_page(body, head=""):
    reading = read_code([source(f"<html><head>{head}</head><body>{body}</body></html>", "a.html")], "north")
    assert not reading.findings.words.shares(reading.rows).lost
    return reading


@pytest.mark.parametrize(
    "page",
    [
        f"<header><h1>Laws of the North</h1></header><nav>{MENU}</nav>{LAW}<footer>{NOTICE}</footer>",
        f"<div role=banner>Laws of the North</div>{LAW}<div role=contentinfo>{NOTICE}</div>",
        f"<div id=topNav>Browse</div>{LAW}<div class='cookie-notice'>{NOTICE}</div>",
        f"<h1>Laws of the North</h1><p>{NOTICE}</p><main>{LAW}</main><p>Room 4, The Capitol</p>",
        f"<p>Welcome</p><div>{MENU}</div><div>{LAW}</div>"
        f"<p><a href=a>A</a> | <a href=b>B</a> | <a href=c>C</a><p>{NOTICE}",
        f"<table><tr><td>{MENU}</td><td>{LAW}</td></tr></table><p>Copyright © 1995-2026 The Legislature</p>",
        f"<form><input name=state><select><option>2020<option>2021</select>{LAW}<button>Print</button></form>",
        f"<div class='page with-sidebar'><div class=sidebar>Popular names</div>{LAW}</div>",
        f"<p><a href=/>Laws</a> » <a href=/1>Title 1</a> » Bees</p>{LAW}<p><a href=#top>Back to top</a>",
        f"<div hidden>Sign in</div><span class=sr-only>Skip</span>{LAW}<p style='display: none'>{NOTICE}",
        f"<p><a href=#s1>§ 1</a> Hives<p><a href='https://north.example/a#s2'>§ 2</a> Marks<h3 id=s1>§ 1. Hives</h3>"
        f"<p>{HIVE}<h3><a name=s2></a>§ 2. Marks<a href=#s2>¶</a></h3><p>{MARK}",
        f"<h3><a href=/1>§ 1. Hives</a></h3><p>{HIVE}</p></body></html><h3><button>§ 2. Marks</button></h3><p>{MARK}",
    ],
)
def test_the_site_is_left_out_and_the_law_is_not(page):
    _, lines, findings = read_lines(page)
    assert [line.text for line in lines] == LAW_LINES
    assert findings.warnings == []


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        (f"<div class=copyright><h3>§ 3. Copyright</h3><p>{MARK}</p></div>", ["§ 3. Copyright", MARK]),
        (f"<div id=banner><p>(a) {MARK}</p></div>", [f"(a) {MARK}"]),
        (
            "<p>These acts are repealed from today:"
            "<p><a href=a>Ant Act</a><p><a href=b>Bee Act</a><p><a href=c>Cow Act</a>",
            ["These acts are repealed from today:", "Ant Act", "Bee Act", "Cow Act"],
        ),
        ("<p>A <span class=popup>keeper</span> pays.", ["A keeper pays."]),
    ],
)
def test_law_that_looks_like_the_site_is_kept(body, kept):
    assert texts(LAW + body) == LAW_LINES + kept


def test_a_schedule_outside_the_main_content_is_kept():
    assert texts(f"<main>{LAW}</main><h2>Schedule 1</h2><p>{MARK}") == [*LAW_LINES, "Schedule 1", MARK]


def test_hidden_law_is_named_in_a_warning():
    _, lines, findings = read_lines(f"{LAW}<div class=old><p>§ 2. {HIVE}</div>", "<style>.old {display:none}</style>")
    assert [line.text for line in lines] == LAW_LINES
    assert HIVE in findings.warnings[0]


def test_a_page_that_folds_every_section_away_is_read():
    _, lines, findings = read_lines(LAW.replace("<p>", "<p hidden>"))
    assert [line.text for line in lines] == LAW_LINES
    assert "hidden until it is clicked" in findings.warnings[0]


def test_a_picture_within_the_law_is_named_in_a_warning():
    assert read_lines(f"<img src=logo.png>{LAW}<img src=dot.gif width=8><p>End.")[2].warnings == []
    assert "near “where A is the fee.”" in read_lines(f"{LAW}<img src=sum.png><p>where A is the fee.")[2].warnings[0]


def test_lines_carry_how_they_are_set():
    sheet = "<!-- p.Head, li.Head {text-align:center} .Lead {font-weight:bold} @media print {p {display:none}} -->"
    body = (
        "<h2>Part 1<br>Bees</h2><p class=Head>GENERAL<div role=heading aria-level=3>Hives</div>"
        f"<p><span class=Lead>1-1 </span><b>Hives.</b> {HIVE}<p>{MARK} {MARK}"
    )
    _, lines, _ = read_lines(body, f"<style>{sheet}</style>")
    assert [(line.text[:11], line.rank, line.bold, line.style, line.is_centred) for line in lines] == [
        ("Part 1 Bees", 2, "", "h2", False),
        ("GENERAL", 0, "", "p.Head", True),
        ("Hives", 3, "", "div", False),
        ("1-1 Hives. ", 0, "1-1 Hives.", "p span.Lead", False),
        (MARK[:11], 0, "", "", False),
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<ol type=a start=26><li>x<li><p>y<ol type=I><li value=4>z</ol></ol>", ["(z) x", "(aa) y", "(IV) z"]),
        ("<ol style='list-style-type: lower-roman' reversed><li>x<li>y</ol>", ["(ii) x", "(i) y"]),
        ("<ol style='list-style: none'><li>x</ol><ol><li>(b) y</ol>", ["x", "(b) y"]),
        ("<ol><li><ol type=a><li>x</ol><li></ol><p>y", ["(1)(a) x", "y"]),
        ("<table><tr><td><td><p>(a)<td><p>x<p>y</table>", ["(a) x", "y"]),
        ("<dl><dt>1.<dd><div>x</div><dt>Hive<dd>a box</dl>", ["1. x", "Hive", "a box"]),
        ("<div><div><span>(a) </span></div><div><p>x</div></div>", ["(a) x"]),
        ("<table><tr><th>Hives<th>Fee<tr><td><p>Up to<p>ten<td>$5</table>", ["Hives | Fee", "Up to ten | $5"]),
        ("<h4><span class=n>14<span class=e>E+W</span></span><span class=t>Fees</span></h4>", ["14 Fees"]),
        ("<p><span class=n>(1)</span><span class=t>a fee</span>", ["(1) a fee"]),
        ("<p><span class=drop>T</span><span class=rest>HE fee</span>", ["THE fee"]),
        ("<p>10 m<sup>2</sup> for <s>five</s> six", ["10 m² for [struck out: five] six"]),
        ("<p><font face=Wingdings>Ê</font> x <a href=a>►M1</a> y <span>◄</span>", ["x y"]),
        ("<code>Sec. 1. Fees.</code><br><code>A fee is due.</code>", ["Sec. 1. Fees.", "A fee is due."]),
    ],
)
def test_text_is_as_a_browser_shows_it(body, expected):
    assert texts(body) == expected


def test_preformatted_lines_are_unwrapped():
    text = "Sec. 1. Hives.\n\nA hive shall stand ten metres from a road, and twenty metres\nfrom a school.\n\n"
    rows = read_page(f"<pre>{text}Sec. 2. Marks.\n\n{MARK}</pre>").rows
    assert rows[0].text == "A hive shall stand ten metres from a road, and twenty metres from a school."


@pytest.mark.parametrize(
    "body",
    [
        f"<table><tr><td>Hives<td><b>1.</b> {HIVE}</table>",
        f"<p class=MarginalNote><span class=invisible>Marginal note:</span>Hives<p><b>1.</b> {HIVE}",
    ],
)
def test_a_marginal_heading_is_the_caption_of_its_section(body):
    assert [(line.caption, line.text) for line in read_lines(body)[1]] == [("Hives", f"1. {HIVE}")]


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("<sup><a href=#n>1</a></sup>", "<p><sup><a name=n>1</a></sup> Amended in 1999."),
        (" (<a href=#n id=m><span class=superscript>1</span></a>)", "<p>(<a href=#m id=n>1</a>) Amended in 1999."),
        ("<a href=#_ftn1>[1]</a>", "<div id=ftn1><p><a name=_ftn1>[1]</a> Amended<p>in 1999.</div>"),
        ("<a role=doc-noteref href=#n>a</a>", "<ol><li id=n>Amended in 1999.</ol>"),
    ],
)
def test_a_footnote_is_a_note_of_the_provision_that_cites_it(mark, note):
    first, second = read_page(LAW.replace("road.", f"road{mark}.") + note).rows
    assert (first.text, second.text, second.history) == (HIVE, MARK, "")
    assert first.history.endswith("Amended in 1999.")


def test_a_link_to_a_later_section_is_no_footnote():
    assert texts("<p>See section <a href=#s5>5</a>.<p id=s5>5 Fees") == ["See section 5.", "5 Fees"]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Beekeeping Act 1999 | Laws of the North", "Beekeeping Act 1999"),
        ("Laws Online - Code de l'apiculture", "Code de l'apiculture"),
        ("View Document", ""),
        ("Chapter 2 of the Bee Code", ""),
    ],
)
def test_a_title_may_name_the_code(title, name):
    assert read_page(LAW, f"<title>{title}</title>").rows[-1].code == name


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<h3>Sections</h3><p><a href=#a>15.60.010</a> Hives.<p><a href=#b>15.60.020</a> Marks."
            f"<h3 id=a><a class=btn href=p>PDF</a>RCW <a href=x>15.60.010</a></h3><h3>Hives.</h3><p>{HIVE}"
            f"<h3>NOTES:</h3><p>Added in 1999.<h3 id=b>RCW 15.60.020</h3><h3>Marks.</h3><p>{MARK}",
            [("15.60.010", "Hives.", HIVE, "NOTES:\nAdded in 1999."), ("15.60.020", "Marks.", MARK, "")],
        ),
        (
            f"<p><a href=a>Article L211-1</a><p><a href=b>Créé en 1990</a><p><a href=c>Modifié en 1999</a><p>{HIVE}",
            [("L211-1", "", HIVE, "Créé en 1990\nModifié en 1999")],
        ),
        (f"<h3>BEES ACT 1980 - SECT 5</h3><b>Hives</b><p>{HIVE}", [("5", "Hives", HIVE, "")]),
        (
            f"<ol><li><h3>Hives</h3>{HIVE}<li><h3>Marks</h3>{MARK}</ol>",
            [("1", "Hives", HIVE, ""), ("2", "Marks", MARK, "")],
        ),
        (
            f"<h1>19.51 HIVES.</h1><h2>Subdivision 1.<span class=h>Place.</span></h2><p>{HIVE}"
            f"<h2>Subd. 2.<span class=h>Mark.</span></h2><p>{MARK}",
            [("19.51", "HIVES.", f"Subdivision 1. Place.\n{HIVE}\nSubd. 2. Mark.\n{MARK}", "")],
        ),
    ],
    ids=["two heading tags", "linked history", "act and section", "list of sections", "headed subsections"],
)
def test_sections_in_the_manner_of_other_publishers(page, expected):
    assert [(row.number, row.heading, row.text, row.history) for row in read_page(page).rows if row.text] == expected


def test_a_style_that_follows_every_number_is_that_of_headings():
    caption = "Information to be given where hives are moved"
    body = "".join(f"<p class=n>Article {number}<p class=c>{caption}<p>{HIVE}<p>{MARK}" for number in (1, 2))
    assert [(row.heading, row.text) for row in read_page(body).rows] == [(caption, f"{HIVE}\n{MARK}")] * 2


def test_paragraphs_that_open_as_the_next_sections_do_are_no_contents():
    def section(number, grant):
        opening = "The Division of Bees and Hives shall"
        return f"<p><b>NRS 1.0{number} Grants.</b><p>1. {opening} pay {grant}.<p>2. {opening} audit {grant}."

    rows = read_page(section(10, "block grants") + section(20, "other grants")).rows
    assert [row.text.count("grants") for row in rows] == [2, 2]


def test_a_link_does_not_end_the_bold_opening():
    link = "<a href=a style='font-weight: normal'>§ 1</a>"
    assert read_lines(f"<p><b>§ 2. Reach of {link} at sea.</b> {link} holds.")[1][0].bold == "§ 2. Reach of § 1 at sea."


def test_a_yearly_edition_keeps_its_ids():
    earlier, later = (read_page(f"<h1>The {year} North Statutes</h1>{LAW}").rows[-1] for year in (2024, 2025))
    assert (earlier.id, earlier.edition, later.edition) == (later.id, "2024", "2025")


def test_a_web_archive_is_read_with_its_frames():
    part = "--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: {}\r\n\r\n{}\r\n"
    archive = (
        'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n'
        + part.format("quoted-printable", "<html><body><iframe src=3Dlaw></ifr=\r\name></body></html>")
        + part.format("base64", base64.b64encode(f"<html><body>{LAW}</body></html>".encode()).decode())
        + "--b--\r\n"
    )
    assert [row.text for row in read_code([source(archive, "law.mhtml")], "north").rows] == [HIVE, MARK]


def test_a_page_that_a_script_fills_is_refused_with_advice():
    with pytest.raises(InvalidInput, match="single file"):
        read_page(f"{MENU}<div id=app></div><script>load()</script>")


def test_the_commissions_pages_account_for_their_words():
    page = FORMATS["Code Improvement Commission"].format(HIVE, MARK)
    reading = read_code([source(page, "a.html")], "north")
    shares = reading.findings.words.shares(reading.rows)
    assert (shares.notes, shares.lost) == (2, {})
    assert set(shares.left_out) == {"paragraphs of notes", "labels of notes", "tables of contents"}


TAGS = [
    *("p", "div", "h2", "pre", "ol", "li", "dl", "dt", "table", "tr", "td", "nav", "main", "footer", "form"),
    *("b", "sup", "s", "button", "title", "span", "a", "br"),
]
ATTRIBUTES = ["", "", " hidden", " class=footnote", " class=menu", " href=#n", " id=n", " href=#fn", " id=fn"]
opening_tags = st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES))
soup = st.one_of(
    opening_tags,
    st.sampled_from(TAGS).map("</{}>".format),
    st.sampled_from(["1", "(a)", "2.", " § 3. Fees ", "Chapter 4", HIVE, "Hi", "(", ")", "\n", "第一条", "▼B"]),
)


@seeded
@given(st.lists(soup, min_size=10, max_size=60).map("".join))
def test_any_markup_gives_law_or_a_refusal_and_loses_no_word(body):
    read_lines(body)
    try:
        rows = read_code([source(f"<html>{body}", "a.html")], "north").rows
    except InvalidInput:
        return
    assert {row.parent for row in rows} <= {"", *(row.id for row in rows)}


def test_the_day_of_printing_is_not_law():
    assert texts(f"<div id=printDate>4/21/2026</div>{LAW}") == LAW_LINES

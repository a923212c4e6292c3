"""Akoma Ntoso, element by element."""

import pytest

from lexweave.formats.codes.akoma_ntoso import DOCUMENTS
from lexweave.formats.codes.reading import read_code
from tests.samples import source

# The schema's group ANhier, and the generic element.
HIERARCHY = [
    *("clause", "section", "part", "paragraph", "chapter", "title", "article", "book", "tome", "division", "list"),
    *("point", "indent", "alinea", "rule", "subrule", "proviso", "subsection", "subpart", "subparagraph"),
    *("subchapter", "subtitle", "subdivision", "subclause", "sublist", "level", "transitional", "hcontainer"),
]
ARTICLE = '<article eId="art_1"><num>Art. 1</num><content><p>Hives have lids.</p></content></article>'


def read(inner, aliases="", kind="act", after=""):
    work = f'<FRBRWork><FRBRuri value="/akn/xa/act/2001/7"/>{aliases}<FRBRcountry value="xa"/></FRBRWork>'
    meta = f"<meta><identification>{work}</identification></meta>"
    reading = read_code([source(f"<akomaNtoso><{kind}>{meta}{inner}</{kind}>{after}</akomaNtoso>", "law.xml")])
    assert not reading.findings.words.shares(reading.rows).lost
    return reading


def text_of(content):
    return read(f"<body><article><num>1</num>{content}</article></body>").rows[-1].text


@pytest.mark.parametrize("name", HIERARCHY)
def test_an_article_is_found_inside_any_level(name):
    level = f'<{name} eId="outer"><num>A.</num><heading>Siting</heading>{ARTICLE}</{name}>'
    *_, outer, article = read(f"<body><section><num>9</num>{level}</section></body>").rows
    assert (outer.number, outer.heading) == ("A", "Siting")
    assert (article.id, article.parent, article.text) == ("2001/7/art_1", outer.id, "Hives have lids.")


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_parts_of_a_collection_are_read_whatever_their_kind(kind):
    parts = f"<components><component><{kind}><mainBody>{ARTICLE}</mainBody></{kind}></component></components>"
    reading = read('<collectionBody><documentRef href="#c"/></collectionBody>', kind="documentCollection", after=parts)
    assert (reading.rows[-1].number, reading.rows[-1].text) == ("1", "Hives have lids.")


def test_a_part_in_another_file_is_listed_as_skipped():
    reading = read(f'<body>{ARTICLE}</body><attachments><componentRef src="annex.xml"/></attachments>')
    assert "annex.xml is in another file" in reading.findings.skipped[0]


def test_a_law_without_sections_is_divided_at_its_paragraphs():
    paragraphs = "".join(f"<paragraph><num>{n}.</num><content><p>Words.</p></content></paragraph>" for n in (1, 2))
    assert [row.number for row in read(f"<portionBody>{paragraphs}</portionBody>", kind="portion").rows] == [
        "",
        "1",
        "2",
    ]


def test_a_cross_heading_holds_what_follows_it():
    *_, heading, article = read(f"<body><crossHeading>Siting</crossHeading>{ARTICLE}</body>").rows
    assert (heading.heading, article.parent) == ("Siting", heading.id)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            "<subheading>Lids</subheading><intro><p>A hive has</p></intro><point><num>a.</num><content><p>a lid</p>"
            "</content></point><wrapUp><p>always.</p></wrapUp>",
            "Lids\nA hive has\na. a lid\nalways.",
        ),
        (
            "<content><blockList><listIntroduction>Keep</listIntroduction><item><num>(a)</num><p>bees</p></item>"
            "<listWrapUp>well.</listWrapUp></blockList></content>",
            "Keep\n(a) bees\nwell.",
        ),
        ("<content><table><tr><td><p>Hive</p></td><td><p>5</p></td></tr></table></content>", "Hive | 5"),
        (
            f'<content><p><mod>Insert:<quotedStructure startQuote="«" endQuote="»">{ARTICLE}</quotedStructure></mod>'
            "</p></content>",
            "Insert:\n«Art. 1 Hives have lids.»",
        ),
        ("<content><p>ten<eol/>metres <del>or</del><ins>and</ins> more</p></content>", "ten metres and more"),
        ("<JOLUXWork><jolux>2026-02-03</jolux></JOLUXWork><novel><a1>New</a1><a2>words</a2></novel>", "New words"),
    ],
)
def test_the_text_of_an_article(content, text):
    assert text_of(content) == text


SIGNED = "<conclusions><p><docTitle>The Minister of Bees</docTitle></p></conclusions>"


@pytest.mark.parametrize(
    ("aliases", "preface"),
    [
        ('<FRBRalias name="eli" value="http://law.example/eli/7"/>', "<p><docTitle>Hive Act</docTitle></p>"),
        ("", "<longTitle><p>Hive<br/>Act<authorialNote><p>A note.</p></authorialNote></p></longTitle>"),
        ('<FRBRalias value="urn:lex:7"/><FRBRalias name="title" value="Hive Act"/>', ""),
    ],
)
def test_a_name_is_neither_an_address_nor_a_signer(aliases, preface):
    assert read(f"<preface>{preface}</preface><body>{ARTICLE}</body>{SIGNED}", aliases).rows[0].code == "Hive Act"


@pytest.mark.parametrize("written", ["12 §", "§ 12.", "Artículo 12", "Art 12"])
def test_a_number_is_kept_without_its_sign(written):
    assert read(f"<body><section><num>{written}</num></section></body>").rows[-1].number == "12"


def test_a_level_inside_a_generic_section_is_its_subsection():
    level = "<level><num>(a)</num><content><p>Words.</p></content></level>"
    row = read(f'<body><hcontainer name="regulation"><num>4</num>{level}</hcontainer></body>').rows[-1]
    assert (row.level, row.number, row.text) == ("regulation", "4", "(a) Words.")

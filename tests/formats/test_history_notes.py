from datetime import date

import pytest

from lexweave.formats.codes.reading import read_code
from lexweave.statutes.importing.dating import date_stated
from lexweave.statutes.models import Dating
from tests.samples import jsonl, node, source

USLM = 'xmlns="http://xml.house.gov/schemas/uslm/1.0"'
DC = 'xmlns="https://code.dccouncil.us/schemas/dc-library"'
CREDIT = "Added by Laws 1973, ch. 4."
FILES = {
    "USLM": f"""<uscDoc {USLM}><main><section><num>1</num><content>Words.</content>
        <sourceCredit>{CREDIT}</sourceCredit><notes><note topic="codification">Comment.</note></notes>
        </section></main></uscDoc>""",
    "Akoma Ntoso": f"""<akomaNtoso><act><body><section><num>1<authorialNote><p>{CREDIT}</p></authorialNote></num>
        <content><p>Words.<authorialNote><p>Comment.</p></authorialNote></p></content></section></body></act>
        </akomaNtoso>""",
    "DC library": f"""<section {DC}><num>1</num><text>Words.</text><annotations>
        <annotation type="History">{CREDIT}</annotation><annotation type="Notes">Comment.</annotation>
        </annotations></section>""",
    "Code Improvement Commission": f"""<html><body><nav><p class="transformation">1</p></nav><h3>1-1. Hives</h3>
        <p>Words.</p><p><b>Source:</b> {CREDIT}</p><p>Comment.</p></body></html>""",
    "text": f"§ 1-1. Hives\n\nWords.\n\nCase Notes\n\n({CREDIT})",
}


def act(dates, meta="", address="https://law.example/eli/cc/7/20200101"):
    return f"""<akomaNtoso><act><meta><identification><FRBRWork><FRBRuri value="{address}"/></FRBRWork>
        <FRBRExpression>{dates}</FRBRExpression>
        <FRBRManifestation><FRBRdate date="2025-12-31" name="generation"/></FRBRManifestation></identification>
        {meta}</meta><body><article eId="a1"><num>1</num><paragraph eId="a1__p2"><num>2.</num>
        <content><p>Words.</p></content></paragraph></article></body></act></akomaNtoso>"""


def last_row(content, name="law"):
    return read_code([source(content, name)], "north").rows[-1]


@pytest.mark.parametrize("format", FILES)
def test_history_is_kept_apart_and_comments_are_left_out(format):
    reading = read_code([source(FILES[format], "law")], "north")
    assert (reading.rows[-1].text, reading.rows[-1].history.strip("()")) == ("Words.", CREDIT)
    assert (reading.findings.history_notes, reading.findings.left_out.total()) == (1, 1)


@pytest.mark.parametrize(("value", "history"), [("a\n\nb", "a\nb"), (["a", "b"], "a\nb"), ({"a": 1}, "")])
def test_rows_may_have_a_history(value, history):
    assert last_row(jsonl([node("1", text="Words.", history=value)]), "rows.jsonl").history == history


def test_a_section_that_is_met_twice_keeps_the_notes_of_both():
    law = "<law><section_number>1</section_number><text>Words.</text><history>{}</history></law>"
    (row,) = read_code([source(law.format(note), f"{note}.xml") for note in "ab"], "north").rows
    assert row.history == "a\nb"


def test_a_modification_names_the_paragraph_that_it_changed():
    meta = """<lifecycle><eventRef date="2019-05-01" source="#r"/></lifecycle><analysis><passiveModifications>
        <textualMod type="repeal"><source href="#r"/><destination href="#a1__p2"/></textualMod></passiveModifications>
        </analysis><references><passiveRef eId="r" showAs="Act 4"/></references>"""
    assert last_row(act("", meta)).history == "(2) Repealed by Act 4, 2019-05-01"


def test_the_versions_of_an_act_have_their_own_days_and_the_same_ids():
    dates = '<FRBRdate date="2001-03-01" name="dateEntryInForce"/><FRBRdate date="{}-01-01" name="dateApplicability"/>'
    rows = [
        last_row(act(dates.format(year), address=f"https://law.example/eli/cc/7/{year}0101")) for year in (2020, 2024)
    ]
    assert rows[0].id == rows[1].id
    assert [date_stated(row) for row in rows] == [(Dating.DAY, date(2020, 1, 1)), (Dating.DAY, date(2024, 1, 1))]


COMPILATION = f"""<statuteCompilation {USLM}><meta><processedDate>2021-05-25</processedDate></meta>{{}}
    <main><section><num>1</num><content>Words.</content></section></main></statuteCompilation>"""
AMENDED_THROUGH = '<preface><editionNote><date date="2007-01-12"/></editionNote></preface>'
CURRENT = f'<document {DC}><meta><recency through="2024-04-24"/></meta><section><num>1</num></section></document>'
CHINESE = "# 养蜂法\n\n2020年5月28日 第三次会议通过\n\n第一条 本法自2021年1月1日起施行。"


@pytest.mark.parametrize(
    ("content", "name", "dating", "day"),
    [
        (act('<FRBRdate date="2025-12-31" name="publication"/>'), "a.xml", Dating.YEAR, "2025-12-31"),
        (COMPILATION.format(""), "a.xml", Dating.YEAR, "2021-05-25"),
        (COMPILATION.format(AMENDED_THROUGH), "a.xml", Dating.DAY, "2007-01-12"),
        (CURRENT, "a.xml", Dating.DAY, "2024-04-24"),
        (CHINESE, "a.md", Dating.DAY, "2021-01-01"),
        (CHINESE, "a(2020-05-28).md", Dating.DAY, "2020-05-28"),
        ("Hive Code\n\nCurrent through March 1, 2024.\n\n§ 1-1. Hives\n\nWords.", "a.txt", Dating.DAY, "2024-03-01"),
    ],
)
def test_a_file_has_a_day_only_if_it_states_one_for_its_text(content, name, dating, day):
    assert date_stated(last_row(content, name)) == (dating, date.fromisoformat(day))

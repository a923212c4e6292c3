"""The XML of the United Kingdom, Canada, Germany and the eCFR, in made-up laws."""

import re
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from lexweave.errors import InvalidInput
from lexweave.formats.codes.reading import read_code
from tests.formats.publishers_xml import CANADA, CFR_PART, CFR_TITLE, GERMANY, INSTRUMENT, SMALL, UK_ACT
from tests.formats.test_markup import seeded, sentences
from tests.samples import source

LAWS = {"act": UK_ACT, "instrument": INSTRUMENT, "canada": CANADA, "germany": GERMANY, "cfr": CFR_TITLE}


def rows_by_id(xml, name="law.xml"):
    reading = read_code([source(xml, name)])
    assert not reading.findings.words.shares(reading.rows).lost
    return {row.id: row for row in reading.rows}


@pytest.mark.parametrize(
    ("law", "jurisdiction", "code", "edition", "is_approximate"),
    [
        ("act", "uk", "Bees Act 1980", "2024-02-01", False),
        ("instrument", "uk", "The Hive Regulations 2012", "2012-03-05", False),
        ("canada", "ca", "Règlement sur les ruches", "2023-11-24", False),
        ("germany", "de", "BienG", "2022-01-27", True),
        ("cfr", "us", "CFR", "2024-09-03", False),
    ],
)
def test_a_file_names_its_law_and_its_day(law, jurisdiction, code, edition, is_approximate):
    about = {(r.jurisdiction, r.code, r.edition, r.is_edition_a_timestamp) for r in rows_by_id(LAWS[law]).values()}
    assert about == {(jurisdiction, code, edition, is_approximate)}


def test_an_act_has_its_subsections_quotations_and_commentaries():
    rows = rows_by_id(UK_ACT)
    section = rows["ukpga/1980/12/section-1"]
    assert (section.heading, section.parent) == ("Control of pests", "ukpga/1980/12/part-I")
    assert section.text.splitlines() == [
        "(1) The Minister may—",
        "\t(a) destroy hives [repealed: or combs],",
        "by order.",
        "(2) For section 9 substitute—",
        "\t“Fees",
        "\t9 No fee is due.”",
    ]
    assert section.history == "Words in s. 1 substituted (1.2.2024) by S.I. 2024/1"
    assert [row.number for row in rows.values() if row.level == "section"] == ["1", "2", "2", "3"]


def test_what_is_not_law_everywhere_or_not_yet_says_so():
    rows = rows_by_id(UK_ACT)
    assert [(row.heading, row.text) for row in rows.values() if row.number == "2" and row.level == "section"] == [
        ("Entry [E+W]", "A justice may enter."),
        ("Entry [S]", "A sheriff may enter."),
    ]
    assert rows["ukpga/1980/12/section-3"].text == "[Not yet in force]\nHives are registered."
    assert rows["ukpga/1980/12/schedule-1-paragraph-2"].text == "[No longer in force]\nSkeps are allowed."


def test_an_instrument_has_regulations_tables_and_formulas():
    rows = rows_by_id(INSTRUMENT)
    regulation = rows["uksi/2012/632/regulation-1"]
    assert regulation.level == "regulation"
    assert regulation.text.splitlines() == ["The fee is—", "(A) / (B)", "(i) Hive", "(ii) Skep", "10^6 bees | | £5"]
    assert not any("not part of" in row.text for row in rows.values())


def test_a_table_of_contents_alone_is_refused():
    with pytest.raises(InvalidInput, match="whole act"):
        rows_by_id(re.sub("<Primary>.*</Primary>", "<Contents/>", UK_ACT, flags=re.DOTALL))


def test_a_french_regulation_nests_under_its_flat_headings():
    rows = rows_by_id(CANADA)
    assert [(row.level, row.number) for row in rows.values()] == [
        ("code", ""),
        ("preamble", ""),
        ("part", "1"),
        ("division", "1"),
        ("article", "1"),
        ("part", "2"),
        ("article", "2"),
        ("schedule", "I"),
        ("item", "1"),
    ]
    section = rows["DORS/97-1/fr/section-1"]
    assert section.parent == "DORS/97-1/fr/part-1/division-1"
    assert section.text == "(1) Le 1er mai :\n\ta) la ruche est ouverte.\n(2) Exception — Sauf pluie."
    assert section.history == "DORS/2000-3, art. 1"
    assert rows["DORS/97-1/fr/schedule-I"].history == "DORS/2001-4"
    assert not any("remplacé" in row.text for row in rows.values())


def test_german_sections_are_counted_through_the_law_or_anew_in_an_article():
    rows = rows_by_id(GERMANY)
    assert [(key, row.parent) for key, row in rows.items()] == [
        ("BienG 1990", ""),
        ("BienG 1990/teil-1", "BienG 1990"),
        ("BienG 1990/teil-1/abschnitt-2", "BienG 1990/teil-1"),
        ("BienG 1990/section-1", "BienG 1990/teil-1/abschnitt-2"),
        ("BienG 1990/section-2 bis 4", "BienG 1990/teil-1/abschnitt-2"),
        ("BienG 1990/article-9", "BienG 1990"),
        ("BienG 1990/article-9/section-1", "BienG 1990/article-9"),
        ("BienG 1990/annex-1", "BienG 1990"),
    ]
    section = rows["BienG 1990/section-1"]
    assert section.text == "(1) Erlaubt sind\n\t1. Körbe mit\n\t\ta) Deckel,\n\t2. Kästen\nbis 2 m^2."
    assert section.history == "§ 1: IdF d. G v. 1.2.2003"


def test_the_volumes_of_a_cfr_title_are_one_tree():
    rows = rows_by_id(CFR_TITLE)
    assert [(row.level, row.number, row.heading) for row in rows.values()] == [
        ("title", "7", "Agriculture"),
        ("subtitle", "B", "Regulations"),
        ("chapter", "III", "ANIMAL HEALTH"),
        ("subchapter", "A", "INSECTS"),
        ("part", "322", "BEES"),
        ("subpart", "A", "General"),
        ("division", "", "Imports"),
        ("section", "322.1", "Permits."),
        ("section", "322.2-322.9", "[Reserved]"),
        ("appendix", "Appendix A to Part 322", "Fees"),
        ("part", "323", "WASPS"),
    ]
    section = rows["CFR/title-7/section-322.1"]
    assert section.text == "(a) Scope. A permit names:\n\t(1) The hive;\n\t\t(i) Its 2 1/2 frames.\n(b) It expires."
    assert section.history == "[69 FR 61747, Oct. 21, 2004]"
    assert rows["CFR/title-7/part-322/appendix-Appendix A to Part 322"].text == "Queen | $5\n[image]"


def test_a_part_alone_has_the_ids_of_its_title_and_no_invented_day():
    rows = rows_by_id(CFR_PART, "title-7.xml")
    assert set(rows) - set(rows_by_id(CFR_TITLE)) == set()
    assert {(row.edition, row.effective) for row in rows.values()} == {("", "")}
    with pytest.raises(InvalidInput, match="which title"):
        rows_by_id(CFR_PART)


@pytest.mark.parametrize("format", SMALL)
@seeded
@given(sentences, sentences)
def test_an_unknown_element_keeps_its_words_as_law(format, first, second):
    unknown = f"<Novel>{escape(second)}</Novel>"
    rows = rows_by_id(SMALL[format].format(escape(first), unknown), "title-7.xml")
    (text,) = (row.text for row in rows.values() if row.number == "2-1")
    assert first in text
    assert second in text


@pytest.mark.parametrize("law", LAWS)
@seeded
@given(st.data())
def test_a_law_whose_elements_are_shuffled_is_refused_or_gives_a_tree(law, data):
    root = etree.fromstring(LAWS[law].replace("&nbsp;", " "))
    for _ in range(3):
        moved, holder = (data.draw(st.sampled_from(list(root.iter())[1:])) for _ in range(2))
        if holder not in moved.iter():
            moved.tail = f" {moved.tail or ''}"
            holder.append(moved)
    try:
        rows = read_code([source(etree.tostring(root, encoding="unicode"), "law.xml")]).rows
    except InvalidInput:
        return
    assert {row.parent for row in rows} <= {"", *(row.id for row in rows)}

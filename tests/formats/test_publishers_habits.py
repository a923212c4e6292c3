"""Lines that stand where a name or a heading would, and are neither."""

import pytest

from lexweave.formats.codes.reading import read_code
from tests.formats.test_prose import outline
from tests.samples import source

HIVE = "A hive shall bear a mark."


def text_file(*paragraphs):
    return source("\n\n".join(paragraphs), "law.txt")


def test_a_codes_name_after_a_chapters_number_is_no_heading():
    law = text_file(
        "Chapter 15.60 RCW",
        "APIARIES",
        "RCW 15.60.005 Definitions. The definitions in this section apply throughout this chapter.",
        "(1) A hive is a box.",
        f"RCW 15.60.010 Marks. {HIVE}",
    )
    assert outline(law) == [
        "chapter 15.60|APIARIES|",
        " section 15.60.005|Definitions.|The definitions in this section apply throughout this chapter.\n"
        "(1) A hive is a box.",
        f" section 15.60.010|Marks.|{HIVE}",
    ]
    assert not read_code([law], "north").findings.words.shares(read_code([law], "north").rows).lost


def test_a_french_credit_is_history_and_a_range_of_articles_no_part_of_a_heading():
    credit, text = "Modifié par LOI n°2016-1087 du 8 août 2016 - art. 1", "Toute ruche est déclarée."
    law = text_file("Chapitre Ier : Ruches (Articles L111-1 à L111-2)", "Article L111-1", credit, text)
    rows = read_code([law], "north").rows
    assert [(row.heading, row.text, row.history) for row in rows] == [("Ruches", "", ""), ("", text, credit)]


def test_a_sole_german_annex_is_no_part_of_the_last_section():
    law = text_file("§ 1 Anzeige", "Bienen sind anzuzeigen.", "Anlage (zu § 1)", "Dies ist das Muster.")
    assert outline(law) == ["section 1|Anzeige|Bienen sind anzuzeigen.", "annex ||(zu § 1)\nDies ist das Muster."]


@pytest.mark.parametrize(
    ("masthead", "name"),
    [
        ("BOLETÍN OFICIAL DEL ESTADO", "Ley 3/2020, de 13 de enero, de apicultura"),
        ("ARCADIA GAZETTE SUPPLEMENT", "THE BEES (AMENDMENT) ACT, 2016"),
        ("Bundesgesetzblatt Teil I", "Gesetz über die Bienenhaltung"),
    ],
)
def test_an_act_is_not_named_after_its_gazette(masthead, name):
    reading = read_code([text_file(masthead, "14 January 2020", name, "Section 1. Marks", HIVE)], "north")
    assert {row.code for row in reading.rows} == {name}


def test_a_gazettes_cover_gives_the_name_without_its_page():
    reading = read_code([text_file("ARCADIA GAZETTE", "The Bees Act, 2016 911", "Section 1. Marks", HIVE)], "north")
    assert reading.rows[0].code == "The Bees Act, 2016"


def test_a_gazette_that_names_no_act_gets_a_warning():
    reading = read_code([text_file("Government Gazette", "Section 1. Marks", HIVE)], "north")
    assert "names a gazette and no law" in reading.findings.warnings[0]


def test_an_act_about_the_gazette_keeps_its_name():
    reading = read_code([text_file("Official Gazette Act 1990", "Section 1. Marks", HIVE)], "north")
    assert (reading.rows[0].code, reading.findings.warnings) == ("Official Gazette Act 1990", [])


def test_a_compilers_number_and_heading_go_with_the_acts_section_below_them():
    law = text_file("286.801 Marks.", f"Sec. 1. {HIVE}", "286.802 Fees.", "Sec. 2. A fee is due.")
    assert outline(law) == [f"section 286.801|Marks.|{HIVE}", "section 286.802|Fees.|A fee is due."]


def test_a_mexican_laws_transitory_articles_are_not_its_first_ones_again():
    scope, register, start = "La Ley es de observancia general.", "Se llevará un registro.", "Entrará en vigor hoy."
    law = text_file(
        f"Artículo 1o.- {scope}",
        "Artículo reformado DOF 12-01-2001",
        f"Artículo 1o. Bis.- {register}",
        "TRANSITORIOS",
        f"Artículo Primero.- {start}",
    )
    assert outline(law) == [
        f"article 1||{scope}",
        f"article 1bis||{register}",
        "schedule |TRANSITORIOS|",
        f" article 1||{start}",
    ]

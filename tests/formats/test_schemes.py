"""A file's own scheme of numbers and headings, in made-up laws that are set as various publishers set theirs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.assembly import assemble
from lexweave.formats.codes.candidates import shape_of
from lexweave.formats.codes.designations import designation_of
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markdown import Line, plain_lines
from lexweave.formats.codes.numbering import Step, parse_number, step
from lexweave.formats.codes.prose import read_prose
from lexweave.formats.codes.reading import read_code
from tests.formats.made_up_laws import LAWS
from tests.formats.test_markup import seeded
from tests.formats.test_prose import outline
from tests.samples import source


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Article premier", ("article", "1", "")),
        ("Art. 1er. - La loi", ("article", "1", "La loi")),
        ("Art. L. 123-4", ("article", "L123-4", "")),
        ("Article R*421-1", ("article", "R421-1", "")),
        ("Article 12 bis", ("article", "12bis", "")),
        ("TITRE Ier : Des personnes", ("title", "I", "Des personnes")),
        ("PREMIÈRE PARTIE", ("part", "1", "")),
        ("§ 3a Begriffe", ("section", "3a", "Begriffe")),
        ("§ 3 a Begriffe", ("section", "3a", "Begriffe")),
        ("§§ 4 bis 6 (weggefallen)", ("section", "4 bis 6", "(weggefallen)")),
        ("Einundzwanzigster Abschnitt", ("division", "21", "")),
        ("2. Kapitel: Bienen", ("chapter", "2", "Bienen")),
        ("Art. 112c⁵⁵ Hilfe", ("article", "112c", "Hilfe")),
        ("Artículo 1.º Objeto.", ("article", "1", "Objeto.")),
        ("ARTÍCULO 5o.- Objeto.", ("article", "5", "Objeto.")),
        ("Artículo vigésimo primero.", ("article", "21", "")),
        ("TÍTULO PRELIMINAR", ("title", "PRELIMINAR", "")),
        ("Sección 1.ª De las abejas", ("section", "1", "De las abejas")),
        ("Disposición final segunda. Vigencia.", ("disposición final", "2", "Vigencia.")),
        ("CHAPTER TWENTY-ONE—BEES", ("chapter", "TWENTY-ONE", "BEES")),
        ("CHAPTER XVA", ("chapter", "XVA", "")),
        ("THE FIRST SCHEDULE", ("schedule", "1", "")),
        ("1[304B. Swarms.—Whoever", ("", "304B", "Swarms.—Whoever")),
        ("161. to 165A. [Repealed.]", ("", "161 to 165A", "[Repealed.]")),
        ("42 U.S.C. § 1983. Civil action", ("", "1983", "Civil action")),
        ("(35 ILCS 155/2) Sec. 2. Terms.", ("section", "2", "Terms.")),
        ("2. Section 5 is amended.", ("", "2", "Section 5 is amended.")),
        ("Section. 2.", ("section", "2", "")),
        ("23-2,101. Hives.", ("", "23-2,101", "Hives.")),
        ("Section 3101.01 | Hives.", ("section", "3101.01", "Hives.")),
        ("IC 31-15-2 Chapter 2. Hives", ("chapter", "2", "Hives")),
        ("Section 5 of this Act", None),
        ("§ 5 Abs. 2 gilt entsprechend.", None),
        ("[32-11-101, added 2000]", None),
    ],
)
def test_a_line_opens_with_its_level_and_number(line, expected):
    found = designation_of(line)
    assert (found and (found.level, found.number, found.words)) == expected


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("12", "12A", Step.NEXT),
        ("12B", "13", Step.NEXT),
        ("12bis", "12ter", Step.NEXT),
        ("IX", "X", Step.NEXT),
        ("432B.0655", "432B.066", Step.GAP),
        ("12", "100", Step.JUMP),
        ("6-2", "6-1", Step.BACK),
    ],
)
def test_numbers_follow_each_other(earlier, later, expected):
    assert step(parse_number(earlier), parse_number(later)) is expected


@pytest.mark.parametrize("name", LAWS)
def test_the_whole_file_decides_what_is_a_heading(name):
    """In the expected tree, a slash ends a paragraph and a plus continues the row above."""
    text, expected = LAWS[name].split("=>")
    law = source(text, "law.txt")
    rows = expected.replace("\n          + ", " ").replace("\n        ", "\n").strip().splitlines()
    assert [row.replace("\n", " / ") for row in outline(law)] == rows
    reading = read_code([law], "north")
    assert not reading.findings.words.shares(reading.rows).lost


def test_headings_that_are_read_as_a_quotation_are_warned_of():
    reading = read_code([source(LAWS["a session law"].split("=>")[0], "law.txt")], "north")
    assert any("(2 in all)" in warning and "Sec. 5-1." in warning for warning in reading.findings.warnings)


def sections(lines, **options):
    (document,) = assemble([read_prose("law", lines, Findings(), "Act", **options)])
    return [(node.number, node.heading, node.lines, node.history) for node in document.nodes[0].children]


def test_margins_give_headings_and_notes_stay_out_of_the_text():
    lines = [
        Line("1. A hive shall stand", caption="Hives.", page=1),
        Line("Amended in 1990.", is_note=True, page=1),
        Line("alone.", page=2),
        Line("2. A hive shall bear a mark.", caption="Marks.", page=2),
        Line("[2, added 1972, ch. 3, p. 9.]", page=2),
    ]
    assert sections(lines) == [
        ("1", "Hives.", ["A hive shall stand alone."], ["Amended in 1990."]),
        ("2", "Marks.", ["A hive shall bear a mark."], ["[2, added 1972, ch. 3, p. 9.]"]),
    ]


def test_bold_numbers_are_sections_and_the_others_a_list():
    lines = [Line("1. Hives", bold="1. Hives"), Line("They stand alone."), Line("2. They are white.")]
    lines += [Line("2. Marks", bold="2. Marks"), Line("They are red.")]
    assert [section[:2] for section in sections(lines)] == [("1", "Hives"), ("2", "Marks")]


@pytest.mark.parametrize(
    ("first", "second", "numbers"),
    [
        ("A. Hives", "B. Marks", ["A", "B"]),
        ("HIVES", "MARKS", ["", ""]),
        ("Item 7: Hives", "Item 3: Marks", ["7", "3"]),
    ],
)
def test_one_marked_line_makes_sections_of_all_like_it(first, second, numbers):
    lines = plain_lines(f"{first}\nThey stand alone.\n{second}\nThey are red.")
    assert sections(lines) == []
    assert [section[0] for section in sections(lines, section_shapes={shape_of(lines[0])})] == numbers


def test_a_shape_can_be_said_to_head_nothing():
    lines = plain_lines("§ 1. Hives\nThey stand alone.\nRule 1. Paint\nIt is white.")
    assert sections(lines, text_shapes={shape_of(lines[2])}) == [
        ("1", "Hives", ["They stand alone.", "Rule 1. Paint", "It is white."], [])
    ]


ALL_LINES = sorted({line.strip() for law in LAWS.values() for line in law.split("=>")[0].splitlines()})


@pytest.mark.parametrize("name", ["law.txt", "law.md"])
@seeded
@given(st.lists(st.sampled_from([*ALL_LINES, "# Title", "**3.**", "0", "§ 0"]) | st.text(max_size=8), max_size=30))
def test_any_lines_give_law_with_every_word_accounted_for(name, lines):
    try:
        reading = read_code([source("\n".join(["An Act.", *lines]), name)], "north")
    except InvalidInput:
        return
    assert not reading.findings.words.shares(reading.rows).lost

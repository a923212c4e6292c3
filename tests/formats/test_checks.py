import pytest

from lexweave.formats.codes.checks import doubts_on
from lexweave.formats.codes.doubts import Kind
from lexweave.formats.provisions import read_provisions
from tests.samples import node, source

TEXT = "The clerk shall keep a record."


def doubts(rows):
    read = list(read_provisions(source(rows)))
    return [(doubt.kind, read[doubt.row].id) for doubt in doubts_on(read)]


def sections(numbers, parent=None):
    return [node(f"{parent or ''}{number}", parent, TEXT, number=number) for number in numbers.split()]


@pytest.mark.parametrize(
    "numbers",
    [
        "1 2 2A 2B 3",
        "10 20 30 40",
        "1.010 1.020 1.025 1.030 1.040",
        "4-101 4-102 4-201 4-202",
        "3.1 3.15 3.2 3.3",
        "I II",
    ],
)
def test_ordinary_numbering_raises_no_doubt(numbers):
    assert doubts(sections(numbers)) == []


def test_each_chapter_may_count_from_one():
    assert doubts([node("a"), *sections("1 2 3", "a"), node("b"), *sections("1 2", "b")]) == []


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ("1 2 3 7 8", [(Kind.GAP, "3")]),
        ("6-1 6-2 6-3 6-5", [(Kind.GAP, "6-3")]),
        ("1 2 3 1998 4 5", [(Kind.BACKWARDS, "4"), (Kind.GAP, "3")]),
    ],
)
def test_a_break_in_the_numbering_is_found(numbers, expected):
    assert doubts(sections(numbers)) == expected


def test_a_code_with_many_gaps_gets_one_warning():
    assert doubts(sections("1 2 3 5 6 8 9 12 13 15 16 18 19 44 45")) == [(Kind.GAP, "19")]


def test_a_missing_section_is_sought_in_the_one_before():
    rows = sections("6-1 6-2 6-4")
    rows[1]["text"] += "\n6-3. Fees\nA fee is due."
    assert doubts(rows) == [(Kind.SWALLOWED, "6-2")]


def test_a_repeated_number_is_found():
    assert doubts([*sections("1 2"), node("again", None, TEXT, number="2")]) == [(Kind.REPEATED, "again")]


def test_one_huge_section_is_found():
    assert doubts([*sections("1 2"), node("3", None, TEXT * 500)]) == [(Kind.HUGE, "3")]


def test_an_empty_chapter_is_found_unless_it_is_repealed():
    rows = [node("a"), *sections("1", "a"), node("b", heading="Fees"), node("c", heading="[Repealed]")]
    assert doubts(rows) == [(Kind.EMPTY, "b")]


def test_a_table_of_contents_is_found_as_headings_or_as_text():
    headings = dict(enumerate(["Short title", "Fees", "Appeals"], 1))
    law = [node(str(number), "a", TEXT, heading=heading) for number, heading in headings.items()]
    entries = [row | {"id": f"entry{row['id']}", "parent": None, "text": ""} for row in law]
    assert doubts([*entries, node("a"), *law]) == [(Kind.CONTENTS, "entry1")]
    listed = "\n".join(f"{number}. {heading}" for number, heading in headings.items())
    assert doubts([node("a", None, listed, level="chapter"), *law]) == [(Kind.CONTENTS, "a")]


def test_a_file_without_sections_is_said_to_be_one():
    assert doubts([node("all", None, TEXT, level="preamble", number="")]) == [(Kind.NO_SECTION, "all")]

"""Codes as text, Markdown and tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats.codes.reading import read_code
from tests.formats.test_markup import seeded
from tests.samples import source, zipped


def outline(given_as, **options):
    """Each row as one line, indented by its depth."""
    rows, depths = read_code([given_as], "north", **options).rows, {"": -1}
    for row in rows:
        depths[row.id] = depths[row.parent] + 1
    return [" " * depths[row.id] + f"{row.level} {row.number}|{row.heading}|{row.text}" for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Title 3\nFamily\n\nCHAPTER IV - DIVORCE\n§ 12-3 Grounds\n(a) Adultery.\nSection 5 of this Act applies.\n"
            "Article 5\nNo fee is due.\nTitle 4. Tax\nSec. 1. The rate shall be low.",
            [
                "title 3|Family|",
                " chapter IV|DIVORCE|",
                "  section 12-3|Grounds|(a) Adultery.\nSection 5 of this Act applies.",
                "  article 5||No fee is due.",
                "title 4|Tax|",
                " section 1||The rate shall be low.",
            ],
        ),
        (
            "Article I\nSection 1. Powers. Congress shall legislate.\nArticle II\nSection 1.\nThe President acts.",
            [
                "article I||",
                " section 1|Powers.|Congress shall legislate.",
                "article II||",
                " section 1||The President acts.",
            ],
        ),
        (
            "SECTION I Rights\nArticle 2 Life\nLife is protected.",
            ["section I|Rights|", " article 2|Life|Life is protected."],
        ),
        (
            "Chapter 1 Start\n§ 1 Name\nChapter 2 End\n§ 2 Date\n\nChapter 1 Start\n§ 1 Name\nIt is named.\n"
            "Chapter 2 End\n§ 2 Date\nIt is dated.",
            ["chapter 1|Start|", " section 1|Name|It is named.", "chapter 2|End|", " section 2|Date|It is dated."],
        ),
        (
            "1. Short title\nThis is the Act.\n2. Powers\nThe board may:\n1. sue; and\n2. Be sued.",
            ["section 1|Short title|This is the Act.", "section 2|Powers|The board may:\n1. sue; and\n2. Be sued."],
        ),
        (
            "§ 4-1. Compact\nIt is enacted:\nARTICLE I\nThe states agree.\n§ 4-1. Compact\nIt will be repealed.",
            [
                "section 4-1|Compact|It is enacted:\nARTICLE I\nThe states agree.",
                "section 4-1|Compact|It will be repealed.",
            ],
        ),
        (
            "§ 7 Fees\nThe clerk of every county shall collect the fee that is named in\nSection 9.\nNo more.",
            ["section 7|Fees|The clerk of every county shall collect the fee that is named in Section 9.\nNo more."],
        ),
        (
            "§ 1. Fines\nThey are:\n§ 2 Parking $50\n\n§ 2. Parking\nHistory\nIt is banned.\n§ 3 Towing | $75",
            [
                "section 1|Fines|They are:\n§ 2 Parking $50",
                "section 2|Parking|History\nIt is banned.\n§ 3 Towing | $75",
            ],
        ),
        (
            "Sec. 5-1. Dogs.\nSec. 5-1. - Dogs.\nThey bark.\nSecs. 5-2—5-9. - Reserved.",
            ["section 5-1|Dogs.|They bark.", "section 5-2—5-9||Reserved."],
        ),
        ("1. Name\nIt has one.\n1A. Seal\nIt has one.", ["section 1|Name|It has one.", "section 1A|Seal|It has one."]),
        (
            "中华人民共和国示例法\n第一编 总则\n第一章　任 务\n第一节 范围\n"
            "第一百零三条 甲。\n"
            "第五条规定的，乙。\n第一百零三条之一　【丙罪】丙。\n附 则\n第二百条 丁。",
            [
                "code |中华人民共和国示例法|",
                " 编 1|总则|",
                "  章 1|任务|",
                "   节 1|范围|",
                "    条 103||甲。\n第五条规定的，乙。",
                "    条 103-1|丙罪|丙。",
                " schedule |附则|",
                "  条 200||丁。",
            ],
        ),
    ],
)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_headings_make_the_tree(text, expected, encoding, ending):
    assert outline(source(text.replace("\n", ending).encode(encoding), "law.txt")) == expected


def test_markdown_loses_its_marks_and_keeps_its_numbers():
    text = "# Family Code\n## General\n**§ 1. Who may marry.** Any *adult*:\n\n3. 2*3*4 under [§ 2](x.md)."
    text += "\n\nCase Notes\n\nNone."
    assert outline(source(text, "law.md")) == [
        "code |Family Code|",
        " division |General|",
        "  section 1|Who may marry.|Any adult:\n3. 2*3*4 under § 2.",
    ]


def test_the_files_of_a_folder_read_on_from_each_other_in_natural_order():
    files = {
        "c/10.md": "§ 5-10 Ten\nWords.",
        "c/2.md": "Part I\n\n§ 5-2 Two\nWords.",
        "c/_index.md": "---\ntitle: Chapter 5\n---",
        "c/a.pdf": "",
    }
    assert outline(zipped(files)) == [
        "chapter 5||",
        " part I||",
        "  section 5-2|Two|Words.",
        "  section 5-10|Ten|Words.",
    ]
    alone, together = read_code([source(files["c/10.md"], "10.md")], "north"), read_code([zipped(files)], "north")
    assert alone.rows[0].id == together.rows[-1].id == "north/section-5-10"
    assert "a damaged PDF" in together.findings.skipped[0]


def test_a_table_is_read_by_its_own_column_names_and_needs_no_ids():
    table = source("Sec;Body;Under\n1;;\n1.1;Words.;1", "law.csv")
    assert outline(table, columns={"number": "sec", "text": "Body", "parent": "Under"}) == [
        "section 1||",
        " section 1.1||Words.",
    ]
    with pytest.raises(InvalidInput, match="columns id, text"):
        outline(table)


HEADINGS = ["Title 3", "CHAPTER IV", "§ 12-3", "Article 5.", "Part B —", "7.", "第二章", "第三条之一", "## ", "(a)", ""]
lines = st.tuples(
    st.sampled_from(HEADINGS), st.lists(st.sampled_from(["Word", "word", "shall", "Word.", "word:"]), max_size=4)
)


@pytest.mark.parametrize("name", ["law.txt", "law.md"])
@seeded
@given(st.lists(lines, max_size=12))
def test_no_words_are_lost_whatever_the_headings(name, drawn):
    marked = [f"{heading} {' '.join(words)} mark{index}x." for index, (heading, words) in enumerate(drawn)]
    text = "Chapter 99\n\nIt is enacted.\n\n" + "\n".join(
        line.replace("§ 12-3", f"§ 12-{index}") for index, line in enumerate(marked)
    )
    read = "".join(outline(source(text, name)))
    assert [index for index in range(len(drawn)) if f"mark{index}x" not in read] == []

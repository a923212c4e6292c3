import datetime
import io
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.formats import workbooks
from lexweave.formats.cases import read_cases, read_facts
from lexweave.formats.judgments import read_judgments
from lexweave.formats.provisions import read_provisions
from lexweave.formats.tags import read_definitions
from tests.formats.test_doccano import ENTITIES, example
from tests.formats.test_label_studio import EVERY_KIND, TEXT, annotation, returned, task
from tests.samples import source, zipped

FACTS = {"A1": "id", "B1": "fact", "A2": "1", "B2": "A theft."}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def workbook(cells):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for address, value in cells.items():
            if value == "#N/A":
                sheet.write_formula(address, "=NA()", None, value)
            else:
                sheet.write(address, value)
    return source(content.getvalue(), "facts.xlsx")


@pytest.mark.parametrize("stray", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_costs_no_memory(stray):
    file = workbook({**FACTS, stray: " "})
    tracemalloc.start()
    facts = [row.fact for row in read_facts(file)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert facts == ["A theft."]
    assert peak < 2**22


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"XFD900000": "note"}, 'row 900000: "id" is empty'),
        ({"A7": "2", "B7": "#N/A"}, 'row 7: "fact" holds the spreadsheet\'s error #N/A'),
        ({f"{column}{row}": "x" for row, column in enumerate("CDEFGHIJKLM", start=3)}, "span more than 100 cells"),
    ],
)
def test_a_workbooks_fault_is_named_with_its_true_row(cells, cause, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 100)
    with pytest.raises(InvalidInput, match=cause):
        list(read_facts(workbook(FACTS | cells)))


@pytest.mark.parametrize("rows", ["csv\r\nid,fact\r\n1,A theft.\r\n", 'json\n{"id": "1", "fact": "A theft."}\n'])
def test_a_markdown_fence_is_no_row(rows):
    assert [(row.id, row.fact) for row in read_facts(source(f"```{rows}```\n", "pasted"))] == [("1", "A theft.")]


def test_a_long_cell_is_blamed_on_its_length():
    with pytest.raises(InvalidInput, match="line 2: a cell is longer than 2,000,000 characters"):
        list(read_facts(source("id,fact\n1," + "x" * 2_000_001, "facts.csv")))


@pytest.mark.parametrize("date", [44378, 44378.75, "44378", 20210701])
def test_a_date_that_lost_its_format_is_still_its_day(date):
    (case,) = read_cases(workbook({**FACTS, "C1": "statutes", "C2": "刑法:264", "D1": "date", "D2": date}))
    assert (case.date, case.year, case.unread_date) == (datetime.date(2021, 7, 1), 2021, "")


def test_a_whole_number_stays_a_numeric_id():
    assert json.dumps([row.id for row in read_facts(source([{"id": 7.0, "fact": "A theft."}]))]) == "[7]"


def test_numbers_stand_for_the_ids_that_json_rows_lack():
    rows = [{"number": "1", "level": "chapter", "text": ""}, {"number": "1-1", "parent": "1", "text": "Words."}]
    assert [(row.id, row.parent, row.level) for row in read_provisions(source(rows), "north", "Code")] == [
        ("Code/1", "", "chapter"),
        ("Code/1-1", "Code/1", "section"),
    ]
    with pytest.raises(InvalidInput, match=r"line 3: .* give one to all rows or to none"):
        list(read_provisions(source([*rows, {"id": "s2", "number": "2", "text": ""}]), "north"))


def test_a_tables_levels_may_have_any_letter_case():
    (row,) = read_provisions(source("id,level,text\ns1,Section,Words.", "code.csv"), "north")
    assert row.level == "section"


def test_a_definition_has_a_limit_and_a_missing_one_erases_nothing():
    assert [row.fields for row in read_definitions(source([{"tag": "a", "parent": "b"}]))] == [{"parent": "b"}]
    with pytest.raises(InvalidInput, match='"definition" is longer than 10,000'):
        list(read_definitions(source([{"tag": "a", "definition": "x" * 10_001}])))


EXPORTS = [
    task(annotation({"id": 1, "email": "a@example.org"}, *EVERY_KIND), drafts=[{"created_username": "a@b, 2"}]),
    *returned(updated_by=2, result=EVERY_KIND[:1]),
    {"text": TEXT, "id": 1, "a": "Yes", "b": [EVERY_KIND[2]["value"]], "annotator": 1, "annotation_id": 1},
    example(label=["a", [0, 8, "b"]], entities=ENTITIES, relations=[{"from_id": 4, "to_id": 5, "type": "is"}]),
]
ODD_VALUES = [None, True, -1, 1.5, "", "\0", [], [[]], [1], {}, {"a": []}]


def with_one_value_replaced(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from ({**value, key: changed} for changed in with_one_value_replaced(inner))
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            yield from ([*value[:index], changed, *value[index + 1 :]] for changed in with_one_value_replaced(inner))
    yield from ODD_VALUES


@pytest.mark.parametrize("export", EXPORTS)
def test_a_damaged_export_gives_judgments_or_a_refusal(export):
    for damaged in with_one_value_replaced(export):
        with suppress(InvalidInput):
            for row in read_judgments(source([damaged])):
                assert all(isinstance(name, str) and "\0" not in name for name in [row.user, *(row.tags or [])])


with zipfile.ZipFile(workbook({**FACTS, "C1": "date", "C2": 44378}).open()) as archive:
    PARTS = {name: archive.read(name) for name in archive.namelist()}


def test_cells_that_state_no_address_follow_the_one_before():
    def cell(text, address=""):
        return f'<c {address} t="inlineStr"><is><t>{text}</t></is></c>'

    header = cell("id") + cell("fact", 'r="E3"') + cell("date")
    row = cell("1") + "<c/>" * 3 + cell("A theft.") + cell("2021")
    rows = f'<row r="3">{header}</row><row r="1048576">{row}</row>'
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    (facts,) = read_facts(zipped({**PARTS, "xl/worksheets/sheet1.xml": sheet}, "facts.xlsx"))
    assert (facts.id, facts.fact, facts.date) == ("1", "A theft.", "2021")


@seeded
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"]), st.data())
def test_a_damaged_workbook_gives_rows_or_a_refusal(name, data):
    xml = PARTS[name]
    index = len(xml) - data.draw(st.integers(0, 500))
    inserted = data.draw(st.sampled_from([b"", b"0", b"99999999", b"ZZZZ", b"<", b'"', b"\xff", b"-"]))
    damaged = xml[:index] + inserted + xml[index + data.draw(st.integers(0, 3)) :]
    with suppress(InvalidInput):
        assert len(list(read_facts(zipped({**PARTS, name: damaged}, "facts.xlsx")))) <= 2

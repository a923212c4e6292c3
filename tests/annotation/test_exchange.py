import csv
import io
import zipfile

import openpyxl
import pytest

from lexweave.annotation.exporting import export_gold, export_tags
from lexweave.annotation.file_forms import TagImportForm
from lexweave.annotation.gold.settling import settle
from lexweave.annotation.importing import import_codebook, import_tags
from lexweave.annotation.models import Project
from lexweave.annotation.tags.codebook import export_codebook
from lexweave.errors import InvalidInput
from lexweave.formats.counts import Counts
from lexweave.statutes.importing import import_code
from tests.samples import LAW, jsonl, node, provision, source, tagged

ROWS = [
    tagged("c1", user="=amy", flagged=True, note="-1, surely\n“why?”", unread=True),
    tagged("s1", "=1+1", "a|b", "[x]", "离婚", user="=amy", passages=[{"tag": "a|b", "quote": 'He said "no"'}]),
    tagged("s2", user="=amy"),
    tagged("s2", "'@quoted", user="bo", suggestions_visible=True),
    tagged("s1", "007", "c#d", jurisdiction="south", user="bo"),
]


@pytest.fixture
def exported(law, analyst):
    import_tags(source(ROWS), "p")
    url = f"projects/{Project.objects.get().pk}/export/"
    return lambda format, **options: analyst.api("get", url, {"format": format, **options}).getvalue()


def imported(content, name="file", **options):
    import_tags(source(content, name), "copy", **options)
    return list(export_tags(Project.objects.get(name="copy")))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio", "doccano"])
def test_every_format_round_trips(exported, format):
    assert imported(exported(format)) == ROWS


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio", "doccano"])
def test_the_gold_round_trips_with_its_reason_and_open_disputes_stay_open(exported, format):
    assert imported(exported(format, gold=True), gold=True) == []
    assert export_gold(Project.objects.get(name="copy")) == []
    original = Project.objects.get(name="p")
    settle(original, provision("s1"), ["007"], None, note="The second clause decides.")
    content = exported(format, gold=True)
    assert import_tags(source(content, "file"), "copy", gold=True) == Counts(added=1, skipped=2)
    assert export_gold(Project.objects.get(name="copy")) == [
        tagged("s1", "007", adjudicated=True, note="The second clause decides.")
    ]


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio", "doccano"])
def test_rows_on_amended_or_repealed_law_say_so_also_in_a_copy(exported, format):
    import_code([source([LAW[0], node("s1", "c1", "New grounds.")])], replace=True)
    rows = imported(exported(format))
    marks = [(row["id"], row.get("amended"), row.get("repealed")) for row in rows if row["user"] == "=amy"]
    assert sorted(marks) == [("c1", None, None), ("s1", True, None), ("s2", None, True)]
    gold = {row["id"]: row for row in export_gold(Project.objects.get(name="p")) if row["jurisdiction"] == "north"}
    assert (gold["s1"]["amended"], gold["s2"]["repealed"]) == (True, True)


def test_no_cell_is_a_formula(exported):
    cells = [cell for row in csv.reader(io.StringIO(exported("csv").decode())) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    sheet = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active
    assert (sheet["D2"].value, sheet["D2"].data_type) == ("=amy", "s")


def test_label_studios_own_export_is_matched_by_text_and_skips_what_was_skipped(law):
    taxonomy = [{"type": "taxonomy", "value": {"taxonomy": [["Divorce", "Grounds"]]}}]
    annotations = [
        {"completed_by": {"email": "amy@example.org"}, "result": taxonomy},
        {"completed_by": 7, "result": []},
        {"completed_by": 8, "result": [], "was_cancelled": True},
    ]
    assert imported([{"id": 1, "data": {"text": LAW[1]["text"]}, "annotations": annotations}]) == [
        tagged("s1", "Divorce/Grounds", user="amy@example.org"),
        tagged("s1", user="label-studio-7"),
    ]


def test_doccanos_zip_has_a_file_for_each_annotator(law):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        package.writestr("amy.csv", f"id,text,label\n1,{LAW[1]['text']},a#b\n")
        package.writestr("bo.jsonl", jsonl([{"id": 1, "text": LAW[1]["text"], "label": []}]))
    assert imported(content.getvalue()) == [tagged("s1", "a", "b", user="amy"), tagged("s1", user="bo")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "Not law.", "label": ["a"]}, "line 1: no provisions have the text 'Not law.'"),
        (
            {"data": {"jurisdiction": "north", "id": "s9"}, "annotations": [{"result": []}]},
            "line 1: .* no provision 's9'",
        ),
        ({"data": {"text": "x"}, "annotations": ["broken"]}, "line 1: these are not annotations"),
    ],
)
def test_a_row_that_cannot_be_placed_is_named(law, row, cause):
    with pytest.raises(InvalidInput, match=cause):
        imported([row], user="amy")
    assert not Project.objects.exists()


def test_a_file_without_notes_keeps_the_stored_ones(law):
    imported([tagged("s1", "a", user="amy", note="Mine.")])
    assert imported("jurisdiction,id,tags,user\nNorth,s1,\"['b']\",amy") == [
        tagged("s1", "b", user="amy", note="Mine.")
    ]


CODEBOOK = [
    {"tag": "007", "definition": "Licences.", "examples": "A permit.", "parent": "unused"},
    {"tag": "unused", "definition": "Given to nothing yet.", "examples": "", "parent": ""},
]


def described(project):
    return [row for row in export_codebook(Project.objects.get(name=project)) if row["definition"]]


def test_definitions_go_to_label_studio_and_come_back(exported):
    import_codebook(source(CODEBOOK), "p")
    assert b'<Choice value="007" hint="Licences." />' in exported("label-studio-config")
    imported(exported("label-studio"))
    assert described("copy") == CODEBOOK[::-1]


def test_returning_definitions_fill_only_what_a_project_lacks(exported):
    import_codebook(source([*CODEBOOK, {"tag": "c#d", "definition": "Old."}]), "p")
    import_codebook(source([{"tag": "c#d", "definition": "New."}]), "copy")
    imported(exported("label-studio"))
    assert {row["tag"]: row["definition"] for row in described("copy")} == {"007": "Licences.", "c#d": "New."}


def test_label_studios_numbers_are_given_names(law):
    task = {"data": {"text": LAW[1]["text"]}, "annotations": [{"completed_by": 7, "result": []}]}
    assert imported([task], annotators="7=amy") == [tagged("s1", user="amy")]
    form = TagImportForm({"project": "p", "annotators": "amy"})
    assert "names no annotator" in form.errors["annotators"][0]

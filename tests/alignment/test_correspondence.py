import io

import docx
import openpyxl
import pytest

from lexweave.alignment.models import CorrespondenceTable
from lexweave.statutes.importing import import_code
from tests.conftest import Person
from tests.samples import node, provision, read_jsonl, source

TEXTS = {
    "grounds": "Adultery, cruelty and desertion are grounds for divorce.",
    "alimony": "Alimony is paid monthly to the spouse in need of support.",
    "bees": "=The keeper of a hive reports each swarm.",
    "names": "A decree may restore a former surname.",
}


def chapter(jurisdiction, names, /, key="c", **texts):
    sections = [node(f"{key}-{name}", key, (TEXTS | texts)[name], jurisdiction, heading=name.title()) for name in names]
    return [node(key, None, "", jurisdiction), *sections]


@pytest.fixture
def table(analyst, worker):
    south = chapter(
        "south", ["names", "alimony", "grounds"], alimony="Alimony is paid yearly to the spouse in need of support."
    )
    import_code([source(chapter("north", ["grounds", "alimony", "bees"]) + south)], edition="2020")
    asked = {"rows": {"subtrees": [provision("c").pk]}, "columns": {"jurisdictions": ["south"]}}
    assert analyst.api("post", "correspondences/", asked).json()["status"] == "done"
    return CorrespondenceTable.objects.get()


def counterparts(person, table):
    rows = read_jsonl(person.api("get", f"correspondences/{table.pk}/export/").getvalue())
    return {row["id"]: row["counterparts"] and [each["id"] for each in row["counterparts"]] for row in rows}


def cell(table, key):
    return f"correspondences/{table.pk}/columns/{table.columns.get().pk}/sections/{provision(key).pk}/"


def test_each_section_has_its_counterparts_or_none(table, analyst):
    assert counterparts(analyst, table) == {"c-grounds": ["c-grounds"], "c-alimony": ["c-alimony"], "c-bees": []}


def test_ribbons_cross_where_the_order_differs(table, analyst):
    page = analyst.get(f"{table.get_absolute_url()}columns/{table.columns.get().pk}/").context
    assert [(ribbon.path.split()[1][:2], ribbon.path.split()[-1]) for ribbon in page["drawing"].ribbons] == [
        ("11", "55"),
        ("33", "33"),
    ]
    assert [section.key for section in page["unmatched"]] == ["c-names"]


def test_two_chapters_of_one_code_can_be_compared(table, analyst):
    import_code([source(chapter("north", ["alimony", "names"], key="d"))], edition="2021")
    rows = f"/correspondences/new/?subtrees={provision('c').pk}"
    assert "with itself" in analyst.post(rows, {"jurisdictions": [table.jurisdiction_id]}).text
    analyst.post(rows, {"subtrees": [provision("d").pk]})
    assert counterparts(analyst, CorrespondenceTable.objects.first())["c-alimony"] == ["d-alimony"]


def test_a_correction_survives_matching_again_and_is_marked_when_its_law_changes(table, analyst, cli):
    analyst.api(
        "put", cell(table, "c-bees"), {"counterparts": [provision("c-names", "south").pk], "note": "A stretch."}
    )
    analyst.api("put", cell(table, "c-grounds"), {"counterparts": []})
    assert "worked on" in cli("remove", "jurisdiction", "south", fails=True)
    import_code([source(chapter("south", ["names"], names="No name is restored."))], edition="2021")
    import_code([source([node("c-new", "c", "A new rule.")])], edition="2021")
    assert counterparts(analyst, table)["c-new"] is None
    analyst.api("post", f"correspondences/{table.pk}/repeat/")
    assert counterparts(analyst, table) == {
        "c-grounds": [],
        "c-alimony": ["c-alimony"],
        "c-bees": ["c-names"],
        "c-new": [],
    }
    page = analyst.get(table.get_absolute_url()).text
    assert (page.count("checked by ana"), page.count("rewritten since")) == (2, 1)


def test_a_stale_form_keeps_its_ticks_and_overwrites_nothing(table, analyst):
    url, names = f"/{cell(table, 'c-bees')}", provision("c-names", "south").pk
    seen = analyst.get(url).context["form"]["seen"].value()
    Person("bob", "analyst").api("put", cell(table, "c-bees"), {"counterparts": []})
    page = analyst.post(url, {"seen": seen, "counterparts": [names], "note": "Mine."})
    assert "Checked by: bob" in page.text
    assert (page.context["ticked"], counterparts(analyst, table)["c-bees"]) == ([names], [])
    assert analyst.api("delete", f"correspondences/{table.pk}/").status_code == 409


def test_a_counterpart_outside_the_column_is_refused(table, analyst):
    assert analyst.api("put", cell(table, "c-bees"), {"counterparts": [provision("c-alimony").pk]}).status_code == 400


def test_the_workbook_and_the_document_have_the_table_and_the_redlines(table, analyst):
    export = f"{table.get_absolute_url()}export/"
    workbook = openpyxl.load_workbook(io.BytesIO(analyst.get(export, {"format": "xlsx"}).getvalue()))
    assert [row[1].split()[-1] for row in list(workbook["Table"].values)[1:]] == ["Grounds", "Alimony", "none"]
    document = docx.Document(io.BytesIO(analyst.get(export, {"format": "docx"}).getvalue()))
    assert [row.cells[1].text.split()[-1] for row in document.tables[0].rows[1:]] == ["Grounds", "Alimony", "none"]
    runs = [(run.style.name, run.text.strip()) for paragraph in document.paragraphs for run in paragraph.runs]
    assert [run for run in runs if run[0] in ("Removed", "Added")] == [("Removed", "monthly"), ("Added", "yearly")]


def test_the_workbook_shows_each_line_of_a_cell(table, analyst):
    content = analyst.get(f"{table.get_absolute_url()}export/", {"format": "xlsx"}).getvalue()
    assert openpyxl.load_workbook(io.BytesIO(content))["Table"]["B2"].alignment.wrap_text


def test_two_columns_of_one_code_have_different_tabs(table, analyst):
    import_code([source(chapter("south", ["alimony"], key="d"))], edition="2021")
    columns = {"subtrees": [provision(key, "south").pk for key in "cd"]}
    asked = {"rows": {"subtrees": [provision("c").pk]}, "columns": columns}
    pk = analyst.api("post", "correspondences/", asked).json()["pk"]
    assert len({name for _, name in analyst.get(f"/correspondences/{pk}/").context["sheet"].tabs()}) == 2


def test_saving_a_cell_leads_back_to_it(table, analyst):
    url = f"/{cell(table, 'c-bees')}"
    saved = analyst.post(url, {"seen": analyst.get(url).context["form"]["seen"].value()}, follow=True)
    assert f'<td id="{saved.redirect_chain[0][0].split("#")[1]}">' in saved.text


def test_a_table_says_when_its_last_column_is_deleted_and_goes_with_its_rows(table, analyst, cli):
    cli("remove", "jurisdiction", "south")
    assert "has been deleted" in analyst.get(table.get_absolute_url()).text
    cli("remove", "jurisdiction", "north")
    assert not CorrespondenceTable.objects.exists()

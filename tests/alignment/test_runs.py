import csv
import io

import openpyxl
import pytest

from lexweave.alignment.models import MethodComparison, Run
from lexweave.alignment.units import read_units
from lexweave.annotation.importing import import_tags
from lexweave.statutes.importing import import_code
from tests.samples import LAW, jsonl, node, provision, read_jsonl, source, tagged

SECTIONS = [row for row in LAW if row["text"]]


@pytest.fixture
def units(law, tmp_path):
    path = tmp_path / "units.jsonl"
    path.write_bytes(jsonl(SECTIONS[::-1]))
    return path


def test_counterparts_share_a_cluster_and_rows_keep_the_files_order(units, cli, analyst):
    rows = cli("align", "--units", units, "--method", "wv-body", "--k", 3)
    assert [(row["jurisdiction"], row["id"]) for row in rows] == [(s["jurisdiction"], s["id"]) for s in SECTIONS[::-1]]
    assert len({row["clusters"][0] for row in rows}) == len({(row["id"], *row["clusters"]) for row in rows}) == 3
    assert read_jsonl(analyst.api("get", f"alignments/{Run.objects.get().pk}/export/").getvalue()) == rows


@pytest.mark.parametrize(
    ("options", "cause"), [(["--k", 7], "between 1 and 6"), (["--method", "magic"], "choose from auto")]
)
def test_an_impossible_request_is_refused(units, cli, options, cause):
    assert cause in cli("align", "--units", units, *options, fails=True)


def test_a_run_is_scored_against_the_tags_of_a_project(law, admin, analyst, worker):
    tags = {"s1": "ending", "s2": "ending", "s3": "children"}
    import_tags(source([tagged(s["id"], tags[s["id"]], jurisdiction=s["jurisdiction"]) for s in SECTIONS]), "p", "amy")
    admin.api("post", "alignments/", {"project": "p", "method": "wv-body", "k": 3})
    run = Run.objects.get()
    scores = analyst.api("get", f"alignments/{run.pk}/scores/", {"project": "p"}).json()
    assert (scores["units"], scores["cross_jurisdiction"]["precision"], scores["cross_jurisdiction"]["recall"]) == (
        6,
        1,
        0.6,
    )
    assert "0.750" in analyst.get(f"{run.get_absolute_url()}scores/").text
    assert analyst.api("get", f"alignments/{run.pk}/clusters/").json()["results"][0]["members"] == {
        "north": 1,
        "south": 1,
    }


def test_a_level_picks_the_units(law, admin, worker):
    admin.api("post", "alignments/", {"jurisdictions": ["north"], "level": "Chapter", "k": 2})
    assert {unit.key for unit in Run.objects.get().units.all()} == {"c1", "c2"}


def test_a_title_is_read_as_a_bounded_seeded_sample_of_what_is_under_it(db):
    import_code([source([node("t"), *(node(f"s{n}", "t", f"opening{n} " + "x" * 999) for n in range(400))])])
    first, again, other = (read_units([provision("t").pk], seed)[0].text for seed in (0, 0, 1))
    assert first == again != other
    assert first.count("opening") == 300
    assert len(first) < 300 * 310


@pytest.fixture
def run(units, cli):
    import_code([source([node("s9", None, "=Alimony for a spouse in need.", "west", heading="=Alimony")])])
    units.write_bytes(jsonl([*SECTIONS, tagged("s9", jurisdiction="west")]))
    cli("align", "--units", units, "--k", 3)
    return Run.objects.get()


def test_the_matrix_shows_gaps_and_exports_them(run, analyst):
    page = analyst.get(run.get_absolute_url())
    assert {cluster.subject: gaps for cluster, _, gaps, _ in page.context["rows"]} == {
        "Alimony": 0,
        "Grounds": 1,
        "Custody": 1,
    }
    export = analyst.api("get", f"alignments/{run.pk}/export/", {"format": "csv", "matrix": True})
    header, first, *rest = csv.reader(io.StringIO(export.getvalue().decode("utf-8-sig")))
    assert (header, first) == (["subject", "north", "south", "west"], ["1: Alimony", "1", "1", "1"])
    assert [row[1:] for row in rest] == [["1", "1", "0"]] * 2


def test_a_heading_stays_text_in_a_spreadsheet(run, analyst):
    export = analyst.get(f"{run.get_absolute_url()}export/", {"format": "xlsx"})
    rows = list(openpyxl.load_workbook(io.BytesIO(export.getvalue())).active)
    assert len(rows) == 8
    assert [cell.data_type for row in rows for cell in row if cell.value == "=Alimony"] == ["s"]


def test_a_subject_is_read_side_by_side_in_the_chosen_jurisdictions(run, analyst):
    page = analyst.get(f"{run.get_absolute_url()}clusters/1/side-by-side/", {"jurisdiction": ["south", "west"]}).text
    assert "A spouse in need is paid alimony." in page
    assert "Alimony is paid to the spouse in need." not in page


def test_strips_keep_the_order_of_the_code(run, analyst):
    north, *_ = analyst.get(f"{run.get_absolute_url()}strips/").context["strips"]
    assert [block["cluster"].subject for block in north["blocks"]] == ["Grounds", "Alimony", "Custody"]
    north, *_ = analyst.get(f"{run.get_absolute_url()}strips/", {"subject": 1}).context["strips"]
    assert [(block["x"], block["width"]) for block in north["blocks"]] == [("333.3", "333.3")]


def test_a_cluster_becomes_a_suggested_tag_and_nobodys_judgment(run, project, admin):
    for _ in range(2):
        adopted = admin.api("post", f"alignments/{run.pk}/clusters/1/adopt/", {"project": "family", "name": "Support"})
    assert adopted.json() == {
        "tag": project.tags.get(name="Support", in_codebook=True).pk,
        "suggested": 2,
        "outdated": 0,
    }
    assert list(project.suggestions.values_list("provision__key", flat=True).order_by("provision")) == [
        "s2",
        "s2",
        "s9",
    ]
    assert not project.judgments.exists()


def test_one_request_compares_every_method(law, admin, analyst, worker):
    import_tags(source([tagged(s["id"], s["heading"], jurisdiction=s["jurisdiction"]) for s in SECTIONS]), "p", "amy")
    pk = admin.api("post", "alignments/comparisons/", {"project": "p"}).json()["pk"]
    result = analyst.api("get", f"alignments/comparisons/{pk}/").json()
    scores = {row["method"]: row["cross_jurisdiction"]["f1"] for row in result["methods"]}
    assert set(scores) == {"auto", "wv-body", "wv-titles", "lda-body", "lda-titles", "ctm", "ctm-titles", "tfidf"}
    assert (result["unfinished"], scores["wv-titles"], scores["tfidf"]) == (0, 1, 1)
    assert "0.500" in analyst.get(MethodComparison.objects.get().get_absolute_url()).text
    lda = Run.objects.get(method="lda-body")
    assert lda.settings["sweeps"] == 2000
    assert ", ".join(lda.topics[0]["words"]) in analyst.get(f"{lda.get_absolute_url()}topics/").text


def test_a_comparison_needs_tags(project, admin):
    refusal = admin.api("post", "alignments/comparisons/", {"project": "family"})
    assert (refusal.status_code, MethodComparison.objects.count()) == (400, 0)

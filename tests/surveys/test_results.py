import csv
import io

import openpyxl
import pytest
from lxml import etree

from lexweave.surveys.maps.states import TILES, states_among
from lexweave.surveys.models import Question
from tests.samples import jsonl, read_jsonl
from tests.surveys.conftest import GROUNDS, RESIDENCE, decide
from tests.surveys.figures import tiles_of, words_of


@pytest.fixture
def export(survey, analyst):
    decide(analyst, "residence", "us-ut", "Less than 6 months", note="=SUM(A1)", quotes=["ninety (90) days"])
    decide(analyst, "residence", "north", action="silent")
    decide(analyst, "grounds", "us-ut", "Adultery", "Desertion")
    return lambda format: analyst.api("get", f"{survey}export/", {"format": format}).getvalue()


def columns(content, *names):
    return [[row[name] for name in names] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]


def test_only_confirmed_answers_stand_in_a_variables_column(export):
    names = ("residence", "_status_residence", "grounds_Desertion", "grounds_Cruelty", "_edition_grounds")
    assert columns(export("statistical"), "Jurisdictions", *names) == [
        ["north", ".", "silent", ".", ".", "2020"],
        ["us-ut", "1", "confirmed", "1", "0", "2020"],
        ["us-vt", ".", "proposed", ".", ".", "2020"],
    ]
    names = ("residence", "_proposed_residence", "_citation_residence", "_caution_residence")
    assert columns(export("standard"), *names)[1:] == [
        ["Less than 6 months", "", "Utah Code Ann. § 2", "'=SUM(A1)"],
        [".", "1 year or more", "", ""],
    ]
    assert ["residence", "1", "Less than 6 months"] in columns(export("codebook"), "Variable", "Value", "Meaning")


def test_the_workbook_has_every_sheet_and_no_formula(export):
    workbook = openpyxl.load_workbook(io.BytesIO(export("xlsx")))
    assert workbook.sheetnames == ["Statistical Data", "Standard Data", "Codebook", "Evidence"]
    assert (workbook["Standard Data"]["F3"].value, workbook["Standard Data"]["F3"].data_type) == ("=SUM(A1)", "s")
    assert [row[2] for row in workbook["Evidence"].values] == ["Status", "silent", "confirmed", "proposed", "confirmed"]


def test_an_export_moves_decisions_to_another_survey_but_no_proposal(export, cli, tmp_path):
    for name in ("questions", "jsonl"):
        (tmp_path / name).write_bytes(export(name))
    cli("survey", tmp_path / "questions", "--name", "copy")
    for counts in ({"added": 3, "unchanged": 0}, {"added": 0, "unchanged": 3}):
        assert cli("import", "answers", tmp_path / "jsonl", "--survey", "copy") == [
            {**counts, "changed": 0, "skipped": 3}
        ]

    def decided(rows):
        return [{**row, "pk": 0, "version": 0} for row in rows if row["user"]]

    assert decided(cli("export", "survey", "--survey", "copy")) == decided(read_jsonl(export("jsonl")))


def test_a_bad_answer_stops_the_whole_file(survey, cli, tmp_path):
    good = {"question": "grounds", "jurisdiction": "us-ut", "answer": ["Adultery"], "evidence": ["1"]}
    (path := tmp_path / "answers.jsonl").write_bytes(jsonl([good, good | {"question": "fees"}]))
    assert "line 2: divorce does not ask" in cli("import", "answers", path, "--survey=divorce", "--user=k", fails=True)
    assert not any(row["user"] for row in cli("export", "survey", "--survey", "divorce"))


def test_the_map_tells_confirmed_from_proposed_and_names_the_edition(export, survey, analyst):
    url = f"{survey}questions/{Question.objects.get(key='residence').pk}/figure/"
    svg = etree.fromstring(analyst.api("get", url).getvalue())
    assert tiles_of(svg) == {"UT": "Less than 6 months", "VT": "1 year or more?"}
    assert words_of(svg).startswith(RESIDENCE["question"])
    assert {
        "Counted, but not on the map: north (The code is silent).",
        "Edition 2020: north, Utah, Vermont.",
    } <= set(svg.itertext())


def test_a_questions_words_stay_text_on_every_page(survey, analyst):
    hostile = "<img src=x>"
    added = GROUNDS | {"id": hostile, "question": f"Grounds {hostile}\x08?", "options": [hostile, "b"]}
    question = Question.objects.get(pk=analyst.api("post", f"{survey}questions/", added).json()["pk"])
    decide(analyst, hostile, "us-ut", hostile, note=hostile)
    cell = question.cells.get(jurisdiction__key="us-ut")
    for url in (f"/{survey}", f"/{survey}report/", question.get_absolute_url(), cell.get_absolute_url()):
        assert "&lt;img" in (page := analyst.get(url).text)
        assert hostile not in page
    figure = analyst.get(f"{question.get_absolute_url()}figure/", {"option": hostile}).getvalue()
    assert hostile in etree.fromstring(figure).itertext()


def test_states_are_known_by_code_or_name_and_countries_are_not_taken_for_them():
    assert len(TILES) == 56
    assert states_among(["US-NY", "New Mexico", "Georgia", "DE", "ke"]) == {"NY": "US-NY", "NM": "New Mexico"}
    assert set(states_among(["Georgia", "DE"])) == {"GA", "DE"}


def test_an_old_export_overrules_neither_a_correction_nor_a_new_edition(export, analyst, cli, tmp_path):
    (path := tmp_path / "old.jsonl").write_bytes(export("jsonl"))
    decide(analyst, "grounds", "us-ut", "Cruelty")
    assert "was decided otherwise" in cli("import", "answers", path, "--survey", "divorce", fails=True)
    assert cli("import", "answers", path, "--survey", "divorce", "--replace")[0]["changed"] == 1
    path.write_bytes(jsonl([{"question": "grounds", "jurisdiction": "north", "state": "silent", "edition": "1990"}]))
    assert "edition 1990, not 2020" in cli("import", "answers", path, "--survey=divorce", "--user=k", fails=True)

import json
from datetime import date

import pytest

from lexweave.errors import Conflict, InvalidInput
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.coding.codings import coding_version, save_coding
from lexweave.surveys.coding.exporting import coding_rows
from lexweave.surveys.coding.work import progress_of
from lexweave.surveys.models import Coding, Decision
from tests.samples import upload
from tests.surveys.coding.conftest import amend, code, coded, load, row
from tests.surveys.conftest import cell


def periods(user):
    return [(period.effective, period.until, period.step.answer) for period in coded(user).periods]


def test_a_coding_changes_nothing_but_its_coders_answer(pair, analyst):
    kim, lee = pair
    decide(cell("fee", "east"), analyst.user, "silent", effective=date(2001, 2, 3))
    code(lee, "No")
    code(kim, "No")
    code(kim, "Yes")
    assert [step.answer for step in coded(kim).steps] == [["No"], ["Yes"]]
    assert periods(lee) == [(None, None, ["No"])]
    assert [decision.action for decision in Decision.objects.all()] == ["silent"]


def test_only_the_coders_own_other_tab_makes_their_page_stale(pair):
    kim, lee = pair
    seen = coding_version(cell("fee", "east"), None)
    code(lee, "No")
    code(kim, "Yes", seen=seen)
    with pytest.raises(Conflict, match="another tab"):
        code(kim, "No", seen=seen)


def test_a_period_can_be_corrected_and_taken_back(pair):
    kim = pair[0]
    code(kim, "Yes", effective=date(2020, 1, 1))
    code(kim, "Yes", effective=date(2021, 1, 1), period=date(2020, 1, 1))
    assert periods(kim) == [(date(2021, 1, 1), None, ["Yes"])]
    save_coding(cell("fee", "east"), kim, "reopened", note="I misread it.")
    assert coded(kim).latest.note == "I misread it."
    assert coded(kim).coding is None


def test_an_amendment_ends_the_period_of_whoever_cited_it_and_flags_the_next(study, pair):
    kim, lee = pair
    code(kim, "Yes")
    code(lee, "Yes", cites="2")
    amend()
    assert periods(kim) == [(None, date(2023, 6, 30), ["Yes"]), (date(2023, 7, 1), None, [])]
    assert "was amended" in coded(kim).flag
    assert progress_of(kim, study)[0].flagged == 1
    assert not coded(lee).flag
    code(kim, "No")
    assert periods(kim) == [(None, date(2023, 6, 30), ["Yes"]), (date(2023, 7, 1), None, ["No"])]
    assert not coded(kim).flag


def test_codings_protect_their_survey_question_and_jurisdiction(study, admin):
    load(study, row("kim", "Cruelty", question="grounds"))
    east = Jurisdiction.objects.get(key="east")
    question = cell("grounds", "east").question_id
    for path in (f"surveys/{study.pk}/", f"surveys/{study.pk}/questions/{question}/", f"jurisdictions/{east.pk}/"):
        assert admin.api("delete", path).status_code == 409, path


def test_a_file_gives_several_users_codings_of_one_cell_once(study, cli, tmp_path):
    rows = [row("kim", "Yes"), row("lee", "No", until="2021-12-31"), row("lee", "Yes", effective="2022-01-01")]
    (path := tmp_path / "codings.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ("import", "answers", path, "--survey", "fees", "--coding")
    assert cli(*command) == [{"added": 3, "changed": 0, "unchanged": 0, "skipped": 0}]
    assert cli(*command) == [{"added": 0, "changed": 0, "unchanged": 3, "skipped": 0}]
    exported = cli("export", "codings", "--survey", "fees")
    assert [(out["user"], out["answer"], out["effective"], out["until"]) for out in exported] == [
        ("kim", ["Yes"], None, None),
        ("lee", ["No"], None, "2021-12-31"),
        ("lee", ["Yes"], "2022-01-01", None),
    ]
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    "bad",
    [
        row("lee", "Perhaps"),
        row("", "Yes"),
        row("lee", "Yes", place="atlantis"),
        row("lee", "Yes", evidence=["99"]),
        row("lee", "many", question="amount"),
        row("lee", "Yes", effective="2022-01-01", until="2021-01-01"),
        row("KIM", "No"),
    ],
)
def test_a_bad_row_stores_no_coding_and_no_user(study, django_user_model, bad):
    with pytest.raises(InvalidInput, match="line 2"):
        load(study, row("kim", "Yes"), bad)
    assert not Coding.objects.exists()
    assert not django_user_model.objects.exists()


def test_a_file_overrules_work_on_the_site_only_when_asked(study, pair):
    code(pair[0], "Yes")
    with pytest.raises(InvalidInput, match="ask to replace"):
        load(study, row("kim", "No"))
    assert load(study, row("kim", "No"), replace=True).changed == 1
    assert load(study, row("kim", "Yes")).changed == 1


def test_an_old_file_does_not_answer_for_amended_law(study, pair):
    load(study, row("kim", "Yes", evidence=["1"]))
    amend()
    assert load(study, row("kim", "Yes", evidence=["1"])).unchanged == 1
    assert coded(pair[0]).flag


def test_an_export_comes_back_unchanged_by_page_and_api(study, pair, admin):
    code(pair[0], "Yes", note="Mine.", sources=[Outside("7 CFR 1", "https://example.org/1", "Fees.")])
    code(pair[1], "12.5", question="amount")
    code(pair[1])
    amend()
    rows = coding_rows(study)
    assert admin.api("get", f"surveys/{study.pk}/codings/").json()["results"] == rows
    assert admin.post(f"/api/v1/surveys/{study.pk}/codings/import/", {"file": upload(rows)}).json()["unchanged"] == 3
    page = admin.post(f"/surveys/{study.pk}/coders/import/", {"file": upload(rows)}, follow=True)
    assert "3 unchanged" in page.text

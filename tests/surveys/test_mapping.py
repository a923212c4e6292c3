import json
import re

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.surveys import read_questions
from lexweave.surveys.models import Question
from tests.samples import source, upload
from tests.surveys.conftest import RESIDENCE, address, decide, shown

# Each stands where one of another meaning stood.
REWRITTEN = ["A year or longer", "Under six months", "About 6 months"]


@pytest.fixture
def question(survey, analyst):
    decide(analyst, "residence", "us-ut", "6 months", note="Mine.")
    decide(analyst, "residence", "us-vt", "1 year or more")
    decide(analyst, "residence", "north", action="silent")
    return Question.objects.get(key="residence")


def answers(person):
    rows = [shown(person, "residence", jurisdiction) for jurisdiction in ("us-ut", "us-vt")]
    return [row["answer"] if row["state"] == "confirmed" else None for row in rows]


def patch(person, question, /, **change):
    return person.api("patch", question.get_absolute_url()[1:], change)


def test_the_flag_alone_never_pairs_options_by_position(question, admin):
    patch(admin, question, options=REWRITTEN, same_meaning=True)
    assert answers(admin) == [None, None]
    assert shown(admin, "residence", "north")["mappings"][0]["user"] == "ada"


def test_a_mapping_is_the_editors_and_the_decision_stays_the_reviewers(question, admin, survey):
    changed = patch(admin, question, options=REWRITTEN, mapping={"6 months": "about 6 months"}).json()
    assert changed["option_ids"] == [4, 5, 2]
    assert answers(admin) == [["About 6 months"], None]
    row = shown(admin, "residence", "us-ut")
    assert (row["user"], row["note"], row["given"]["answer"], row["answer_ids"]) == ("ana", "Mine.", ["6 months"], [2])
    history = admin.api("get", f"{address('residence', 'us-ut')}decisions/").json()["results"]
    assert [(step["action"], step["user"], step["answer"]) for step in history] == [
        ("mapped", "ada", ["About 6 months"]),
        ("confirmed", "ana", ["6 months"]),
    ]
    report = admin.get(f"/{survey}report/").text
    assert "ana answered “6 months”" in report
    assert "Mapped to the edited question by ada" in report


def test_ids_stay_with_their_words_and_a_dropped_one_is_never_used_again(question, analyst):
    assert patch(analyst, question, options=["1 year or more", "6 months"]).json()["option_ids"] == [3, 2]
    assert patch(analyst, question, options=["Never", "6 months"]).json()["option_ids"] == [4, 2]
    assert decide(analyst, "residence", "us-ut", answer_ids=[3], evidence=["2"]).status_code == 400
    assert decide(analyst, "residence", "us-ut", answer_ids=[4], evidence=["2"]).json()["answer"] == ["Never"]


@pytest.mark.parametrize("mapping", [{"7 months": "About 6 months"}, {"6 months": "7 months"}])
def test_a_mapping_of_an_unknown_option_changes_nothing(question, admin, mapping):
    assert patch(admin, question, options=REWRITTEN, mapping=mapping).status_code == 400
    assert answers(admin) == [["6 months"], ["1 year or more"]]


def test_the_page_shows_the_mapping_first_and_again_if_the_answers_have_changed(question, analyst, admin):
    form = admin.get(url := f"{question.get_absolute_url()}edit/").context["form"]
    sent = {**form.initial, "options": "About 6 months\n1 year or more\nLess", "same_meaning": "on"}
    step = admin.post(url, sent).context["mapping"]
    assert [(line["count"], line["target"]) for line in step.lines] == [(0, None), (1, None), (1, "1 year or more")]
    sent |= {"answers": "keep", "map-2": "About 6 months"}
    decide(analyst, "residence", "north", "6 months")
    step = admin.post(url, {**sent, "mapping_shown": step.shown}).context["mapping"]
    assert (step.lines[1]["count"], answers(admin)[0]) == (2, ["6 months"])
    assert admin.post(url, {**sent, "mapping_shown": step.shown}).status_code == 302
    assert answers(admin) == [["About 6 months"], ["1 year or more"]]


def test_a_file_must_map_every_answer_and_its_command_name_a_user(question, admin, survey, cli, tmp_path):
    row = RESIDENCE | {"options": REWRITTEN, "same_meaning": True, "mapping": {"6 months": "About 6 months"}}
    refused = admin.post(f"/api/v1/{survey}questions/import/", {"file": upload([row])}).json()["detail"]
    assert "6 months (1) → About 6 months; 1 year or more (1) → ?" in refused
    row["mapping"]["1 year or more"] = None
    (path := tmp_path / "divorce.json").write_text(json.dumps([row]))
    assert "Say which user" in cli("survey", path, fails=True)
    for _ in range(2):
        cli("survey", path, "--user", "ada")
        assert answers(admin) == [["About 6 months"], None]
        assert [step["user"] for step in shown(admin, "residence", "us-ut")["mappings"]] == ["ada"]


def test_a_table_gives_a_mapping_with_arrows():
    table = "id,question,kind,options,mapping\nq,Why?,single,C|D,{}\n"
    assert read_questions(source(table.format("A => C | B =>").encode(), "q.csv"))[0].mapping == {"A": "C", "B": None}
    assert read_questions(source("id,question,kind,Same meaning\nq,Why?,yes-no,yes", "q.csv"))[0].same_meaning
    with pytest.raises(InvalidInput, match="must be like"):
        read_questions(source(table.format("A to C").encode(), "q.csv"))


def test_an_export_carries_who_mapped_and_never_answers_other_words(question, admin, survey, cli, tmp_path):
    def exported(format, name):
        (tmp_path / name).write_bytes(admin.api("get", f"{survey}export/", {"format": format}).getvalue())
        return tmp_path / name

    before = exported("jsonl", "before")
    mapping = {"6 months": "About 6 months", "1 year or more": "A year or longer"}
    patch(admin, question, question="How long is residence?", options=REWRITTEN, mapping=mapping)
    assert cli("import", "answers", before, "--survey", "divorce")[0]["unchanged"] == 3
    cli("survey", exported("questions", "questions"), "--name", "copy")
    assert "another wording" in cli("import", "answers", before, "--survey", "copy", "--replace", fails=True)
    cli("import", "answers", exported("jsonl", "after"), "--survey", "copy")
    original, copy = (
        [{**row, "pk": 0, "version": 0, "answer_ids": 0} for row in cli("export", "survey", "--survey", name)[:3]]
        for name in ("divorce", "copy")
    )
    assert copy == original
    assert copy[1]["mappings"] == [{"user": "ada", "question": "How long is residence?", "answer": ["About 6 months"]}]


def test_an_answer_that_a_release_kept_through_a_rewording_is_exported_and_imported(
    question, admin, survey, cli, tmp_path
):
    # The release left the decisions as they were, and named no editor.
    Question.objects.filter(pk=question.pk).update(text="How long is residence?")
    for format in ("questions", "jsonl"):
        (tmp_path / format).write_bytes(admin.api("get", f"{survey}export/", {"format": format}).getvalue())
    cli("survey", tmp_path / "questions", "--name", "copy")
    assert cli("import", "answers", tmp_path / "jsonl", "--survey", "copy")[0]["added"] == 3


@pytest.mark.parametrize(
    ("button", "kept"), [({}, [["6 months"], ["1 year or more"]]), ({"answers": "reopen"}, [None, None])]
)
def test_the_tick_outlasts_the_mapping_step_when_the_options_are_put_back(question, admin, button, kept):
    url = f"{question.get_absolute_url()}edit/"
    edit = {"id": "residence", "question": "How long is residence?", "kind": "single"}
    step = admin.post(url, {**edit, "options": "\n".join(REWRITTEN), "same_meaning": "on"})
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', step.text))
    admin.post(url, {**hidden, **edit, "options": "\n".join(question.options), **button})
    assert answers(admin) == kept

import pytest
from django.utils.html import strip_tags

from lexweave.statutes.importing import import_code
from lexweave.surveys.models import Question
from lexweave.surveys.templatetags.evidence import marked_law
from tests.samples import node, provision, source, upload
from tests.surveys.conftest import GROUNDS, UTAH, address, cell, decide, shown


def history(person, question, jurisdiction):
    return person.api("get", f"{address(question, jurisdiction)}decisions/").json()["results"]


def test_searching_again_never_overwrites_a_confirmed_cell(survey, analyst):
    decide(analyst, "residence", "us-ut", "6 months", quotes=["a  RESIDENT"], note="Read with case law.")
    analyst.api("post", f"{survey}search/")
    row = shown(analyst, "residence", "us-ut")
    assert (row["state"], row["answer"], row["user"]) == ("confirmed", ["6 months"], "ana")
    assert row["quotes"] == ["a resident"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answer": ["Never"]}, "not one of the options"),
        ({"answer": ["6 months", "1 year or more"]}, "takes one answer"),
        ({"answer": []}, "Choose an answer"),
        ({"evidence": []}, "Cite at least one"),
        ({"evidence": ["99"]}, "no provision '99'"),
        ({"evidence": [""]}, "no provision ''"),
        ({"quotes": ["for six months"]}, "does not stand in"),
        ({"action": "silent"}, "there is no answer"),
        ({"action": "reopened"}, "Only a confirmed cell"),
    ],
)
def test_a_decision_that_makes_no_sense_is_refused(survey, analyst, fields, cause):
    body = {"answer": ["6 months"], "evidence": ["2"], **fields}
    assert cause in analyst.api("post", f"{address('residence', 'us-ut')}decisions/", body).json()["detail"]
    assert history(analyst, "residence", "us-ut") == []


def test_a_second_reviewer_is_told_and_keeps_what_they_entered(survey, analyst, admin):
    form = {"action": "confirmed", "answer": "6 months", "cite": provision("2", "us-ut").pk, "note": "My reasons."}
    seen, url = shown(admin, "residence", "us-ut")["version"], cell("residence", "us-ut").get_absolute_url()
    decide(analyst, "residence", "us-ut", action="silent")
    refused = admin.post(url, {**form, "seen": seen})
    assert "Meanwhile ana decided this cell (silent)" in refused.text
    assert "My reasons." in refused.text
    assert f'type="hidden" name="seen" value="{seen}"' in refused.text
    assert admin.post(url, {**form, "seen": refused.context["seen"]}).status_code == 302
    assert [step["user"] for step in history(admin, "residence", "us-ut")] == ["ada", "ana"]


def test_an_amendment_reopens_what_rests_on_it_and_keeps_the_history(survey, analyst):
    decide(analyst, "residence", "us-ut", "Less than 6 months", quotes=["ninety (90) days"])
    decide(analyst, "grounds", "us-ut", "Adultery")
    seen = shown(analyst, "residence", "us-ut")["version"]
    amended = [{**row, "text": row["text"].replace("ninety (90) days", "six months")} for row in UTAH]
    import_code([source(amended)], edition="2024")

    assert decide(analyst, "residence", "us-ut", "6 months", version=seen).status_code == 409
    assert shown(analyst, "residence", "us-ut")["state"] == "unanswered"
    assert [shown(analyst, "grounds", "us-ut")[field] for field in ("state", "edition")] == ["confirmed", "2024"]
    reopened, confirmed = history(analyst, "residence", "us-ut")
    assert (reopened["note"], confirmed["evidence"][0]["quote"]) == ("§ 2 was amended.", "ninety (90) days")
    assert confirmed["evidence"][0]["edition"].startswith("Edition 2020")
    assert "Cited before" in analyst.get(cell("residence", "us-ut").get_absolute_url()).text
    analyst.api("post", f"{survey}search/")
    assert shown(analyst, "residence", "us-ut")["answer"] == ["6 months"]


def test_silence_is_reopened_by_new_law_in_the_scope_only(survey, analyst):
    analyst.api("patch", survey, {"subtrees": [provision("c1", "us-ut").pk]})
    decide(analyst, "grounds", "us-ut", action="silent")
    for parent, state in [(UTAH[3], "silent"), (UTAH[0], "unanswered")]:
        import_code([source([parent, node(f"new {state}", parent["id"], f"Something {state}.", "us-ut")])])
        assert shown(analyst, "grounds", "us-ut")["state"] == state


def test_changing_a_question_reopens_its_cells_unless_it_means_the_same(survey, analyst):
    url = f"{survey}questions/{Question.objects.get(key='grounds').pk}/"
    decide(analyst, "grounds", "us-ut", "Desertion")
    decide(analyst, "grounds", "us-vt", "Cruelty")

    def states():
        return [shown(analyst, "grounds", jurisdiction)["state"] for jurisdiction in ("us-ut", "us-vt")]

    file = upload([GROUNDS | {"question": "Which grounds are there?"}])
    assert analyst.post(f"/api/v1/{survey}questions/import/", {"file": file}).status_code == 409
    analyst.api("patch", url, {"options": ["Adultery", "Abandonment", "Cruelty"], "same_meaning": True})
    assert [shown(analyst, "grounds", "us-ut")[field] for field in ("answer", "evidence")] == [["Abandonment"], ["1"]]
    analyst.api("patch", url, {"options": ["Adultery", "Abandonment"], "same_meaning": True})
    assert states() == ["confirmed", "unanswered"]
    analyst.api("patch", url, {"question": "Which grounds were abolished?"})
    assert states() == ["unanswered", "unanswered"]
    assert history(analyst, "grounds", "us-ut")[-1]["question"] == GROUNDS["question"]


def test_reviewed_work_outlives_every_deletion_and_a_narrower_scope(survey, analyst, admin):
    decide(analyst, "grounds", "north", action="silent")
    grounds = cell("grounds", "north")
    for url in (survey, f"{survey}questions/{grounds.question_id}/", f"jurisdictions/{grounds.jurisdiction_id}/"):
        assert admin.api("delete", url).status_code == 409
    for jurisdictions, silent in [(["us-ut"], 0), (["us-ut", "north"], 1)]:
        assert analyst.api("patch", survey, {"jurisdictions": jurisdictions}).json()["counts"]["silent"] == silent


def test_a_form_opened_before_a_colleagues_change_does_not_undo_it(survey, analyst):
    question = Question.objects.get(key="grounds")
    opened = analyst.get(url := f"{question.get_absolute_url()}edit/").context["form"]
    sent = {**opened.initial, "seen": opened["seen"].value(), "id": "renamed"}
    analyst.api("patch", question.get_absolute_url()[1:], {"question": "Which grounds are there?"})
    assert "It now has Question: Which grounds are there?" in analyst.post(url, sent).text
    assert analyst.post(url, {**sent, "seen": analyst.get(url).context["form"]["seen"].value()}).status_code == 302


def test_the_start_of_a_long_marked_paragraph_is_folded_and_no_word_is_lost():
    text = "filler " * 200 + "The deciding words."
    html = marked_law(text, "deciding words")
    assert strip_tags(html) == text
    assert len(strip_tags(html.partition("</span></span>")[2])) < len(text) / 3

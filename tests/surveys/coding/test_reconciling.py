from datetime import date

import pytest

from lexweave.errors import Conflict, InvalidInput
from lexweave.surveys.cells.citing import cited_by_id
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.coding.accepting import accept_in_bulk
from lexweave.surveys.coding.codings import save_coding
from lexweave.surveys.coding.reconciling import Ruling, reconcile
from lexweave.surveys.dates.periods import periods_of
from lexweave.surveys.models import Decision, Reconciliation
from tests.surveys.coding.conftest import amend, code, load, row, states
from tests.surveys.conftest import cell


def settled(place="east"):
    target = cell("fee", place)
    return [(period.effective, period.until, period.step.answer) for period in periods_of([target])[target.pk]]


def page_of(study):
    return f"/surveys/{study.pk}/coders/reconcile/{cell('fee', 'east').pk}/"


def form_on(person, study, **fields):
    return {"seen": person.get(page_of(study)).context["form"].initial["seen"], **fields}


@pytest.fixture
def dispute(pair):
    return code(pair[0], "Yes", note="<b>Plainly</b> due."), code(pair[1], "No", cites="2")


def test_a_difference_is_settled_with_a_reason_in_the_supervisors_name(study, dispute, analyst):
    assert "&lt;b&gt;Plainly" in analyst.get(page_of(study)).text
    form = form_on(analyst, study, take=dispute[0].pk)
    assert "Give a reason" in analyst.post(page_of(study), form).text
    assert analyst.post(page_of(study), form | {"reason": "Section 1 says so."}).status_code == 302
    decision = cell("fee", "east").decision
    assert (decision.answer, decision.made_by, decision.note) == (["Yes"], analyst.user, "")
    assert [(cited.provision.key, cited.cited_by) for cited in decision.supports.all()] == [("1", "colleague")]
    assert tuple(decision.reconciliation.codings.all()) == dispute
    assert states(study) == ["reconciled"]


def test_a_second_click_or_supervisor_adds_nothing_unseen(study, dispute, analyst, admin):
    first = form_on(analyst, study, take=dispute[0].pk, reason="Mine.")
    second = form_on(admin, study, take=dispute[1].pk, reason="Typed at length.")
    analyst.post(page_of(study), first)
    analyst.post(page_of(study), first)
    refused = admin.post(page_of(study), second)
    assert "Meanwhile ana decided" in refused.text
    assert "Typed at length." in refused.text
    assert Decision.objects.count() == 1


def test_a_coding_that_changes_refuses_the_open_page_and_flags_a_settled_cell(study, pair, dispute, analyst):
    form = form_on(analyst, study, take=dispute[0].pk, reason="Mine.")
    code(pair[1])
    refused = analyst.post(page_of(study), form)
    assert "has changed meanwhile" in refused.text
    analyst.post(page_of(study), form | {"seen": refused.context["form"]["seen"].value()})
    code(pair[0], "No")
    assert states(study) == ["changed"]
    assert settled() == [(None, None, ["Yes"])]
    assert "Changed since reconciled (1)" in analyst.get(f"/surveys/{study.pk}/coders/reconcile/").text


def test_an_answer_that_no_coder_gave_needs_a_reason_and_evidence(study, pair, analyst):
    code(pair[0], "Yes")
    code(pair[1], "Yes")
    url = f"surveys/{study.pk}/reconciliation/{cell('fee', 'east').pk}/"
    keys = analyst.api("get", url).json()["stretches"][0]["codings"][0]["evidence_keys"]
    for body in ({"reason": "Repealed."}, {"evidence_keys": keys}, {"evidence_keys": ["1.p0"], "reason": "x"}):
        assert analyst.api("post", url, {"answer": ["No"], **body}).status_code == 400
    made = analyst.api("post", url, {"answer": ["No"], "evidence_keys": keys, "reason": "Repealed."})
    assert made.json()["stretches"][0]["reconciliation"]["answer"] == ["No"]


def test_an_option_ticked_beside_a_coders_answer_is_not_dropped_in_silence(study, dispute, analyst):
    form = form_on(
        analyst, study, take=dispute[0].pk, reason="Mine.", answer=cell("fee", "east").question.option_ids[1]
    )
    assert "You gave two answers" in analyst.post(page_of(study), form).text
    analyst.post(page_of(study), form | {"take": "other"})
    assert settled() == [(None, None, ["No"])]


def test_the_same_answer_from_different_days_is_one_difference(study, pair, analyst):
    early = code(pair[0], "Yes", effective=date(2020, 1, 1))
    late = code(pair[1], "Yes", effective=date(2020, 7, 1))
    assert states(study) == ["differs"]
    reconcile(cell("fee", "east"), analyst.user, Ruling(early.pk, reason="Enacted then."))
    reconcile(cell("fee", "east"), analyst.user, Ruling(late.pk, reason="But in force later."))
    assert settled() == [(date(2020, 7, 1), None, ["Yes"])]
    assert states(study) == ["reconciled"]
    with pytest.raises(InvalidInput, match="outside the days"):
        reconcile(
            cell("fee", "east"), analyst.user, Ruling(early.pk, effective=date(1999, 1, 1), until=date(2000, 1, 1))
        )


def test_bulk_takes_only_what_is_agreed_or_coded_once_and_overrules_nobody(study, analyst, admin):
    agreed = [row(user, "Yes", place=jurisdiction) for user in ("kim", "lee") for jurisdiction in ("east", "north")]
    load(
        study,
        *agreed,
        row("kim", "No", place="south"),
        row("lee", "Yes", place="south"),
        row("kim", "No", place="west"),
    )
    decide(cell("fee", "north"), admin.user, "silent")
    assert states(study) == ["agreed", "decided", "differs", "once"]
    url = f"surveys/{study.pk}/reconciliation/"
    accepted = [
        analyst.api("post", url, {"accept": state}).json()["accepted"] for state in ("agreed", "agreed", "once")
    ]
    assert accepted == [1, 0, 1]
    assert states(study) == ["reconciled", "decided", "differs", "reconciled"]
    assert {(made.decision.made_by, made.in_bulk) for made in Reconciliation.objects.all()} == {(analyst.user, True)}
    assert [listed["jurisdiction"] for listed in analyst.api("get", f"{url}?state=differs").json()["results"]] == [
        "south"
    ]


def test_bulk_waits_for_the_second_coder_and_leaves_what_its_page_did_not_show(study, pair, analyst):
    for user in pair:
        code(user, "Yes")
    code(pair[0], "Yes", place="west")
    assert accept_in_bulk(study, analyst.user, "once") == 0
    url = f"/surveys/{study.pk}/coders/reconcile/"
    seen = analyst.get(url).context["bulk_version"]
    code(pair[1], "Yes", place="west")
    analyst.post(f"{url}accept/", {"state": "agreed", "seen": seen})
    assert states(study) == ["reconciled", "agreed"]
    with pytest.raises(Conflict):
        accept_in_bulk(study, analyst.user, "agreed", "999999.0")


def test_after_an_amendment_the_new_period_is_coded_and_settled_and_the_past_stays(study, pair, analyst):
    for user in pair:
        code(user, "Yes")
    accept_in_bulk(study, analyst.user, "agreed")
    amend()
    code(pair[0], "No")
    assert states(study) == ["reconciled", "waiting"]
    code(pair[1], "No")
    assert accept_in_bulk(study, analyst.user, "agreed") == 1
    assert settled() == [(None, date(2023, 6, 30), ["Yes"]), (date(2023, 7, 1), None, ["No"])]


def test_what_someone_reopened_is_not_accepted_again_in_bulk(study, pair, analyst):
    for user in pair:
        code(user, "Yes")
    accept_in_bulk(study, analyst.user, "agreed")
    decide(cell("fee", "east"), analyst.user, "reopened")
    assert states(study) == ["reopened"]


def quote(user, *passages, **fields):
    target = cell("fee", "east")
    save_coding(target, user, "confirmed", ["Yes"], cited_by_id(target, ["1"] * len(passages), passages), **fields)


def settled_quotes():
    periods = periods_of([target := cell("fee", "east")])[target.pk]
    return [[support.quote for support in period.step.supports.all()] for period in periods]


def test_a_period_that_has_ended_is_not_settled_with_the_words_of_a_later_edition(study, pair, analyst):
    amend()
    quote(pair[0], "No fee is due.")
    quote(pair[1], "A fee of 10", until=date(2023, 6, 30))
    quote(pair[1], "No fee", effective=date(2023, 7, 1))
    assert accept_in_bulk(study, analyst.user, "agreed") == 2
    assert settled_quotes() == [["A fee of 10"], ["No fee is due."]]


def test_each_passage_of_a_provision_is_taken_over_once(study, pair, analyst):
    quote(pair[0], "A fee", "is due")
    quote(pair[1], "A fee of 10", "is due")
    accept_in_bulk(study, analyst.user, "agreed")
    assert settled_quotes() == [["is due", "A fee of 10"]]

import threading
from functools import partial

import pytest

from lexweave.jobs.models import Job, Worker
from lexweave.jobs.sweep import sweep
from lexweave.surveys.evidence.records import Record
from lexweave.surveys.models import Cell, Decision, Question
from tests.surveys.conftest import cell, decide, shown
from tests.surveys.stand_ins import error, openai, stand_in

UNSURE = {"outcome": "unsure", "search": "", "provision": 0, "quotation": "", "answer": []}
ADULTERY = UNSURE | {"outcome": "answer", "provision": 1, "quotation": "grounds for divorce", "answer": ["Adultery"]}


@pytest.fixture
def server(survey, admin):
    with stand_in() as running:
        Question.objects.filter(key="residence").delete()
        running.set = lambda **fields: admin.api("put", "surveys/server/", {"url": running.url, "model": "m", **fields})
        running.set()
        admin.api("patch", survey, {"ask_server": True, "jurisdictions": ["us-ut", "us-vt"]})
        running.search = lambda: admin.api("post", f"{survey}search/")
        running.answer = partial(openai, reply=ADULTERY)
        yield running


def test_cells_are_asked_about_at_once_on_the_servers_own_queue(server, worker, admin):
    Worker.objects.update(queues=[*worker.queues, "ask"])
    both = threading.Barrier(2, timeout=5)

    def answer(body):
        both.wait()
        return openai(body, ADULTERY)

    server.answer = answer
    server.search()
    server.search()
    job = Job.objects.get(kind="survey-server")
    assert (job.queue, job.result["proposed"], len(server.asked)) == ("ask", 2, 2)
    assert shown(admin, "grounds", "us-vt")["method"] == "server"


def test_a_waiting_job_goes_to_the_work_queue_when_nobody_serves_its_own(worker):
    job = Job.objects.create(kind="survey-server", queue="ask")
    sweep([])
    job.refresh_from_db()
    assert job.queue == "work"


def test_the_server_may_search_before_it_answers(server, survey, admin):
    admin.api("patch", survey, {"jurisdictions": ["us-ut"]})
    found = ADULTERY | {"quotation": "the interests of the child"}
    script = [UNSURE | {"outcome": "search", "search": "custody of a child"}, found]
    server.answer = lambda body: openai(body, script.pop(0))
    server.search()
    row = shown(admin, "grounds", "us-ut")
    assert (row["evidence"][0], row["quotes"][0]) == ("3", "the interests of the child")


def test_searches_are_bounded_and_no_such_law_needs_one(server, survey, admin):
    admin.api("patch", survey, {"jurisdictions": ["us-ut"]})
    search, absent = UNSURE | {"outcome": "search", "search": 'bigamy "AND ('}, UNSURE | {"outcome": "no-such-law"}
    for model, script, note in [("a", [search] * 3, "more searches"), ("b", [absent], "did not search")]:
        server.set(model=model)
        server.answer = lambda body, script=script: openai(body, script.pop(0))
        server.search()
        assert note in cell("grounds", "us-ut").server_note
        assert not script
    script = [search, absent]
    server.set(model="c")
    server.answer = lambda body: openai(body, script.pop(0))
    server.search()
    proposal = cell("grounds", "us-ut").proposals[0]
    assert (proposal["provision"], proposal["searched"]["sections"]) == (None, 3)
    assert proposal["searched"]["words"][1] == search["search"]
    assert (shown(admin, "grounds", "us-ut")["state"], admin.get(f"/{survey}").status_code) == ("proposed", 200)
    assert admin.get(cell("grounds", "us-ut").get_absolute_url()).status_code == 200


def test_one_models_failures_do_not_count_against_another(server, survey, admin, monkeypatch):
    monkeypatch.setattr("lexweave.surveys.evidence.records.CHECKS_OF_QUESTION", 1)
    server.search()
    decide(admin, "grounds", "us-ut", "Desertion")
    assert shown(admin, "grounds", "us-vt")["method"] != "server"
    server.set(model="better")
    server.search()
    assert shown(admin, "grounds", "us-vt")["method"] == "server"
    decide(admin, "grounds", "us-vt", "Adultery")
    records = [row for row in admin.api("get", f"{survey}proposers/").json()["records"] if row["proposer"] == "server"]
    assert [(row["model"].split()[0], row["agreed"], row["questions"][0]["withheld"]) for row in records] == [
        ("better", 1, False),
        ("m", 0, True),
    ]
    assert "no longer shown</span>" in admin.get(f"/{survey}proposers/").text
    assert "(better at 127.0.0.1" in admin.get(f"/{survey}").text


def test_the_server_is_scored_against_confirmed_cells_and_changes_none(server, survey, admin, analyst):
    assert "no confirmed cell" in analyst.api("post", f"{survey}proposers/score/", {"proposer": "server"}).text
    admin.api("patch", survey, {"ask_server": False})
    decide(admin, "grounds", "us-ut", "Adultery")
    decide(admin, "grounds", "us-vt", "Cruelty")
    before = list(Cell.objects.values()), Decision.objects.count()
    analyst.post(f"/{survey}proposers/", {"proposer": "server", "limit": 10})
    score = Job.objects.get(kind="survey-score").result
    assert (score["cells"], score["proposed"], score["right"]) == (2, 2, 1)
    assert [miss["jurisdiction"] for miss in score["misses"]] == ["us-vt"]
    assert (list(Cell.objects.values()), Decision.objects.count()) == before
    assert "1 of 2 right" in analyst.get(f"/{survey}proposers/").text
    server.answer = lambda body: error(404, "No such model.")
    analyst.api("post", f"{survey}proposers/score/", {"proposer": "server"})
    assert "No such model." in analyst.get(f"/{survey}proposers/").text


def test_the_command_scores_a_proposer_of_the_registry(survey, analyst, cli):
    decide(analyst, "residence", "us-ut", "Less than 6 months")
    decide(analyst, "residence", "us-vt", "6 months")
    (score,) = cli("proposer", "score", "amount", "--survey", "divorce")
    assert (score["proposed"], score["right"], score["misses"][0]["proposed"]) == (2, 1, ["1 year or more"])
    assert cli("proposer", "records", "--survey", "divorce")[0]["checked"] == 2
    assert "no proposer 'oracle'" in cli("proposer", "score", "oracle", "--survey", "divorce", fails=True)


def test_a_record_has_wilsons_interval():
    assert Record(10, 7).interval == pytest.approx((0.3968, 0.8922), abs=1e-4)

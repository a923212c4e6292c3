import re

import pytest

from lexweave.accounts.models import Receipt
from lexweave.annotation.models import Tagging
from lexweave.jobs.models import Job
from lexweave.ml.retrieval.documents import Match
from lexweave.ml.retrieval.finding import LONGEST_QUERY, Finding, Issue
from lexweave.platform.models import AuditEntry
from lexweave.retrieval import answering, asking
from lexweave.retrieval.indexes import index_of
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from tests.samples import LAW, jsonl, node, provision, source

pytestmark = pytest.mark.usefixtures("law")


def found(person, query="Who is paid alimony?", **fields):
    answer = person.api("post", "find/", {"query": query, **fields}).json()
    return sorted((row["jurisdiction"], row["id"]) for row in answer["provisions"])


def test_it_looks_everywhere_or_where_it_is_told(worker, annotator):
    assert found(annotator) == [("north", "s2"), ("south", "s2")]
    assert found(annotator, jurisdictions=["SOUTH"]) == [("south", "s2")]
    assert found(annotator, "alimony and custody", subtrees=[provision("c2").pk]) == [("north", "s3")]
    assert found(annotator, jurisdictions=["south"], subtrees=[provision("c2").pk]) == [("south", "s2")]
    assert len(found(annotator, limit=1)) == 1


def test_the_deciding_passage_is_marked_and_cited(worker, annotator):
    text = "(a) Dogs are licensed each year by the clerk of the town.\n(b) Cattle <b> are fenced in by their owner."
    import_code([source([node("s9", "c1", text, heading="Animals")])])
    (row,) = annotator.api("post", "find/", {"query": "fencing cattle"}).json()["provisions"]
    assert row["passage"]["text"] == text[row["passage"]["start"] : row["passage"]["end"]]
    assert row["passage"]["pinpoint"] == "(b)"
    page = annotator.post("/find/", {"query": "fencing cattle"}).text
    assert re.search("<mark[^>]*>[^<]*Cattle &lt;b&gt; are fenced", page)
    assert f"{row['citation']}(b)" in page
    assert "<span>Chapter c1 Divorce</span>" in page


def test_each_issue_has_its_results_and_a_poor_fit_is_stated(worker, annotator, monkeypatch):
    alimony, custody = (Match(provision(key).pk, 1, (0, 7)) for key in ("s2", "s3"))
    issues = [Issue((0, 6), [alimony], True), Issue((7, 14), [custody], False)]
    monkeypatch.setattr(answering, "find", lambda *_: Finding([alimony], issues, False, False))
    answer = annotator.api("post", "find/", {"query": "First. Second."}).json()
    assert [(issue["text"], issue["provisions"][0]["id"], issue["fits_well"]) for issue in answer["issues"]] == [
        ("First.", "s2", True),
        ("Second.", "s3", False),
    ]
    page = annotator.post("/find/", {"query": "First. Second."}).text
    assert "Nothing fits well." in page
    assert "<q>Second.</q>" in page


def test_a_query_is_kept_nowhere(worker, admin):
    page = admin.post("/find/", {"query": "alimony for Mrs Secret", "once": "key"})
    assert (page.status_code, "no-store" in page["Cache-Control"]) == (200, True)
    headers = {"Idempotency-Key": "key"}
    assert admin.post("/api/v1/find/", {"query": "alimony"}, "application/json", headers=headers).status_code == 200
    assert [model.objects.count() for model in (Job, Receipt, AuditEntry)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"query": " "}, 400),
        ({"query": "a" * (LONGEST_QUERY + 1)}, 400),
        ({"query": "a\0"}, 400),
        ({"query": "a", "limit": 0}, 400),
        ({"query": "a", "subtrees": [10**30]}, 400),
        ({"query": "a", "jurisdiction": "north"}, 400),
        ({"query": "a", "jurisdictions": ["west"]}, 404),
        ({"query": "a"}, 503),
    ],
)
def test_refusals_come_before_a_worker_is_needed(annotator, fields, status):
    assert annotator.api("post", "find/", fields).status_code == status


def test_without_a_worker_the_page_says_so_and_keeps_the_text(annotator):
    page = annotator.post("/find/", {"query": "my long story"}).text
    assert "No worker is alive" in page
    assert "my long story</textarea>" in page


def test_a_large_code_is_left_to_its_job(worker, annotator, monkeypatch):
    monkeypatch.setattr(answering, "MOST_BUILT", -1)
    refusal = annotator.api("post", "find/", {"query": "alimony"})
    assert (refusal.status_code, "the index is being built" in refusal.json()["detail"]) == (503, True)
    index_of(Jurisdiction.objects.get(key="south"))
    answer = annotator.api("post", "find/", {"query": "alimony"}).json()
    assert (answer["not_searched"], len(answer["provisions"])) == (["north"], 1)
    assert "Not searched" in annotator.post("/find/", {"query": "alimony"}).text


def test_until_a_large_code_is_indexed_again_its_unchanged_law_is_found(worker, annotator, monkeypatch):
    query = "desertion, alimony and custody"
    assert len(found(annotator, query)) == 6
    monkeypatch.setattr(answering, "MOST_BUILT", -1)
    amended = [*LAW[:2], node("s2", "c1", "Cattle are fenced in.", heading="Alimony")]
    import_code([source(amended)], edition="2021", replace=True)
    assert found(annotator, query, jurisdictions=["north"]) == [("north", "s1")]
    assert found(annotator, "alimony") == [("south", "s2")]
    assert annotator.api("post", "find/", {"query": query}).json()["outdated"] == ["north"]
    assert "The law has just changed: north" in annotator.post("/find/", {"query": query}).text


def test_a_worker_gives_up_a_build_that_takes_too_long(worker, annotator, monkeypatch):
    monkeypatch.setattr(answering, "MOST_SECONDS_BUILDING", -1)
    assert annotator.api("post", "find/", {"query": "alimony"}).status_code == 503


def test_law_that_was_amended_while_the_worker_answered_is_not_shown(worker, annotator, monkeypatch):
    ask = asking.ask

    def overtaken(*arguments):
        reply = ask(*arguments)
        import_code([source([node("s2", "c1", "Cattle are fenced in.", heading="Fences")])], edition="2021")
        return reply

    monkeypatch.setattr(asking, "ask", overtaken)
    assert found(annotator) == [("south", "s2")]


def test_the_page_says_that_meaning_is_still_to_come(worker, annotator, encoder):
    assert "Meaning is being added" in annotator.post("/find/", {"query": "alimony"}).text
    assert encoder.builds == [(False, False)] * 2


def test_results_are_tagged_and_taken_back_in_place(worker, annotator, analyst, project):
    assert 'id="bulk"' in annotator.post("/find/", {"query": "alimony"}).text
    assert 'id="bulk"' not in analyst.post("/find/", {"query": "alimony"}).text
    fields = {"project": project.pk, "tag": "money"}
    assert "Tick the results" in annotator.post("/find/tag/", fields).text
    form = annotator.post("/find/tag/", {**fields, "provisions": provision("s2").pk}).text
    assert Tagging.objects.get().judgment.provision == provision("s2")
    annotator.post("/find/tag/", {"undo": re.search(r'name="undo" value="(\w+)"', form)[1]})
    assert not Tagging.objects.exists()


def test_predict_offers_find_while_there_is_no_model(analyst):
    assert 'action="/find/"' in analyst.get("/predict/").text


@pytest.mark.parametrize(
    ("name", "content", "identifier"),
    [
        ("gold.jsonl", jsonl([{"id": 7, "jurisdiction": "north", "query": "alimony", "provisions": ["s2"]}]), 7),
        ("saved.csv", "\ufeffID;Jurisdiction;Query\r\n007;North;alimony\r\n".encode(), "007"),
    ],
)
def test_the_command_prints_the_contracts_rows(cli, tmp_path, name, content, identifier):
    (tmp_path / name).write_bytes(content)
    (row,) = cli("find", tmp_path / name, "--limit", 1)
    assert row == {"id": identifier, "provisions": [{"id": "s2", "score": row["provisions"][0]["score"]}]}
    assert not AuditEntry.objects.exists()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"jurisdiction": "west"}, "no jurisdiction 'west'"),
        ({"query": ""}, '"query" is empty'),
        ({"query": "a" * (LONGEST_QUERY + 1)}, "longer than"),
    ],
)
def test_a_bad_row_stops_the_command_before_it_prints(cli, tmp_path, fault, cause):
    row = {"id": "q", "jurisdiction": "north", "query": "alimony"}
    (tmp_path / "queries.jsonl").write_bytes(jsonl([row, row | fault]))
    error = cli("find", tmp_path / "queries.jsonl", fails=True)
    assert "line 2" in error
    assert cause in error

import pytest

from lexweave.ml.evidence.retrieval import Search
from lexweave.statutes.importing import import_code
from lexweave.surveys.evidence import gathering
from lexweave.surveys.models import Cell
from tests.samples import IndifferentReranker, node, source, upload

RESIDENCE = {
    "id": "residence",
    "question": "How long must a party have been a resident before filing for divorce?",
    "kind": "single",
    "options": ["Less than 6 months", "6 months", "1 year or more"],
}
GROUNDS = {
    "id": "grounds",
    "question": "Which grounds for divorce are recognised?",
    "kind": "multi",
    "options": ["Adultery", "Desertion", "Cruelty"],
}
UTAH = [
    node("c1", None, "", "us-ut", heading="Divorce"),
    node("1", "c1", "Adultery and desertion are grounds for divorce.", "us-ut", heading="Grounds"),
    node("2", "c1", "Fees are due. A party must be a resident for ninety (90) days before filing.", "us-ut"),
    node("c2", None, "", "us-ut", heading="Children"),
    node("3", "c2", "Custody follows the interests of the child.", "us-ut", heading="Custody"),
]
OTHERS = [
    node("1", None, "The grounds for divorce are cruelty or adultery.", "us-vt", heading="Grounds"),
    node("2", None, "No divorce is granted unless a party has been a resident for one year.", "us-vt"),
    node("1", None, "A union ends for infidelity, abandonment or brutality.", "north"),
    node("2", None, "Each party pays the costs of a divorce.", "north"),
]


@pytest.fixture(autouse=True)
def _reranker(monkeypatch):
    def search(corpus, asked, settled, reranker, cache):
        return Search(corpus, asked, settled, IndifferentReranker(), cache)

    monkeypatch.setattr(gathering, "Search", search)


@pytest.fixture
def survey(analyst, worker):
    """The API's address of a survey that has been searched."""
    import_code([source(UTAH + OTHERS)], edition="2020")
    made = analyst.api("post", "surveys/", {"name": "divorce", "jurisdictions": ["us-ut", "us-vt", "north"]})
    url = f"surveys/{made.json()['pk']}/"
    analyst.post(f"/api/v1/{url}questions/import/", {"file": upload([RESIDENCE, GROUNDS])})
    assert analyst.api("post", f"{url}search/").status_code == 202
    return url


def cell(question, jurisdiction):
    return Cell.objects.get(question__key=question, jurisdiction__key=jurisdiction)


def address(question, jurisdiction):
    return cell(question, jurisdiction).get_absolute_url()[1:]


def shown(person, question, jurisdiction):
    return person.api("get", address(question, jurisdiction)).json()


def decide(person, question, jurisdiction, *answer, **fields):
    evidence = ["1" if question == "grounds" else "2"] if answer else []
    body = {"answer": answer, "evidence": evidence, **fields}
    return person.api("post", f"{address(question, jurisdiction)}decisions/", body)

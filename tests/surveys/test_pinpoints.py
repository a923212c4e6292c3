import pytest

from lexweave.statutes.importing import import_code
from lexweave.surveys.models import Decision
from tests.samples import node, provision, read_jsonl, source, upload
from tests.surveys.conftest import cell, decide, shown


@pytest.fixture
def pages(survey, analyst):
    text = "(a) Fees are due.\n(b) A party must be a resident for ninety (90) days before filing."
    import_code([source([node("2", "c1", text, "us-ut")])], edition="2020")
    assert decide(analyst, "residence", "us-ut", "Less than 6 months", quotes=["ninety (90) days"]).status_code == 201
    decided = cell("residence", "us-ut")
    return [decided.get_absolute_url(), decided.question.get_absolute_url(), f"/{survey}report/"]


def test_evidence_has_its_pinpoint_on_pages_and_in_rows(pages, survey, analyst, admin):
    assert shown(analyst, "residence", "us-ut")["pinpoints"] == ["(b)"]
    for url in pages:
        assert f'href="{provision("2", "us-ut").get_absolute_url()}#p-b"' in analyst.get(url).text
    rows = read_jsonl(analyst.api("get", f"{survey}export/", {"format": "jsonl"}).getvalue())
    assert ["(b)"] in [row["pinpoints"] for row in rows]
    assert admin.post(f"/api/v1/{survey}cells/import/", {"file": upload(rows)}).json()["unchanged"] == 1


def test_an_answer_of_another_edition_has_none(pages, analyst):
    Decision.objects.update(other_edition="1990")
    assert shown(analyst, "residence", "us-ut")["pinpoints"] == [""]
    assert "#p-b" not in analyst.get(pages[1]).text

import pytest

from lexweave.statutes.importing import import_code
from lexweave.surveys.models import Decision
from tests.samples import node, source, upload
from tests.surveys.conftest import cell, shown


@pytest.fixture
def answer(survey, admin):
    def load(*evidence, **fields):
        row = {"question": "grounds", "jurisdiction": "us-ut", "answer": ["Adultery"], "evidence": evidence, **fields}
        return admin.post(f"/api/v1/{survey}cells/import/", {"file": upload([row])})

    return load


@pytest.mark.parametrize(
    "evidence",
    [["Utah Code Ann. §§ 1-3"], ["Utah Code §§ 1(a), 2 (West 2020)", "3"], ["1", "§ 1; § 2 and section 3."]],
)
def test_evidence_may_be_cited_as_lawyers_do(answer, admin, evidence):
    assert answer(*evidence).json()["added"] == 1
    assert shown(admin, "grounds", "us-ut")["evidence"] == ["1", "2", "3"]
    assert answer(*evidence).json()["unchanged"] == 1


def test_the_quotation_of_a_list_goes_to_the_provision_that_has_it(answer, admin):
    assert "does not stand in" in answer("§§ 1, 2", quotes=["Not there"]).text
    answer("§§ 1, 2", quotes=["Fees are due."])
    assert shown(admin, "grounds", "us-ut")["quotes"] == ["", "Fees are due."]


@pytest.mark.parametrize(
    ("citation", "cause"),
    [
        ("Idaho Code § 1", "Idaho Code is not loaded in"),
        ("Vt. Stat. Ann. § 1", "is not loaded in"),
        ("Utah Code §§ 1, 9", "§ 9 is not a provision in force"),
        ("§ 1 and the one after", "has no provision"),
        ("§ 3", "is ambiguous"),
    ],
)
def test_a_citation_of_anything_else_is_refused(answer, citation, cause):
    import_code([source([node("r3", None, "A rule.", "us-ut", number="3")])], code="Rules of Court")
    refusal = answer(citation).text
    assert "line 1" in refusal
    assert cause in refusal
    assert not Decision.objects.exists()


def test_the_reviewer_is_told_which_law_is_missing(survey, analyst):
    address = f"{cell('grounds', 'us-ut').get_absolute_url()}find/"
    page = analyst.get(address, {"q": "Utah Code § 3; Idaho Code § 1"}).text
    assert "Custody follows" in page
    assert "Idaho Code is not loaded in" in page
    assert "Adultery" not in page

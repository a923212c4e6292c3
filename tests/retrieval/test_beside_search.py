import re

import pytest

from lexweave.statutes.importing import import_code
from tests.samples import node, provision, source

pytestmark = pytest.mark.usefixtures("law", "worker")


def beside(person, **fields):
    return person.post("/find/beside-search/", {"q": "alimony or custody", **fields}, headers={"HX-Request": "true"})


def shown(response):
    return {int(pk) for pk in re.findall(r'<h3><a href="/provisions/(\d+)/', response.text)}


@pytest.mark.parametrize(
    ("q", "is_offered"),
    [("who pays alimony", True), ("alimony " * 50, True), ("", False), ("9 U.S.C. 10", False), ("fence", False)],
)
def test_it_is_offered_when_words_find_little(annotator, q, is_offered):
    import_code([source([node(f"f{number}", None, "A fence is kept.") for number in range(5)])])
    assert ('hx-trigger="load"' in annotator.get("/search/", {"q": q}).text) == is_offered


def test_it_keeps_to_the_searchs_jurisdiction_and_title(annotator):
    assert len(shown(beside(annotator, jurisdiction=""))) == 4
    assert shown(beside(annotator, jurisdiction="south")) == {provision(key, "south").pk for key in ("s2", "s3")}
    assert shown(beside(annotator, within=provision("c2").pk)) == {provision("s3").pk}


def test_the_latest_law_is_not_shown_as_that_of_another_day(annotator):
    import_code([source([node("s2", "c1", "Alimony ends at remarriage.", heading="Alimony")])], edition="2022")
    response = beside(annotator, as_of="2021-01-01")
    assert (shown(response), "only in the latest loaded law" in response.text) == (set(), True)
    page = annotator.post("/find/beside-search/", {"q": "alimony " * 50, "as_of": "2021-01-01"})
    assert "not the law of 2021-01-01" in page.text
    assert provision("s2").pk in shown(page)

import pytest

from lexweave.statutes.importing import import_code
from lexweave.surveys.models import Draft
from tests.samples import node, provision, source
from tests.surveys.conftest import address, cell, decide, shown


@pytest.fixture
def draft(survey, analyst):
    """For a cell whose proposal the program has ticked, with other evidence in its place."""
    custody = {"provision": provision("3", "us-ut").pk, "quote": "interests of the child", "quoted_by": "reviewer"}
    version = shown(analyst, "residence", "us-ut")["version"]
    return {"version": version, "answer_ids": [2], "note": "\n Not sure yet ", "evidence": [custody], "revision": ""}


def save(person, draft):
    return person.api("put", f"{address('residence', 'us-ut')}draft/", draft)


def opened(person):
    return person.get(cell("residence", "us-ut").get_absolute_url())


def ticks(person):
    return [(offer.provision.key, offer.quote) for offer in opened(person).context["offers"] if offer.ticked]


def test_a_draft_is_restored_exactly_and_only_to_its_author(draft, survey, analyst, admin):
    before = shown(admin, "residence", "us-ut")
    assert save(analyst, draft).status_code == 200
    assert ticks(analyst) == [("3", "interests of the child")]
    assert [opened(analyst).context[name] for name in ("answer_ids", "note")] == [[2], "\n Not sure yet "]
    assert ["your draft" in person.get(f"/{survey}").text for person in (analyst, admin)] == [True, False]
    assert [key for key, _ in ticks(admin)] == ["2"]
    assert "Not sure" not in opened(admin).text
    assert admin.api("get", f"{address('residence', 'us-ut')}draft/").status_code == 204
    assert shown(admin, "residence", "us-ut") == before


def test_a_draft_that_ticks_nothing_does_not_get_the_programs_ticks(draft, analyst):
    save(analyst, draft | {"evidence": []})
    assert ticks(analyst) == []


def test_a_draft_that_arrives_after_its_authors_decision_does_not_come_back(draft, analyst, admin):
    save(analyst, draft)
    save(admin, draft)
    decide(analyst, "residence", "us-ut", "6 months", evidence=["3"], note="Not sure yet")
    assert save(analyst, draft).json() == {"revision": ""}
    assert "You have decided this cell since" in save(analyst, draft | {"note": "From a stale tab"}).json()["detail"]
    assert [kept.user for kept in Draft.objects.all()] == [admin.user]
    assert save(analyst, draft | {"version": shown(analyst, "residence", "us-ut")["version"]}).json()["revision"]


def test_a_draft_of_an_older_version_says_so_and_keeps_that_version(draft, analyst, admin):
    decide(admin, "residence", "us-ut", action="silent")
    import_code([source([node("3", "c2", "Custody is joint.", "us-ut")])])
    save(analyst, draft)
    page = opened(analyst)
    assert page.context["built_on"] == draft["version"] != page.context["seen"]
    assert "Meanwhile ada decided this cell (silent)" in page.context["changed"]
    assert "These words no longer stand in the provision" in page.text


def test_another_devices_draft_is_not_overwritten_unseen(draft, analyst):
    revision = save(analyst, draft).json()["revision"]
    assert save(analyst, draft).json()["revision"] == revision
    refused = save(analyst, draft | {"note": "On the train"})
    assert (refused.status_code, refused.json()["current"]["note"]) == (409, draft["note"])
    assert save(analyst, draft | {"note": "On the train", "revision": revision}).status_code == 200


def test_a_draft_cites_only_its_own_jurisdiction(draft, analyst):
    assert save(analyst, draft | {"evidence": [{"provision": provision("1", "us-vt").pk}]}).status_code == 400


def test_only_its_author_can_delete_a_draft_with_its_question(draft, survey, analyst, admin):
    save(analyst, draft)
    assert "Someone has a draft" in admin.api("delete", survey).json()["detail"]
    assert analyst.api("delete", survey).status_code == 204


def test_a_stale_page_does_not_discard_a_draft_that_it_never_showed(draft, analyst):
    url = cell("residence", "us-ut").get_absolute_url()
    seen = save(analyst, draft).json()["revision"]
    latest = save(analyst, {**draft, "note": "From my laptop", "revision": seen}).json()["revision"]
    analyst.post(url, {"discard": seen})
    assert Draft.objects.get().note == "From my laptop"
    assert "another device, so it was not discarded" in opened(analyst).text
    analyst.post(url, {"discard": latest})
    assert not Draft.objects.exists()

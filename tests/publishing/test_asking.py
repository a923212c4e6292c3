"""The pages, endpoints and commands."""

import hashlib

import pytest

from lexweave.publishing.models import Protocol, Release
from lexweave.publishing.protocols import save_protocol
from lexweave.statutes.saved_searches.keeping import save_search
from lexweave.surveys.cells.deciding import decide
from tests.publishing.conftest import amend_utah, cell, release, unzipped

pytestmark = pytest.mark.either_stack


def test_a_stale_protocol_is_refused_and_keeps_what_was_typed(study, analyst, admin):
    url = f"/surveys/{study.pk}/releases/protocol/"
    seen = analyst.get(url).context["form"].initial["seen"]
    admin.api("patch", f"surveys/{study.pk}/protocol/", {"scope": "Two states."})
    refused = analyst.post(url, {"title": "My title", "seen": seen}).content.decode()
    assert "Two states." in refused
    assert "My title" in refused
    assert admin.api("patch", f"surveys/{study.pk}/protocol/", {"title": "X", "revision": seen}).status_code == 409
    assert Protocol.objects.get().title == "Marriage of minors"


@pytest.mark.parametrize(
    "fields",
    [{"title": " "}, {"licence": "mine"}, {"valid_through": "2999-01-01"}, {"scope": "x" * 50_001}, {"titel": "x"}],
)
def test_a_bad_protocol_changes_nothing(study, analyst, fields):
    url = f"surveys/{study.pk}/protocol/"
    before = analyst.api("get", url).json()
    assert analyst.api("patch", url, {"abstract": "New.", **fields}).status_code == 400
    assert analyst.api("get", url).json() == before


def test_a_colleagues_private_search_is_neither_shown_nor_dropped(study, analyst, admin):
    search, url = save_search(analyst.user, "Mine", "minor"), f"surveys/{study.pk}/protocol/"
    assert admin.api("patch", url, {"searches": [search.pk]}).status_code == 404
    analyst.api("patch", url, {"searches": [search.pk]})
    assert admin.api("patch", url, {"searches": []}).json()["searches"] == []
    assert analyst.api("get", url).json()["searches"] == [search.pk]


def test_gaps_must_be_accepted(study, analyst, worker):
    amend_utah()
    url = f"surveys/{study.pk}/"
    assert {gap["reason"] for gap in analyst.api("get", f"{url}gaps/").json()["results"]} == {"amended"}
    assert analyst.api("post", f"{url}releases/", {}).status_code == 409
    job = analyst.api("post", f"{url}releases/", {"accept_gaps": True})
    made = analyst.get(job["Location"]).json()["result"]
    site = analyst.api("get", f"releases/{made['pk']}/export/", {"format": "site"}).content
    assert hashlib.sha256(site).hexdigest() == made["sha256"]["site"]
    assert "index.html" in unzipped(site)


def test_a_page_accepts_only_the_gaps_that_it_showed(study, analyst, worker):
    amend_utah()
    url = f"/surveys/{study.pk}/releases/"
    seen = analyst.get(url).context["readiness"].revision
    decide(cell("minors", "us-vt"), analyst.user, "reopened")
    assert analyst.post(url, {"accept_gaps": "on", "seen": seen}).status_code == 409
    assert not Release.objects.exists()


def test_it_can_be_withdrawn_once_and_never_edited_or_deleted(study, analyst, admin):
    url = f"releases/{release(study).pk}/"
    assert [admin.api(method, url, {}).status_code for method in ("patch", "put", "delete")] == [405] * 3
    assert analyst.api("post", f"{url}withdraw/", {"reason": " "}).status_code == 400
    assert analyst.post(f"/{url}", {"reason": "Utah is wrong."}).status_code == 302
    assert admin.api("post", f"{url}withdraw/", {"reason": "Another."}).status_code == 409
    assert admin.api("get", url).json()["withdrawn"] == "Utah is wrong."


def test_commands(study, analyst, cli):
    save_protocol(study, analyst.user, authors=[])
    assert "Authors" in cli("release", "--survey", "marriage", fails=True)
    cli("protocol", "--survey", "marriage", "--author", "Doe, Jo", "--publisher", "A university")
    [made] = cli("release", "--survey", "marriage")
    assert made["citation"].startswith("Doe, Jo (")
    assert not cli("release", "--survey", "marriage")[0]["is_new"]
    [content] = cli("export", "release", "--survey", "marriage", "--format", "json")
    assert (content["format"], content["version"]) == ("lexweave-release", 1)
    cli("withdraw-release", "--survey", "marriage", "--number", 1, "--reason", "Too early.")
    assert "no such release" in cli("export", "release", "--survey", "marriage", fails=True)
    assert cli("show", "releases")[0]["withdrawn"] == "Too early."

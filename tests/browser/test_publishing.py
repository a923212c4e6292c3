"""An analyst writes a protocol, freezes a release and withdraws it."""

import json
import zipfile

from playwright.sync_api import expect

from tests.browser.conftest import follow, press

PLACES = ["Brindle (invented)", "Corvania (invented)"]


def test_a_survey_with_a_gap_is_released_once_and_withdrawn(team, log_in):
    pk = team.api.post("surveys/", json={"name": "published", "jurisdictions": PLACES}).json()["pk"]
    team.api.post(f"surveys/{pk}/questions/", json={"id": "fee", "question": "Is a fee due?", "kind": "yes-no"})
    row = {"question": "fee", "jurisdiction": PLACES[0], "answer": ["Yes"], "user": "boss"}
    team.api.post(f"surveys/{pk}/cells/import/", files={"file": ("answers.jsonl", json.dumps(row))}).raise_for_status()

    page = log_in("boss", team.admin_password)
    page.goto(f"/surveys/{pk}/")
    follow(page, "Publish")
    follow(page, "Write the protocol")
    page.get_by_label("Authors").fill("Roe, Rita")
    page.get_by_label("Valid through").fill("2024-12-31")
    press(page, "Save the protocol")
    page.get_by_label("Release it with these gaps").check()
    page.get_by_role("button", name="Freeze a release").dblclick()
    expect(page.get_by_role("link", name="Version 1")).to_be_visible()
    follow(page, "Version 1")
    with page.expect_download() as download:
        follow(page, "Data package")
    with zipfile.ZipFile(download.value.path()) as package:
        assert "Corvania (invented),fee,unanswered" in package.read("data/gaps.csv").decode()

    page.get_by_text("Withdraw this release").click()
    page.get_by_label("Why is it withdrawn?").fill("Corvania is missing.")
    press(page, "Mark it as withdrawn")
    expect(page.get_by_text("This release was withdrawn")).to_contain_text("Corvania is missing.")
    assert team.api.get(f"surveys/{pk}/releases/").json()["count"] == 1

"""Correcting subjects and correspondence tables."""

from playwright.sync_api import expect

from tests.browser.conftest import at, press
from tests.site import finished_job

BOTH = {"jurisdictions": ["Brindle (invented)", "Corvania (invented)"]}


def test_a_merge_is_asked_about_and_a_rename_is_not(team, log_in):
    job = team.api.post("alignments/", json={**BOTH, "method": "wv-body", "k": 3}).json()["pk"]
    assert finished_job(team.api, job)["status"] == "done"
    run = max(run["pk"] for run in team.api.get("alignments/").json()["results"])
    page, questions = log_in("boss", team.admin_password, f"/alignments/{run}/clusters/1/"), []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.get_by_text("Correct this subject").click()
    page.get_by_label("Other subject").select_option(index=1)
    press(page, "Merge all into it")
    page.locator("#correct-name").fill("Alimony")
    press(page, "Rename")
    at(page, "Alimony")
    assert ["cannot be undone" in question for question in questions] == [True]


def test_back_shows_the_saved_counterpart_although_it_now_comes_first(team, log_in):
    rows, columns = ({"jurisdictions": [name]} for name in BOTH["jurisdictions"])
    job = team.api.post("correspondences/", json={"rows": rows, "columns": columns}).json()["pk"]
    assert finished_job(team.api, job)["status"] == "done"
    table = max(table["pk"] for table in team.api.get("correspondences/").json()["results"])
    page = log_in("boss", team.admin_password, f"/correspondences/{table}/")
    page.get_by_role("link", name="Check or correct").first.click()
    boxes = page.locator('[name="counterparts"]')
    boxes.first.uncheck()
    boxes.nth(1).check()
    chosen, address = boxes.nth(1).get_attribute("value"), page.url
    press(page, "Save and check the next")
    page.wait_for_url(lambda url: url != address)
    page.go_back()
    page.wait_for_load_state()
    expect(page.locator('[name="counterparts"]:checked')).to_have_attribute("value", chosen)


def test_back_keeps_the_name_that_was_typed(team, log_in):
    job = team.api.post("alignments/", json={**BOTH, "method": "wv-body", "k": 3}).json()["pk"]
    run = finished_job(team.api, job)["result"]["alignment"]
    page = log_in("boss", team.admin_password, f"/alignments/{run}/clusters/1/")
    page.get_by_text("Correct this subject").click()
    page.locator("#correct-name").fill("Not sent yet")
    page.goto("/alignments/")
    page.go_back()
    expect(page.locator("#correct-name")).to_have_value("Not sent yet")

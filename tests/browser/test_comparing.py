"""Correcting subjects."""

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

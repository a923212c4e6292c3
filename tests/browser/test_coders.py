"""A supervisor deals a survey out, reads its agreement and reconciles it."""

import json

from playwright.sync_api import expect

from tests.browser.conftest import follow, press

PLACES = ["Brindle (invented)", "Corvania (invented)"]


def test_a_survey_is_dealt_out_and_reconciled(team, log_in):
    pk = team.api.post("surveys/", json={"name": "coded twice", "jurisdictions": PLACES}).json()["pk"]
    team.api.post(f"surveys/{pk}/questions/", json={"id": "fee", "question": "Is a fee due?", "kind": "yes-no"})
    given = [("amy", PLACES[0], "Yes"), ("bo", PLACES[0], "No"), ("amy", PLACES[1], "No"), ("bo", PLACES[1], "No")]
    rows = [
        {"question": "fee", "user": user, "jurisdiction": jurisdiction, "answer": [said]}
        for user, jurisdiction, said in given
    ]
    file = ("codings.jsonl", "\n".join(map(json.dumps, rows)))
    assert team.api.post(f"surveys/{pk}/codings/import/", files={"file": file}).json()["added"] == 4

    page = log_in("boss", team.admin_password)
    page.goto(f"/surveys/{pk}/")
    follow(page, "Coders")
    for name in ("amy", "bo"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    press(page, "Deal")
    expect(page.locator("#assignments input:checked")).to_have_count(4)
    follow(page, "Agreement")
    expect(page.locator("#pairs")).to_contain_text("50.0%")

    follow(page, "Reconcile")
    follow(page, "Is a fee due?")
    page.get_by_role("radio", name="Yes").first.check()
    press(page, "Settle")
    expect(page.get_by_text("Give a reason, since")).to_be_visible()
    page.get_by_label("Reason").fill("The fee is in the rules of court.")
    page.get_by_role("button", name="Settle").dblclick()
    press(page, "Accept all 1")
    expect(page.get_by_role("link", name="Reconciled (2)")).to_be_visible()
    cells = team.api.get(f"surveys/{pk}/cells/").json()["results"]
    assert [(cell["answer"], cell["user"]) for cell in cells] == [(["Yes"], "boss"), (["No"], "boss")]
    assert team.api.get(f"surveys/{pk}/cells/{cells[0]['pk']}/decisions/").json()["count"] == 1
    # Other tests share the site, and expect the home page of someone with nothing to code.
    team.api.put(f"surveys/{pk}/assignments/", json={"assignments": []})

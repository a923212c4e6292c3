from playwright.sync_api import expect

from tests.browser.conftest import glance, keys, shows

QUESTIONS = [
    {"id": "residence", "question": "Must a party be a resident?", "kind": "yes-no"},
    {"id": "months", "question": "For how long?", "kind": "number", "parent": "residence", "applies_after": ["Yes"]},
    {
        "id": "who",
        "question": "Who?",
        "kind": "multi",
        "options": ["Wife", "Husband", "Nobody"],
        "exclusive": ["Nobody"],
    },
]


def test_a_coder_answers_beside_the_law_by_keyboard_and_loses_nothing(team, log_in, network):
    made = team.api.post("surveys/", json={"name": "Coded", "jurisdictions": ["Aldermoor (invented)"]}).json()
    url = f"surveys/{made['pk']}/"
    for question in QUESTIONS:
        team.api.post(f"{url}questions/", json=question).raise_for_status()
    plan = {"coders": ["amy"], "percent_twice": 0, "hide_proposals": True}
    team.api.post(f"{url}assignments/", json=plan).raise_for_status()
    page = log_in("amy", team.password)
    page.on("dialog", lambda dialog: dialog.accept())
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto("/coding/")
    page.locator(f"a[href^='/{url}code/jurisdictions/']").first.click()
    expect(page.locator("#law li a").first).to_be_visible()
    expect(page.get_by_text("For how long?")).to_have_count(0)

    keys(page, "/", *"7-202", "Enter")
    expect(page.locator("#law .law p:focus")).to_contain_text("six months")
    keys(page, "m", "1", "Enter")
    expect(page.locator("#current h2")).to_have_text("For how long?")
    expect(page.locator("#law .law")).to_contain_text("six months")

    network.hang()
    keys(page, "1", "6", "Escape", "v", "a", *"Doe v. Roe", "Enter", *"https://example.org/doe")
    again, address = page.context.new_page(), page.url
    page.close()
    network.restore()
    again.goto(address)
    shows(again, "Saved")
    expect(again.get_by_label("Link")).to_have_value("https://example.org/doe")
    expect(again.get_by_role("button", name="Confirm", exact=True)).to_be_in_viewport()
    glance(again)
    again.get_by_role("button", name="Confirm", exact=True).dblclick(delay=80)
    expect(again.locator("#current h2")).to_have_text("Who?")
    again.locator("#note").fill("x" * 5001)
    expect(again.locator("#unsaved")).to_contain_text("not saved: note: Ensure this field has no more than 5000")
    again.locator("#note").fill("")
    shows(again, "Saved")
    keys(again, "Escape")
    glance(again)
    keys(again, "1", "2", "3", "z", "Enter")
    expect(again.locator("#questions header")).to_contain_text("3 of 3 answered")

    rows = {row["question"]: row for row in team.api.get(f"{url}codings/").json()["results"]}
    assert [rows[question["id"]]["answer"] for question in QUESTIONS] == [["Yes"], [6], ["Nobody"]]
    assert "six months" in rows["residence"]["quotes"][0]
    assert (rows["months"]["evidence"], rows["months"]["sources"][0]["citation"]) == (["section-7-202"], "Doe v. Roe")

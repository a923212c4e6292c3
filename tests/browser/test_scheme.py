from playwright.sync_api import expect

from tests.site import wait_for
from tests.surveys.stand_ins import openai, stand_in

AGE = {"id": "months", "question": "How long must a party be a resident?", "kind": "single", "options": ["6", "Any"]}
SEARCH = {"outcome": "search", "search": "resident", "provision": 0, "quotation": "", "answer": []}


def new_survey(team, name):
    made = team.api.post("surveys/", json={"name": name, "jurisdictions": ["Brindle (invented)"]}).json()
    url = f"surveys/{made['pk']}/"
    question = team.api.post(f"{url}questions/", json=AGE).json()
    team.api.post(f"{url}search/")
    wait_for(lambda: team.api.get(f"{url}search/").json()["finished_at"])
    (cell,) = team.api.get(f"{url}cells/").json()["results"]
    decision = {"answer": ["6"], "evidence": cell["evidence"][:1]}
    team.api.post(f"{url}cells/{cell['pk']}/decisions/", json=decision).raise_for_status()
    return url, question


def test_a_choice_becomes_a_number_and_a_child_is_added(team, log_in, request):
    url, question = new_survey(team, request.node.name)
    page = log_in("boss", team.admin_password)
    page.goto(f"/{url}questions/{question['pk']}/edit/")
    expect(page.get_by_label("Unit")).to_be_hidden()
    page.get_by_label("Kind").select_option("number")
    page.get_by_label("Unit").fill("months")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("6", exact=True)).to_have_value("6")
    page.get_by_role("button", name="map the answers").click()
    expect(page.locator("#mapping")).to_have_count(0)
    assert team.api.get(f"{url}cells/").json()["results"][0]["answer"] == ["6"]

    team.api.post(f"{url}questions/", json={"id": "fee", "question": "Is a fee due?", "kind": "yes-no"})
    page.goto(f"/{url}questions/new/")
    page.get_by_label("Question", exact=True).fill("Since when?")
    page.get_by_label("Kind").select_option("date")
    page.get_by_label("Parent question").select_option(label="Is a fee due?")
    page.get_by_label("Yes", exact=True).check()
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#question-form")).to_have_count(0)
    child = team.api.get(f"{url}questions/").json()["results"][-1]
    assert (child["kind"], child["parent"], child["applies_after"]) == ("date", "fee", ["Yes"])


def test_the_worker_of_the_ask_queue_scores_the_server(team, log_in, request):
    url, _ = new_survey(team, request.node.name)
    with stand_in() as server:
        absent = SEARCH | {"outcome": "no-such-law", "answer": ["Any"]}
        replies = [SEARCH, absent]
        server.answer = lambda body: openai(body, replies.pop(0))
        team.api.put("surveys/server/", json={"url": server.url, "model": "thinker"})
        page = log_in("boss", team.admin_password)
        page.goto(f"/{url}proposers/")
        page.get_by_label("Proposer", exact=True).select_option("server")
        page.get_by_role("button", name="Score it").click()
        job = wait_for(lambda: next((j for j in team.api.get("jobs/").json()["results"] if j["queue"] == "ask"), None))
        wait_for(lambda: team.api.get(f"jobs/{job['pk']}/").json()["finished_at"])
        page.goto("/surveys/server/")
        team.api.delete("surveys/server/")
    page.goto(f"/{url}proposers/")
    expect(page.locator(".score summary")).to_contain_text("0 of 1 right")

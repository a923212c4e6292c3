import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import started
from tests.site import finished_job


@pytest.fixture(scope="module")
def many_states(chromium, tmp_path_factory):
    """State N has N sections. They have a site of their own, since other tests tick every jurisdiction."""
    rows = [
        {"jurisdiction": f"State {state}", "id": f"s{number}", "number": str(number), "text": "Some law."}
        for state in range(1, 31)
        for number in range(state)
    ]
    with started(tmp_path_factory.mktemp("states")) as site, site.api("ada") as api:
        file = ("states.jsonl", "\n".join(map(json.dumps, rows)))
        assert finished_job(api, api.post("imports/codes/", files={"file": file}).json()["pk"])["status"] == "done"
        site.password = api.post("users/", json={"name": "boss", "role": "admin"}).json()["password"]
        yield site


@pytest.fixture
def network(many_states):
    return many_states


def test_long_tables_sort_filter_and_keep_their_header_and_long_lists_narrow(many_states, log_in):
    page = log_in("boss", many_states.password, "/codes/")
    names = page.locator("tbody tr:visible > :first-child")
    page.get_by_role("button", name="Sort this page by Provisions").dblclick()
    expect(names.first).to_have_text("State 30")
    page.mouse.wheel(0, 600)
    expect(names.first).not_to_be_in_viewport()
    expect(page.locator("thead th").first).to_be_in_viewport()
    page.get_by_label("Filter this page’s rows").fill("state 17")
    expect(names).to_have_text(["State 17"])

    page.goto("/projects/new/")
    page.get_by_label("Narrow the list").fill("state 3")
    page.get_by_label("Narrow the list").press("Enter")
    page.get_by_role("button", name="Tick all").click()
    page.get_by_label("Narrow the list").fill("")
    expect(page.locator(".picker label:has(:checked)")).to_have_text(["State 13", "State 23", "State 3", "State 30"])

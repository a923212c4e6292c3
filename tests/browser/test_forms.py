"""Forms that are sent twice."""

import json
import re

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import press
from tests.site import finished_job


@pytest.fixture
def admin_page(team, log_in):
    page = log_in("boss", team.admin_password)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def click_twice(page, button):
    """The first request reaches the server, and the second click abandons its response, as on a slow line."""
    sent = []

    def forward(route):
        if route.request.method != "POST":
            return route.fallback()
        sent.append(route.request.post_data)
        if len(sent) > 1:
            return route.fallback()
        route.fetch(max_redirects=0)
        # The page stays as it is, like one that is still waiting.
        return route.fulfill(status=204)

    page.route("**/*", forward)
    with page.expect_response(lambda response: response.status == 204):
        button.click()
    # Past any guard in the page's script, since it is the server that is on trial.
    with page.expect_navigation():
        button.evaluate("button => button.form.submit()")
    page.unroute("**/*")
    assert len(sent) == 2


def credentials_on(page):
    return page.locator("#password").inner_text(), page.locator("#token").inner_text()


def assert_valid(site, log_in, name, credentials):
    password, token = credentials
    log_in(name, password)
    me = httpx.get(f"{site.url}/api/v1/me/", headers={"Authorization": f"Token {token}"}, trust_env=False)
    assert me.json()["name"] == name


def logged(team, text):
    entries = team.api.get("audit/").json()["results"]
    return sum(text in f"{entry['action']} {entry['details']}" for entry in entries)


@pytest.mark.parametrize("is_first_lost", [True, False])
def test_add_user_shows_the_valid_password_after_a_double_click_and_a_reload(
    admin_page, team, site, log_in, is_first_lost
):
    name = f"twice-{is_first_lost}"
    admin_page.goto("/users/")
    admin_page.get_by_label("Name").fill(name)
    button = admin_page.get_by_role("button", name="Add user")
    if is_first_lost:
        click_twice(admin_page, button)
    else:
        button.dblclick(delay=40)
    credentials = credentials_on(admin_page)
    admin_page.reload()
    assert credentials_on(admin_page) == credentials
    assert_valid(site, log_in, name, credentials)
    assert logged(team, f"name={name};") == 1


@pytest.mark.parametrize("is_own_account", [True, False])
def test_reset_happens_once_and_shows_no_password_that_was_replaced(team, site, log_in, is_own_account):
    name = f"reset-{is_own_account}"
    password = team.api.post("users/", json={"name": name, "role": "admin"}).json()["password"]
    page = log_in(name, password) if is_own_account else log_in("boss", team.admin_password)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/users/")
    click_twice(page, page.get_by_role("row", name=name).get_by_role("button", name="Reset"))
    credentials = credentials_on(page)
    page.reload()
    assert credentials_on(page) == credentials
    assert_valid(site, log_in, name, credentials)
    path = re.search(r"users/\d+/reset/", page.url)[0]
    assert logged(team, path) == 1
    if not is_own_account:
        team.api.post(path)
        page.reload()
        expect(page.get_by_text("no longer shown")).to_be_visible()


def test_a_correction_is_made_once_and_leads_to_the_new_preview(admin_page, team):
    act = "§ 1. Fees\nA fee is due.\nBuy our edition.\n\n§ 3. Forms\nUse a form.\n"
    sent = {"files": {"file": ("act.txt", act)}, "data": {"preview": True, "jurisdiction": "Mended (invented)"}}
    reading = team.api.post("imports/codes/", **sent).json()
    admin_page.goto(f"/jobs/{reading['pk']}/?open")
    admin_page.get_by_role("link", name="Look at it").click()
    admin_page.get_by_role("radio", name="Buy our edition.").check()
    violations = Axe().run(admin_page).response["violations"]
    assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []
    admin_page.get_by_role("button", name="Leave the line out").dblclick()
    expect(admin_page.locator("#corrections tr")).to_have_count(1)
    expect(admin_page.locator("#shares")).to_contain_text("left out by an admin")
    admin_page.get_by_role("link", name="Look at it").click()
    admin_page.get_by_text("More on the split").click()
    admin_page.get_by_label("Or at these words").fill("is due")
    admin_page.locator("[name=number]").fill("2")
    press(admin_page, "Split here")
    expect(admin_page.locator("#corrections tr")).to_have_count(2)
    press(admin_page, "Discard")


def test_import_this_starts_one_job_and_a_second_tab_is_led_to_it(admin_page, team):
    row = json.dumps({"jurisdiction": "Twice (invented)", "id": "1", "text": "Once is enough."})
    reading = team.api.post("imports/codes/", files={"file": ("twice.jsonl", row)}, data={"preview": True}).json()
    url = f"/codes/import/{finished_job(team.api, reading['pk'])['result']['preview']}/"
    second_tab = admin_page.context.new_page()
    second_tab.goto(url)
    admin_page.goto(url)
    click_twice(admin_page, admin_page.get_by_role("button", name="Import this"))
    job_url = admin_page.url
    expect(admin_page.get_by_role("heading", name="Import code: twice.jsonl")).to_be_visible()
    admin_page.reload()
    # Chromium refuses a reload while the form's response is replacing the page.
    with second_tab.expect_navigation():
        press(second_tab, "Import this")
    second_tab.reload()
    second_tab.get_by_role("link", name="See its job").click()
    expect(second_tab).to_have_url(job_url)
    jobs = [job for job in team.api.get("jobs/").json()["results"] if job["title"] == "Import code: twice.jsonl"]
    assert [finished_job(team.api, job["pk"])["status"] for job in jobs] == ["done"]
    assert logged(team, f"POST {url}") == 1

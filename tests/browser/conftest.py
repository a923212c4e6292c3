import os
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.proxy import Network
from tests.samples import SAMPLE, read_jsonl
from tests.site import Site, finished_job, gone, wait_for

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("no Chromium on PATH or in CHROMIUM")


# Not for the whole run: while Playwright's event loop runs, Django refuses to use the database.
@pytest.fixture(scope="package")
def browser(chromium):
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu"])


@contextmanager
def started(folder):
    with Site(folder / "home").start() as site:
        yield site
        children = psutil.Process(site.process.pid).children(recursive=True)
        assert site.stop() == 0
        assert wait_for(lambda: gone(children), 10)
        assert "Traceback" not in site.log.read_text()


# Not for the whole run either, since its idle workers use the processor too.
@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory):
    with started(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def network(site):
    """Every browser of a test reaches the site through it."""
    with Network(site.url) as network:
        yield network


@pytest.fixture(scope="package")
def logins():
    """The cookies that each name and password got, since checking a password is slow by design."""
    return {}


@pytest.fixture
def log_in(browser, network, logins):
    """Opens a browser of its own for a user. A script error or a blocked resource fails the test."""
    contexts, errors = [], []

    def log_in(name, password, path="/"):
        contexts.append(browser.new_context(base_url=network.url, storage_state=logins.get((name, password))))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page = contexts[-1].new_page()
        page.goto(path)
        if (name, password) not in logins or "/login/" in page.url:
            fill_in_login(page, name, password)
            logins[name, password] = {"cookies": page.context.cookies()}
            page.wait_for_load_state()
        return page

    yield log_in
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="package")
def team(site):
    with site.api("ada") as api, (SAMPLE / "codes.jsonl").open("rb") as codes:
        importing = api.post("imports/codes/", files={"file": codes}).json()["pk"]
        amy, boss = (
            api.post("users/", json={"name": name, "role": role}).json()["password"]
            for name, role in [("amy", "annotator"), ("boss", "admin")]
        )
        assert finished_job(api, importing)["status"] == "done"
        yield SimpleNamespace(api=api, password=amy, admin_password=boss)


@pytest.fixture
def page(team, log_in, request):
    """The first provision of a new project, with `stored()` for the tags that the server has."""
    settings = {"name": request.node.name, "jurisdictions": ["Brindle (invented)", "Corvania (invented)"]}
    project = team.api.post("projects/", json=settings).json()["pk"]
    page = log_in("amy", team.password, f"/projects/{project}/tag/")
    page.project = project
    page.rows = lambda: read_jsonl(team.api.get(f"projects/{page.project}/export/").text)
    page.stored = lambda: {row["id"]: row["tags"] for row in page.rows()}
    return page


def shows(page, state):
    expect(page.locator("#save-state")).to_have_text(state)


def at(page, heading):
    expect(page.locator("h1")).to_contain_text(heading)


def holds_the_stretch(page):
    expect(page.locator("#tagger")).to_have_attribute("data-ahead", "held")


def glance(page):
    """For as long as a person looks at an item before they decide it."""
    page.wait_for_timeout(500)


def hold(page, key, repeats=6):
    for _ in range(1 + repeats):
        page.keyboard.down(key)
        page.wait_for_timeout(30)
    page.keyboard.up(key)


def closed_for_another(page):
    """Closes the tab with no chance to finish anything. Returns a blank one in the same browser."""
    other = page.context.new_page()
    page.close()
    return other


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def fill_in_login(page, name, password):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Log in")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def add_tags(page, *typed):
    for letters in typed:
        page.get_by_role("combobox", name="Add a tag").fill(letters)
        page.keyboard.press("Enter")

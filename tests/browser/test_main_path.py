"""From an empty site to an alignment, as an admin, two annotators and an analyst."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import add_tags, follow, press, started
from tests.samples import SAMPLE


@pytest.fixture
def site(chromium, tmp_path):
    with started(tmp_path) as site:
        yield site


def test_the_main_path(site, log_in, tmp_path):
    admin = log_in("admin", site.first_password)
    passwords = {
        name: add_user(admin, name, role)
        for name, role in [("amy", "annotator"), ("bo", "annotator"), ("ana", "analyst")]
    }
    load_data(admin, tmp_path)
    amy, bo, ana = (log_in(name, password) for name, password in passwords.items())
    browse(amy)
    open_project(admin)
    tag(amy, [["divorce"], ["grounds", "fault"], ["court"], ["cou"], ["money"], ["mon"], [], [], ["gro"], ["cou"]])
    tag(bo, [[], ["why"], ["how"], ["how"], ["how"], ["how"], [], [], ["why"], ["how"]])
    read_agreement(ana)
    # A neural model takes half of this test's time, and benchmarks/failures.py trains one on the other stack.
    if is_embedded := not site.environment["DATABASE_URL"]:
        watch_and_cancel_a_job(admin)
    for method in ("jgm", "se") if is_embedded else ("se",):
        train(admin, method, '{"epochs": 25, "width": 64}' if method == "jgm" else "")
        expect(admin.get_by_text("which now serves")).to_be_visible()
        predict(ana, method)
    align(admin)


def add_user(page, name, role):
    page.goto("/users/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Role", exact=True).select_option(role)
    press(page, "Add user")
    return page.locator("#password").inner_text()


def load_data(page, tmp_path):
    bad = tmp_path / "bad.jsonl"
    bad.write_text((SAMPLE / "codes.jsonl").read_text().replace('"parent": "title-7"', '"parent": "lost"', 1))
    for file, outcome in [
        (bad, "bad.jsonl, line 2: the parent 'lost'"),
        (SAMPLE / "codes.jsonl", "Nothing is stored until"),
    ]:
        page.goto("/")
        expect(page.get_by_text("No code is loaded yet")).to_be_visible()
        follow(page, "Import a code")
        page.get_by_label("Files", exact=True).set_input_files(file)
        press(page, "Read the files")
        expect(page.get_by_text(outcome)).to_be_visible()
    follow(page, "Open the result")
    expect(page.locator(".card", has_text="Aldermoor")).to_contain_text("Chapter 2 Divorce")
    press(page, "Import this")
    expect(page.get_by_text("53 added")).to_be_visible()
    page.goto("/")
    follow(page, "Import cases")
    page.get_by_label("Files", exact=True).set_input_files(SAMPLE / "cases.jsonl")
    page.get_by_label("Data set").fill("cases")
    press(page, "Import")
    expect(page.get_by_text("240 added")).to_be_visible()


def browse(page):
    follow(page, "Aldermoor")
    tree, pane = page.locator("#tree"), page.locator("#pane")
    expect(tree).not_to_contain_text("Divorce")
    press(page, "Contents of Title 7 Domestic Relations")
    follow(tree, "Chapter 2 Divorce")
    expect(pane).to_contain_text("irreconcilable differences")
    expect(pane).to_contain_text("Alimony ends")
    follow(pane, "Next")
    expect(pane.locator("h1")).to_have_text("§ 7-201 Grounds for divorce")
    expect(tree.locator("[aria-current]")).to_contain_text("7-201")
    expect(pane.get_by_label("Breadcrumbs")).to_contain_text("Chapter 2 Divorce")
    page.keyboard.press("ArrowLeft")
    expect(pane.locator("h1")).to_have_text("Chapter 2 Divorce")
    page.go_back()
    expect(pane.locator("h1")).to_contain_text("7-201")


def open_project(page):
    page.goto("/projects/new/")
    page.get_by_label("Name").fill("Divorce")
    for branch in ("Aldermoor (invented)", "Title 7 Domestic Relations", "Brindle (invented)"):
        press(page, f"Contents of {branch}")
    for subtree in ("Chapter 2 Divorce", "Part II Dissolution", "Part IV Safety"):
        page.get_by_role("checkbox", name=subtree).check()
    press(page, "Open the project")
    expect(page.get_by_text("None of its 15 provisions")).to_be_visible()


def tag(page, typed_per_provision):
    page.goto("/")
    follow(page, "continue tagging")
    expect(page.get_by_role("combobox", name="Add a tag")).to_be_focused()
    for typed in typed_per_provision:
        heading = page.locator("h1").inner_text()
        add_tags(page, *typed)
        if typed:
            expect(page.locator("#save-state")).to_have_text("Saved")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).not_to_have_text(heading)


def read_agreement(page):
    page.goto("/")
    follow(page, "agreement")
    # amy makes 5 pairs of the 7 sections. bo makes 11, and all of amy's are among them.
    assert [cell.split()[0] for cell in page.locator("#pairs tbody td").all_inner_texts()[:6]] == [
        "amy",
        "bo",
        "7",
        "0.455",
        "1.000",
        "0.625",
    ]


def train(page, method, settings):
    page.goto("/models/train/")
    page.get_by_label("Name").fill(method)
    page.get_by_text("Method and its settings").click()
    page.get_by_label("Method").select_option(method)
    page.get_by_label("Settings").fill(settings)
    press(page, "Train")


def watch_and_cancel_a_job(page):
    train(page, "jgm", '{"epochs": 10000, "patience": 0}')
    expect(page.get_by_role("img", name="Training loss")).to_be_visible()
    expect(page.locator(".log")).to_contain_text("Epoch 2: loss")
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel the job")
    expect(page.locator("#status")).to_have_text("cancelled")


def predict(page, model):
    page.goto("/predict/")
    page.get_by_label("Model").select_option(label=model)
    page.get_by_label("Facts").fill("The parties married in 2011. The wife seeks a divorce for adultery.")
    press(page, "Predict")
    expect(page.locator("#charges")).to_contain_text("divorce")
    expect(page.locator("#facts mark").first).to_be_visible()
    follow(page.locator("#statutes"), "Aldermoor Code:7-201")
    expect(page.locator("h1")).to_have_text("§ 7-201 Grounds for divorce")


def align(page):
    page.goto("/alignments/new/")
    press(page, "Tick all")
    page.get_by_label("Project", exact=True).select_option(label="Divorce")
    page.get_by_text("Method and its settings").click()
    page.get_by_label("Method").select_option("wv-body")
    page.get_by_label("Number of clusters").fill("13")
    press(page, "Align")
    follow(page, "Open the result")
    follow(page, "Scores")
    across, _, baseline, _ = (float(f1) for f1 in page.locator("#scores tbody strong").all_inner_texts())
    # The tags of either annotator make 5 of the 10 pairs across the two states true.
    assert baseline == 0.667
    assert across > 0.5
    follow(page, "Subjects")
    page.locator("#clusters tbody th a").first.click()
    member = page.locator(".card li a").first.inner_text()
    follow(page, "Read side by side")
    expect(page.locator(".abreast summary").first).to_have_text(member)

"""The work of a project, by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import add_tags, at, follow, glance, hold, keys, press, shows
from tests.samples import read_jsonl
from tests.site import finished_job


def test_a_recent_tag_takes_two_keys_and_no_page_load(page):
    page.evaluate("window.unreloaded = true")
    page.keyboard.type("money\ngrounds\n\n")
    keys(page, "2", "Enter", "=", "1", "Enter", "0", ".")
    expect(page.locator("#tree a.done")).to_have_count(4)
    shows(page, "Saved")
    assert list(page.stored().values()) == [["money", "grounds"], ["grounds"], ["grounds", "money"], []]
    assert page.evaluate("window.unreloaded")


def test_undo_goes_back_to_where_the_change_was(page):
    add_tags(page, "kept", "slip")
    keys(page, "Enter", "0")
    at(page, "§ 11")
    keys(page, "Control+z", "Control+z")
    at(page, "Part I")
    expect(page.locator("#chips .chip")).to_have_text(["kept×"])
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["kept"]}


def test_a_subtree_is_tagged_at_once_and_taken_back(page):
    add_tags(page, "marriage")
    keys(page, "*", "Enter")
    expect(page.locator("#told")).to_contain_text("Provisions changed")
    below = len(page.stored()) - 1
    expect(page.locator("#tree .count").first).to_have_text(f"{below}/{below}")
    expect(page.locator("#pane .labels")).to_have_count(below)
    keys(page, "Control+z")
    expect(page.locator("#told")).to_contain_text("The range is undone")
    assert (page.stored(), below > 1) == ({"part-I": ["marriage"]}, True)


def test_a_flag_a_note_and_a_passage(page):
    keys(page, "Enter")
    at(page, "§ 11")
    add_tags(page, "age")
    keys(page, "!", "#")
    page.keyboard.type("1 + 1?")
    keys(page, "Escape", '"', "Enter")
    expect(page.locator("#passages")).to_contain_text("age:")
    shows(page, "Saved")
    (row,) = page.rows()
    assert (row["tags"], row["flagged"], row["note"]) == (["age"], True, "1 + 1?")
    assert page.evaluate("[...CSS.highlights.get('passage')].join()") == row["passages"][0]["quote"]
    keys(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_suggestion_is_no_judgment_until_a_key_accepts_it(page, team):
    project = f"projects/{page.project}/"
    team.api.patch(project, json={"offer_suggestions": True})
    team.api.post(f"{project}tags/", json={"name": "custody", "definition": "With whom a child lives."})
    assert finished_job(team.api, team.api.post(f"{project}suggest/").json()["pk"])["status"] == "done"
    page.reload()
    keys(page, ",")
    expect(page.locator("#pane")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#suggestions")).to_contain_text("custody")
    assert page.stored() == {}
    keys(page, "7")
    shows(page, "Saved")
    assert [(row["tags"], row["suggestions_visible"]) for row in page.rows()] == [(["custody"], True)]


def test_pressing_a_key_again_brings_back_what_it_took_off(page):
    keys(page, "Enter")
    add_tags(page, "age", "consent")
    keys(page, '"', "Enter")
    shows(page, "Saved")
    (before,) = page.rows()
    for key in "02":
        keys(page, key)
        expect(page.locator("#passages")).to_be_empty()
        keys(page, key)
        shows(page, "Saved")
        assert page.rows() == [before]


@pytest.mark.parametrize("name", ["401k", "1099", "529 plan", "10-day notice"])
def test_a_tag_that_begins_with_digits_replaces_no_other(page, name):
    add_tags(page, "money")
    page.keyboard.type(f"{name}\n")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["money", name]}


def test_a_held_key_acts_once(page):
    add_tags(page, "money")
    hold(page, "Enter")
    at(page, "§ 11")
    hold(page, "1", repeats=5)
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["money"], "section-11": ["money"]}


def test_recent_tags_keep_their_digits_over_a_reload_and_a_deletion(page, team):
    page.keyboard.type("first\n\nsecond\n\nthird\n\n")
    shows(page, "Saved")
    tags = {tag["name"]: tag["pk"] for tag in team.api.get(f"projects/{page.project}/tags/").json()["results"]}
    team.api.delete(f"projects/{page.project}/tags/{tags['second']}/")
    team.api.patch(f"projects/{page.project}/tags/{tags['first']}/", json={"name": "renamed"})
    page.reload()
    expect(page.locator("#recent-tags .offer")).to_have_text(["1 renamed", "3 third"])


def test_a_chapters_new_tag_is_inherited_by_a_section_that_was_held_ahead(page):
    page.keyboard.type("marriage\n\n")
    expect(page.locator("#inherited .chip")).to_have_text(["marriage"])


def test_a_word_of_a_codebook_tag_picks_it_and_makes_no_new_one(page, team):
    team.api.post(f"projects/{page.project}/tags/", json={"name": "child custody"}).raise_for_status()
    page.reload()
    add_tags(page, "custody")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["child custody"]}


def test_a_search_leads_to_its_provision_and_tags_it(page):
    follow(page, "Law")
    follow(page, "Search")
    page.get_by_label("Words or a citation").fill('"irretrievable breakdown"')
    press(page, "Search")
    expect(page.locator(".hits mark").first).to_have_text("Irretrievable breakdown")
    page.locator(".hits input").first.check()
    page.get_by_label("Add the tag").fill("grounds")
    page.get_by_label("in the project").select_option(str(page.project))
    press(page, "to those ticked")
    expect(page.get_by_role("status")).to_contain_text("got “grounds”")
    assert page.stored() == {"section-21": ["grounds"]}
    press(page, "Take back “grounds”")
    expect(page.get_by_role("status")).to_contain_text("taken back")
    assert page.stored() == {}


def test_a_repeated_enter_settles_one_provision(page, team, log_in):
    page.keyboard.type("a\n\na\n\na\n")
    shows(page, "Saved")
    admin = log_in("boss", team.admin_password)
    admin.goto(f"/projects/{page.project}/tag/")
    admin.keyboard.type("b\n\nb\n\nb\n")
    shows(admin, "Saved")
    admin.goto(f"/projects/{page.project}/adjudication/")
    admin.locator("#overlaps a").first.click()
    admin.wait_for_load_state()
    with admin.expect_navigation():
        keys(admin, "Enter")
    hold(admin, "Enter")
    glance(admin)
    gold = read_jsonl(team.api.get(f"projects/{page.project}/export/?gold=true").text)
    assert [row["adjudicated"] for row in gold] == [True, False, False]


def test_an_admin_adjudicates(page, team, log_in):
    page.keyboard.type("a\n\nsame\n")
    expect(page.locator("#tree a.done")).to_have_count(2)
    admin = log_in("boss", team.admin_password)
    admin.goto(f"/projects/{page.project}/tag/")
    admin.keyboard.type("b\n\nsame\n")
    expect(admin.locator("#tree a.done")).to_have_count(2)
    admin.goto(f"/projects/{page.project}/adjudication/")
    press(admin, "Accept the 1 unanimous")
    admin.locator("#overlaps a").click()
    admin.wait_for_load_state()
    keys(admin, "2", "Enter")
    expect(admin.get_by_text("No provision is open")).to_be_visible()
    gold = read_jsonl(team.api.get(f"projects/{page.project}/export/?gold=true").text)
    assert [(row["tags"], row["adjudicated"]) for row in gold] == [(["a"], True), (["same"], True)]

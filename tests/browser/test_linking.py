"""Linking provisions side by side."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import closed_for_another, glance, hold, keys, press, shows
from tests.samples import read_jsonl
from tests.site import wait_for


@pytest.fixture
def linking(page, team):
    page.goto(f"/projects/{page.project}/link/")
    page.links = lambda: [
        (row["id"], row["counterpart"])
        for row in read_jsonl(team.api.get(f"projects/{page.project}/links/export/").text)
    ]
    return page


def move(page, key, side):
    heading = page.locator(f"#{side} h2")
    before = heading.inner_text()
    keys(page, key)
    expect(heading).not_to_have_text(before)
    glance(page)


def test_provisions_are_linked_and_unlinked(linking):
    move(linking, "s", "left")
    for _ in range(2):
        move(linking, "l", "right")
        keys(linking, "Enter")
    expect(linking.locator("#left .links .chip")).to_have_count(2)
    shows(linking, "Saved")
    (first_end, first), (second_end, second) = linking.links()
    assert (first_end, second_end, first == second) == ("section-11", "section-11", False)
    linking.reload()
    linking.locator("#left .links .chip button").first.click()
    expect(linking.locator("#left .links .chip")).to_have_count(1)
    move(linking, "s", "left")
    keys(linking, "d")
    expect(linking.locator("#left .links .chip")).to_contain_text(["No counterpart"])
    shows(linking, "Saved")
    assert linking.links() == [("section-11", second), ("section-12", None)]


def test_a_link_that_fails_is_not_called_saved_and_is_sent_later_by_any_page(linking, network):
    keys(linking, "Enter")
    shows(linking, "Saved")
    move(linking, "s", "left")
    network.refuse()
    keys(linking, "Enter")
    shows(linking, "Not saved")
    other = closed_for_another(linking)
    assert len(linking.links()) == 1
    network.restore()
    other.goto("/codes/")
    assert wait_for(lambda: len(linking.links()) == 2)


def test_a_held_key_and_a_double_click_link_once(linking):
    hold(linking, "Enter", repeats=5)
    shows(linking, "Saved")
    move(linking, "s", "left")
    linking.get_by_role("button", name="Link these two").dblclick()
    shows(linking, "Saved")
    assert [id for id, _ in linking.links()] == ["part-I", "section-11"]


def test_a_key_meant_for_a_pair_that_did_not_load_links_no_other(linking, network):
    network.refuse()
    keys(linking, "s")
    expect(linking.locator("#offline")).to_be_visible()
    keys(linking, "Enter")
    expect(linking.locator("#refused")).to_contain_text("the step before it failed")
    network.restore()
    expect(linking.locator("#offline")).to_be_hidden()
    assert linking.links() == []
    press(linking, "Link these two")
    shows(linking, "Saved")
    assert [id for id, _ in linking.links()] == ["part-I"]

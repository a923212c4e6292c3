"""A screening, from its form to its progress page."""

from playwright.sync_api import expect

from tests.browser.conftest import follow, glance, keys, press, shows
from tests.samples import read_jsonl


def test_the_likeliest_are_read_first_even_while_the_network_hangs(team, log_in, network):
    page = log_in("boss", team.admin_password)
    follow(page, "Tagging")
    follow(page, "Start a screening")
    page.get_by_label("Name", exact=True).fill("support")
    page.get_by_label("Find every provision that").fill("The court orders a spouse to pay maintenance after divorce.")
    page.get_by_label("Brindle (invented)", exact=True).check()
    press(page, "Start")
    expect(page.get_by_text("Ranked by words")).to_be_visible()
    follow(page, "Read the likeliest")
    state = page.locator("#queue-state")
    expect(state).to_contain_text("The likeliest provisions come first")
    expect(page.locator("#chips")).to_have_text("Unread.")
    first = page.locator("h1").inner_text()
    keys(page, "1")
    shows(page, "Saved")
    page.wait_for_timeout(1000)
    expect(state).to_have_attribute("data-ranking", "current")
    expect(state).to_have_attribute("data-ahead", "held")
    assert page.locator("h1").inner_text() == first

    # Any sooner, the 0 would go on with the 1 as a number.
    page.wait_for_timeout(600)
    # A bounce must not carry the reader away from a find that they have just wiped.
    keys(page, "0", "0")
    expect(page.locator("#told")).to_have_text("The repeated press decided nothing.")
    assert page.locator("h1").inner_text() == first
    keys(page, "Control+z")
    shows(page, "Saved")

    network.hang()
    keys(page, "Enter")
    for _ in range(3):
        glance(page)
        # The second press is a bounce, and must not judge the provision that has just appeared.
        keys(page, "0", "0")
    expect(page.locator("#tree li")).to_have_count(5)
    expect(page.locator("#chips")).to_have_text("Unread.")
    glance(page)
    # Nor must it judge the one that was being read before an undo.
    keys(page, "Control+z", "0", "0")
    expect(page.locator("#chips")).to_have_text("Unread.")
    expect(page.locator("#tree li").first.get_by_role("link")).to_have_attribute("aria-current", "page")
    expect(page.locator("#tree li")).to_have_count(5)
    network.restore()
    expect(page.locator("#tree a.done")).to_have_count(4)

    project = page.locator("#tagger").get_attribute("data-project")
    log = read_jsonl(team.api.get(f"projects/{project}/screening/export/").text)
    readings = [(row["how"], row["tags"]) for row in log if row["record"] == "reading"]
    assert readings == [("ranked", ["support"]), *[("ranked", [])] * 3]
    follow(page, "Progress, and when to stop")
    expect(page.locator("[data-verdict]")).to_contain_text("1 found in the 4 read")
    expect(page.get_by_role("img", name="Finds in Brindle")).to_be_visible()

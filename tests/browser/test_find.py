from playwright.sync_api import expect

FACTS = "My husband left us two years ago and has paid nothing since. I want a divorce, and custody of our child. "


def test_search_falls_back_on_find_and_its_results_can_be_tagged(page):
    page.goto("/search/")
    page.locator("[name=q]").fill("who gets custody of my children after we divorce")
    page.keyboard.press("Enter")
    expect(page.locator("#closest mark").first).to_be_visible()

    page.locator("[name=q]").fill(FACTS * 4)
    page.keyboard.press("Enter")
    expect(page.locator("[name=query]")).to_have_value(FACTS * 4)
    assert "husband" not in page.url

    page.get_by_label("Brindle (invented)", exact=True).check()
    page.get_by_role("button", name="Find", exact=True).click()
    expect(page).to_have_url("/find/")
    page.locator("[name=provisions]").first.check()
    page.locator("#bulk-tag").fill("found")
    page.locator("#bulk-project").select_option(str(page.project))
    page.get_by_role("button", name="to those ticked").dblclick()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    assert list(page.stored().values()) == [["found"]]

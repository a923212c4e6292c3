from playwright.sync_api import expect


def test_a_search_of_ticked_jurisdictions_is_saved_and_run_again(team, log_in):
    page = log_in("amy", team.password)
    page.goto("/search/")
    page.locator(".several summary").click()
    for typed in ("brin", "corv"):
        page.get_by_label("Find a jurisdiction").fill(typed)
        page.get_by_role("button", name="Tick those shown").click()
    expect(page.locator("[data-chosen]")).to_have_text("Brindle (invented), Corvania (invented)")
    page.get_by_label("Words or a citation").fill("marri* OR divorc* OR court*")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Save this search").click()
    page.get_by_label("Name").fill("Marriage")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".facts")).to_contain_text("Brindle (invented), Corvania (invented)")
    page.get_by_role("button", name="Run it again").click()
    expect(page.locator("#runs tbody tr")).to_have_count(2)
    expect(page.locator("#hits tbody tr").first).to_be_visible()

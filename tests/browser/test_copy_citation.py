from playwright.sync_api import expect

from tests.samples import jsonl, node
from tests.site import finished_job

TEXT = "(1) (a) One:\n(I) Two.\n(II) Three.\n(b) Four.\n(2) Five."
LAW = [
    node("c", text="", jurisdiction="us-co", level="title", number="14"),
    node("14-2-106", "c", TEXT, jurisdiction="us-co"),
]


def copied(page):
    page.get_by_role("button", name="Copy citation").click()
    expect(page.locator(".citation [role=status]")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def test_the_citation_has_the_subsection_that_is_open_or_selected(team, log_in):
    importing = team.api.post("imports/codes/", files={"file": ("law.jsonl", jsonl(LAW))}).json()["pk"]
    assert finished_job(team.api, importing)["status"] == "done"
    title, section = (
        team.api.get("provisions/", params={"jurisdiction": "us-co", "id": row["id"]}).json()["results"][0]["pk"]
        for row in LAW
    )
    page = log_in("amy", team.password)
    page.context.grant_permissions(["clipboard-read"])
    page.goto(f"/provisions/{section}/#p-1-a-I")
    assert copied(page) == "Colo. Rev. Stat. § 14-2-106(1)(a)(I)"
    page.goto(f"/provisions/{title}/")
    assert copied(page) == "Colorado Revised Statutes, Title 14"
    page.get_by_text("(II) Three.", exact=True).click(click_count=3)
    assert copied(page) == "Colo. Rev. Stat. § 14-2-106(1)(a)(II)"

"""Links to subsections, and passages marked among their anchors."""

from playwright.sync_api import expect

from tests.browser.conftest import add_tags, keys, shows
from tests.samples import jsonl, node, read_jsonl
from tests.site import finished_job

LAW = [
    node("4-1", text="(a) See section 4-2(1)(b)(iv).\n(b) Nothing else.", jurisdiction="Pinland"),
    node("4-2", text="(1) (a) One.\n(b) Two:\n(I) Three.\n(2) Four.", jurisdiction="Pinland"),
]


def test_a_reference_opens_at_its_subsection_and_a_passage_spans_anchors(team, log_in):
    importing = team.api.post("imports/codes/", files={"file": ("law.jsonl", jsonl(LAW))}).json()["pk"]
    assert finished_job(team.api, importing)["status"] == "done"
    project = team.api.post("projects/", json={"name": "Pinpoints", "jurisdictions": ["Pinland"]}).json()["pk"]
    page = log_in("amy", team.password)
    page.goto(f"/projects/{project}/tag/")
    add_tags(page, "fees")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#pane .law'))")
    keys(page, '"', "Enter")
    expect(page.locator("#passages")).to_contain_text("fees:")
    shows(page, "Saved")
    (row,) = read_jsonl(team.api.get(f"projects/{project}/export/").text)
    assert row["passages"][0]["quote"] == LAW[0]["text"].replace("\n", " ")
    assert page.evaluate("[...CSS.highlights.get('passage')].join()") == LAW[0]["text"].replace("\n", "")

    page.locator("#pane a.cited").click()
    expect(page.locator(".pinpointed")).to_have_text(["(b) Two:", "(I) Three."])
    page.get_by_role("link", name="(2)", exact=True).click()
    expect(page.locator(".pinpointed")).to_have_text(["(2) Four."])
    page.go_back()
    expect(page.locator(".pinpointed")).to_have_count(2)

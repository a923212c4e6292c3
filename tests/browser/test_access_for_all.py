"""Screen readers, tablets and Chinese."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import press, shows


def test_the_main_pages_have_no_serious_finding_and_fit_a_tablet(page, team, log_in):
    admin, project = log_in("boss", team.admin_password), f"/projects/{page.project}/"
    admin.set_viewport_size({"width": 768, "height": 1024})
    for path in ("/", "/provisions/2/", "/search/?q=divorce", project, page.url, "/surveys/new/", "/status/"):
        assert admin.goto(path).ok
        found = Axe().run(admin).response["violations"]
        assert [violation["id"] for violation in found if violation["impact"] in ("serious", "critical")] == [], path
        assert admin.evaluate("document.documentElement.scrollWidth") <= 768, path


def test_the_workbench_speaks_chinese(page):
    press(page, "中文")
    expect(page.get_by_text("界面由模型翻译")).to_be_visible()
    expect(box := page.get_by_role("combobox", name="添加标签")).to_be_focused()
    box.fill("婚姻")
    expect(page.get_by_text("新标签“婚姻”")).to_be_visible()
    page.keyboard.press("Enter")
    shows(page, "已保存")
    assert page.stored() == {"part-I": ["婚姻"]}

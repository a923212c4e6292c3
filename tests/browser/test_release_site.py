from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lexweave.publishing.site import site_files
from tests.publishing.small_release import small_release


def unpacked(folder):
    for path, file in site_files(small_release()):
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(file)
    return folder


def test_the_site_is_read_from_a_folder_without_scripts_or_network(browser, tmp_path):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto((unpacked(tmp_path) / "index.html").as_uri())
        page.get_by_role("link", name="May a minor marry?").click()
        for day in ("2017-07-01", "2015-01-01"):
            page.get_by_role("link", name="Earlier").click()
            expect(page.locator(".survey-figure")).to_contain_text(f"Law in force on {day}")
        page.get_by_role("link", name="Utah: No").click()
        page.get_by_role("link", name="Utah Code § 2(a)").click()
        expect(page.locator(":target")).to_contain_text("A minor may marry.")


def test_the_sites_pages_are_accessible(browser, tmp_path):
    folder = unpacked(tmp_path)
    with browser.new_context() as context:
        page = context.new_page()
        for path in ("index.html", "table.html", "questions/1-allowed.html", "jurisdictions/1-us-ut.html"):
            page.goto((folder / path).as_uri())
            results = Axe().run(page)
            assert results.violations_count == 0, results.generate_report()

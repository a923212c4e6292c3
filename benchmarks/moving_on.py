"""From Enter to the next provision on screen, in Chromium and a whole code: `python -m benchmarks.moving_on`."""

import shutil

from playwright.sync_api import sync_playwright

from benchmarks.common import code_files, empty_site, milliseconds, report, sections_of
from tests.browser.conftest import QUIET, fill_in_login, holds_the_stretch
from tests.browser.proxy import Network

STEPS, LATENCY_SECONDS = 90, 0.8
# From the key's own time stamp until the frame that shows the new pane has been painted.
STOPWATCH = """() => {
  window.steps = [];
  let pressedAt;
  addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { capture: true });
  document.addEventListener("lexweave:pane", () => {
    const since = pressedAt;
    requestAnimationFrame(() => setTimeout(() => steps.push(performance.now() - since)));
  });
}"""

if __name__ == "__main__":
    with empty_site() as site, sync_playwright() as playwright:
        site.run("import", "code", code_files("whole")[0])
        jurisdiction = site.run("show", "jurisdictions")[0]["jurisdiction"]
        sections = sections_of(site, jurisdiction)
        (annotator,) = site.run("user", "add", "annotator", "--role", "annotator")
        with site.start().api("admin of the benchmark") as api:
            project = api.post("projects/", json={"name": "whole", "jurisdictions": [jurisdiction]}).json()["pk"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"), args=QUIET)
        with Network(site.url) as network:
            conditions = {"good": network.restore, "slow": lambda: network.delay(LATENCY_SECONDS), "dead": network.hang}
            page = browser.new_context(base_url=network.url).new_page()
            page.goto("/")
            fill_in_login(page, "annotator", annotator["password"])
            for index, (name, begin) in enumerate(conditions.items(), start=1):
                page.goto(f"/projects/{project}/tag/{sections[index * len(sections) // 4]['pk']}/")
                holds_the_stretch(page)
                page.evaluate(STOPWATCH)
                begin()
                for step in range(STEPS):
                    page.keyboard.type(f"tag {step % 7}\n\n")
                    page.wait_for_timeout(300)
                steps = [duration / 1000 for duration in page.evaluate("steps")]
                network.restore()
                page.locator("#save-state[data-state=saved]").wait_for(timeout=120_000)
                saved = len(site.run("export", "tags", "--project", "whole"))
                report(network=name, **milliseconds(steps), slowest_ms=round(1000 * max(steps)), judgments=saved)

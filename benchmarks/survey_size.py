"""How long pages take beside a survey of 200 questions by 50 jurisdictions, with three cited periods in each cell."""

import statistics
from typing import Any

import psutil

from benchmarks.common import empty_site, logged_in, report, timed, written
from tests.samples import node

QUESTIONS, JURISDICTIONS, SECTIONS, REPEATS = 200, 50, 20, 5
PERIODS = [("2001-01-01", "2009-12-31"), ("2010-01-01", "2019-06-30"), ("2019-07-01", None)]
KEYS = [f"state-{number}" for number in range(JURISDICTIONS)]


def question(number: int) -> dict[str, Any]:
    """Every fifth is a child of the one before it."""
    row = {"id": f"q{number}", "question": f"Is rule {number} in force?", "kind": "single", "options": ["Yes", "No"]}
    return row | ({"parent": f"q{number - 1}", "applies_after": ["Yes"]} if number % 5 == 4 else {})


def answers() -> list[dict[str, Any]]:
    return [
        {
            "question": f"q{number}",
            "jurisdiction": key,
            "answer": ["No" if number % 5 != 3 and (number + index) % 2 else "Yes"],
            "evidence": [str(number % SECTIONS)],
            "quotes": ["is in force"],
            "effective": effective,
            "until": until,
        }
        for number in range(QUESTIONS)
        for key in KEYS
        for index, (effective, until) in enumerate(PERIODS)
    ]


def main() -> None:
    with empty_site() as site:
        law = [
            node(str(number), None, f"Rule {number} is in force.", key) for key in KEYS for number in range(SECTIONS)
        ]
        site.run("import", "code", written(site, law))
        browser = logged_in(site.start(), "reader", "analyst")
        server = psutil.Process(site.process.pid)

        def processor_seconds() -> float:
            return sum(sum(process.cpu_times()[:2]) for process in [server, *server.children(recursive=True)])

        def measure(step: str, path: str, body: dict[str, Any] | None = None) -> None:
            def request() -> None:
                browser.request("POST" if body else "GET", path, json=body).raise_for_status()

            request()
            before = processor_seconds()
            seconds = statistics.median(timed(request)[0] for _ in range(REPEATS))
            report(step=step, median_seconds=seconds, processor_seconds=(processor_seconds() - before) / REPEATS)

        measure("home page, with no survey", "/")
        made = browser.post("/api/v1/surveys/", json={"name": "large", "jurisdictions": KEYS, "words_alone": True})
        survey = f"/surveys/{made.json()['pk']}/"
        questions = written(site, [question(number) for number in range(QUESTIONS)]).read_bytes()
        browser.post(f"/api/v1{survey}questions/import/", files={"file": ("q.jsonl", questions)}).raise_for_status()
        # Importing questions starts a search, which is not what is measured here.
        browser.delete(f"/api/v1{survey}search/").raise_for_status()
        path = written(site, answers())
        seconds, (counts,) = timed(lambda: site.run("import", "answers", path, "--survey", "large", "--user", "coder"))
        report(step="import", seconds=seconds, **counts)
        cell = f"{survey}cells/{browser.get(f'/api/v1{survey}cells/?limit=1').json()['results'][0]['pk']}/"
        measure("home page", "/")
        measure("list of surveys", "/surveys/")
        measure("table", survey)
        measure("table of an earlier day", f"{survey}?as_of=2012-01-01")
        measure("a cell's page", cell)
        measure("one cell through the API", f"/api/v1{cell}")
        measure("100 cells through the API", f"/api/v1{survey}cells/")
        measure("saving a decision", f"/api/v1{cell}decisions/", {"answer": ["Yes"], "evidence": ["0"]})


if __name__ == "__main__":
    main()

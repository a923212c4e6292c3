"""Dates on the table, in the API and in exports, and what a larger survey costs."""

import csv
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexweave.formats.surveys import checked_question
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.dates.dated import dated_rows
from lexweave.surveys.models import Survey
from lexweave.surveys.questions import add_question
from lexweave.surveys.views import table
from tests.samples import read_jsonl
from tests.surveys.conftest import address, cell, decide


@pytest.fixture
def dated(survey, analyst):
    decide(analyst, "grounds", "us-ut", "Adultery", effective="2020-01-01")
    decide(analyst, "grounds", "us-ut", "Desertion", effective="2022-07-01")
    return survey


def test_the_api_reads_and_decides_any_period(dated, analyst):
    url = address("grounds", "us-ut")

    def on(day):
        (row,) = analyst.api("get", f"{dated}cells/?question=grounds&jurisdiction=us-ut&as_of={day}").json()["results"]
        assert row == analyst.api("get", f"{url}?as_of={day}").json()
        return row["answer"], row["effective"], row["until"]

    assert on("2019-12-31") == (None, None, None)
    assert on("2022-06-30") == (["Adultery"], "2020-01-01", "2022-06-30")
    shortened = decide(
        analyst, "grounds", "us-ut", "Cruelty", period="2021-01-01", effective="2020-01-01", until="2020-12-31"
    )
    assert shortened.json()["answer"] == ["Cruelty"]
    periods = analyst.api("get", f"{url}periods/").json()["results"]
    assert [(period["day"], period["until"], period["answer"]) for period in periods] == [
        ("2020-01-01", "2020-12-31", ["Cruelty"]),
        ("2021-01-01", "2022-06-30", None),
        ("2022-07-01", None, ["Desertion"]),
    ]
    withdrawn = analyst.api("get", f"{url}decisions/").json()["results"][1]
    assert (withdrawn["action"], withdrawn["effective"]) == ("withdrawn", "2021-01-01")
    for bad in [{"effective": "2021-01-02", "until": "2021-01-01"}, {"until": "9999-12-31"}, {"effective": "2021"}]:
        assert decide(analyst, "grounds", "us-ut", "Cruelty", **bad).status_code == 400
    assert analyst.api("get", f"{url}?as_of=soon").status_code == 400


def test_the_table_keeps_its_day_in_every_link(dated, analyst, monkeypatch):
    monkeypatch.setattr(table, "QUESTIONS_ON_A_PAGE", 1)
    page = analyst.get(f"/{dated}?as_of=2021-01-01&page=2").text
    assert "from 2020-01-01 through 2022-06-30" in page
    assert "Desertion</span>" not in page
    for link in (f"/{address('grounds', 'us-ut')}", f"/{dated}export/", f"/{dated}report/"):
        assert f'href="{link}?as_of=2021-01-01"' in page
    assert "?as_of=2021-01-01&amp;page=1" in page
    assert "?as_of=2021-01-01&amp;format=xlsx" in analyst.get(f"/{dated}export/?as_of=2021-01-01").text
    assert analyst.get(f"/{dated}?as_of=soon").status_code == 400


def test_what_was_found_in_the_latest_law_is_not_proposed_for_an_earlier_day(dated):
    survey = Survey.objects.get()
    for day, proposes in [(None, True), (date(2021, 1, 1), True), (date(2019, 1, 1), False)]:
        states = [entry.state for entry in Grid(survey, as_of=day).entries]
        assert ("proposed" in states) == proposes
        assert [state.state for state in Progress(survey, day).cells] == states


def test_the_page_the_api_and_the_command_export_a_day(dated, analyst, cli):
    def content(url):
        return b"".join(analyst.get(url)).decode("utf-8-sig")

    exported = read_jsonl(content(f"/api/v1/{dated}export/?as_of=2021-01-01"))
    assert [row["answer"] for row in exported if row["state"] == "confirmed"] == [["Adultery"]]
    assert cli("export", "survey", "--survey", "divorce", "--as-of", "2021-01-01") == exported
    rows = csv.DictReader(content(f"/{dated}export/?format=standard&as_of=2021-01-01").splitlines())
    assert [row["grounds"] for row in rows] == [".", "Adultery", "."]


def test_more_questions_and_periods_take_no_more_queries(dated, analyst):
    survey = Survey.objects.get()
    pages = ["/", "/surveys/", f"/{dated}", f"/{dated}?as_of=2021-01-01", f"/api/v1/{dated}cells/?as_of=2021-01-01"]
    pages += [f"/api/v1/{address('grounds', 'us-ut')}{tail}" for tail in ("", "periods/")]
    works = [*(lambda page=page: analyst.get(page) for page in pages), lambda: dated_rows(survey, quotes=True)]

    def queries():
        counts = []
        for work in works:
            with CaptureQueriesContext(connection) as made:
                work()
            counts.append(len(made))
        return counts

    queries()
    before = queries()
    for number in range(4):
        add_question(survey, checked_question(f"q{number}", "Which?", "single", ["A", "B"]))
        for year in (2020, 2021, 2022):
            decide(analyst, f"q{number}", "us-ut", "A", effective=f"{year}-0{number + 1}-01")
    assert cell("q3", "us-ut").effective == date(2022, 4, 1)
    assert all(now <= earlier for now, earlier in zip(queries(), before, strict=True))

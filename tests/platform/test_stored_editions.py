"""Editions that were imported before the law had dates."""

from datetime import date
from pathlib import Path

import pytest

from lexweave.statutes.exporting import export_code
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.search.finding import search
from tests.platform.stored.editions import TEXTS
from tests.statutes.test_amendments import GROUNDS, edition


@pytest.fixture
def restored(restorable, cli):
    cli("restore", Path(__file__).with_name("stored") / "editions-1.zip")


def law(key, year=None):
    rows = export_code(Jurisdiction.objects.get(key=key), year and date(year, 12, 31))
    return [(row["id"].rpartition("-")[2], row["text"]) for row in rows if row["text"]]


def numbered(texts):
    return [(str(number), text) for number, text in enumerate(texts, start=1)]


def test_their_years_become_approximate_dates_and_the_past_can_be_read_and_added_to(restored):
    editions = Edition.objects.filter(code__jurisdiction__key="in order").in_order()
    assert [edition.since for edition in editions] == ["about 2010", "about 2015", "about 2020"]
    for year, texts in TEXTS.items():
        assert law("in order", int(year)) == numbered(texts)
    assert (law("set back"), law("set back", 2016)) == (numbered(TEXTS["2010"]), numbered(TEXTS["2015"]))
    assert law("undated") == law("undated", 1900) == numbered(TEXTS["2015"])
    in_order = [Jurisdiction.objects.get(key="in order")]
    assert [len(search("five", in_order, as_of=day)) for day in (date(2012, 1, 1), None)] == [1, 0]

    latest = set(Provision.objects.in_force().values_list("pk", "key", "text"))
    between = (GROUNDS.replace("cruelty", "violence"), *TEXTS["2010"][1:])
    import_code([edition(*between)], "in order", effective="2012-01-01")
    for key in ("in order", "set back"):
        correct_date(Edition.objects.get(code__jurisdiction__key=key, label="2015").pk, "2014-07-01")
    assert set(Provision.objects.in_force().values_list("pk", "key", "text")) == latest
    for year, texts in {2010: TEXTS["2010"], 2013: between, 2014: TEXTS["2015"], 2020: TEXTS["2020"]}.items():
        assert law("in order", year) == numbered(texts)

"""The past stays right when rows lack fields or pass to another code."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.models import Amendment, Code, Dating, Edition, Provision
from tests.samples import source
from tests.statutes.test_amendments import GROUNDS
from tests.statutes.test_any_order import exported


def load(rows, **options):
    return import_code([source(rows)], "north", **options)


def fee(amount, **fields):
    return {"id": "s1", "text": f"The fee is {amount}.", **fields}


def law(year=None, field="text"):
    return [row[field] for row in exported("north", year and date(year, 12, 31)) if row["id"] == "s1"]


@pytest.mark.parametrize("order", [(2010, 2020), (2020, 2010)])
def test_a_law_that_gets_another_name_keeps_one_history(db, order):
    for year in order:
        load([fee(year)], code=f"Fees Act {year}", effective=f"{year}-07-01")
    assert (law(2009), law(2015), law()) == ([], ["The fee is 2010."], ["The fee is 2020."])
    correct_date(Edition.objects.imported().get(code__name="Fees Act 2010").pk, "2022")
    assert (law(2015), law(2021), law()) == ([], ["The fee is 2020."], ["The fee is 2010."])


def test_undated_text_under_another_name_does_not_overwrite_the_dated_past(db):
    load([fee("ten")], effective="2010-07-01")
    load([fee("twenty")], code="Fees Act")
    assert (law(2009), law(2015), law()) == ([], ["The fee is ten."], ["The fee is twenty."])


def test_an_older_row_takes_what_it_lacks_from_its_own_day(db):
    chapters = [{"id": key, "level": "chapter", "heading": key, "text": ""} for key in ("courts", "costs")]
    load([*chapters, fee("ten", heading="Fee", parent="courts")], effective="2010-07-01")
    load([*chapters, fee("thirty", heading="Charge", parent="costs")], effective="2020-07-01")
    load([fee("twenty")], effective="2015-07-01")
    assert [law(2015, field) for field in ("text", "heading", "parent")] == [
        ["The fee is twenty."],
        ["Fee"],
        ["courts"],
    ]
    assert [law(None, field) for field in ("heading", "parent")] == [["Charge"], ["costs"]]
    assert load([fee("twenty")], effective="2015-07-01").unchanged == 1
    assert Edition.objects.count() == 3


def test_an_upgrade_knows_a_return_to_an_older_edition_that_only_repealed(db):
    load([fee("ten"), {"id": "s2", "text": "The clerk may waive it."}], edition="2014")
    load([fee("ten")], replace=True)
    # The first release let an older edition replace a later one, and kept only its name and year.
    Edition.objects.filter(label="").update(label="2012", year=2012)
    import_module("lexweave.statutes.migrations.0006_date_earlier_editions").date_editions(apps, Code.objects.get())
    assert [(edition.label, edition.dating) for edition in Edition.objects.in_order()] == [
        ("2014", Dating.YEAR),
        ("2012", Dating.IMPORT),
    ]


def test_undated_text_that_has_to_wait_for_a_future_edition_is_reported(db):
    load([fee("ten")], effective="2010-07-01")
    assert prepare([source([fee("twenty")])], "north").notes == []
    load([fee("thirty")], effective="2999-07-01")
    (warning,) = prepare([source([fee("twenty")])], "north").notes
    assert "takes effect on 2999-07-01" in warning


def test_a_section_that_returns_brings_its_repealed_chapter_back(db):
    other = {"id": "s2", "text": "The clerk keeps the register."}
    load([{"id": "c1", "level": "chapter", "text": ""}, fee("ten", parent="c1"), other], effective="2010-07-01")
    load([other], effective="2015-07-01", replace=True)
    load([fee("twenty")], effective="2020-07-01")
    assert [row["id"] for row in exported("north", date(2016, 1, 1))] == ["s2"]
    for day in (None, date(2021, 1, 1)):
        assert [(row["id"], row["parent"]) for row in exported("north", day)] == [
            ("c1", None),
            ("s1", "c1"),
            ("s2", None),
        ]


def test_replacing_with_the_same_two_editions_again_amends_nothing(db):
    rows = [fee("ten", edition="2010"), fee("twenty", edition="2020")]
    load(rows, replace=True)
    assert load(rows, replace=True).unchanged == 2
    assert (Edition.objects.count(), Amendment.objects.count()) == (2, 1)


def test_words_are_never_imported_after_their_provisions_edition(db):
    """Surveys would take such a provision for amended."""
    load([{"id": "s1", "text": GROUNDS}], code="Old Act", effective="2010-07-01")
    load([{"id": "s2", "text": GROUNDS}], code="Old Act", effective="2020-07-01", replace=True)
    load([{"id": "s1", "text": GROUNDS}], code="New Act", effective="2015-07-01")
    assert Provision.objects.count() == 2
    assert not Provision.objects.filter(since__gt=F("edition")).exists()

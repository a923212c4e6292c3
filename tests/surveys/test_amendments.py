from datetime import date
from importlib import import_module

import pytest
from django.apps import apps

from lexweave.accounts.users import user_for_import
from lexweave.errors import InvalidInput
from lexweave.formats.surveys import checked_question
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.models import Edition, Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.citing import Cited
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.dates.periods import UNDATED
from lexweave.surveys.dates.timeline import opening_of, timeline_of
from lexweave.surveys.editing import save_survey
from lexweave.surveys.models import Cell, Decision, Survey
from lexweave.surveys.questions import add_question
from tests.samples import node, provision, source

pytestmark = pytest.mark.django_db


def load(edition, age, *more, **options):
    rows = [node("1", None, f"The age is {age}.", "north"), node("2", None, "Fees are due.", "north"), *more]
    import_code([source(rows)], edition=edition, **options)


def start(edition="2020-01-01"):
    load(edition, "sixteen")
    survey = save_survey(Survey(name="ages"), Selection.of(Jurisdiction.objects.all(), []))
    add_question(survey, checked_question("age", "Which age?", "single", ["16", "17", "18"]))


def answer(age, quote="", **options):
    evidence = [Cited(provision("1", "north"), quote)]
    decide(Cell.objects.get(), user_for_import("ann"), "confirmed", [age], evidence, **options)


def periods():
    return [
        (stretch.name, "".join(stretch.step.answer) or stretch.step.action if stretch.step else "gap")
        for stretch in timeline_of(Cell.objects.get())
    ]


def entry(day=None):
    (only,) = Grid(Survey.objects.get(), quotes=True, as_of=day).entries
    return only


def changed_words(day=None):
    (redline,) = opening_of(entry(day).cell).redlines
    return [edit.text.strip(" .") for edit in redline.edits if edit.kind in ("removed", "added")]


@pytest.mark.either_stack
@pytest.mark.parametrize("order", [1, -1])
def test_each_amendment_opens_a_period_whatever_the_order_of_the_imports(order):
    start()
    answer("16", "sixteen")
    for edition, age in [("2022-07-01", "seventeen"), ("2024-03-01", "eighteen")][::order]:
        load(edition, age)
    assert periods() == [
        ("through 2022-06-30", "16"),
        ("from 2022-07-01 through 2024-02-29", "reopened"),
        ("from 2024-03-01", "reopened"),
    ]
    assert changed_words(date(2023, 1, 1)) == ["sixteen", "seventeen"]
    assert changed_words() == ["sixteen", "eighteen"]
    past = entry(date(2021, 1, 1))
    assert (past.answer, past.evidence[0].provision.text, past.edition) == (["16"], "The age is sixteen.", "2020-01-01")

    with pytest.raises(InvalidInput, match="does not stand"):
        answer("17", "eighteen", period=date(2023, 1, 1))
    answer("17", "seventeen", period=date(2023, 1, 1))
    assert changed_words() == ["seventeen", "eighteen"]
    answer("18", "eighteen")
    load("2025-01-01", "eighteen")
    assert [given for _, given in periods()] == ["16", "17", "18"]


def test_an_older_edition_ends_nothing():
    start()
    answer("16")
    load("2010-01-01", "fourteen")
    assert periods() == [("undated", "16")]


def test_an_amendment_spares_an_ended_period_and_opens_all_of_a_later_one():
    start()
    answer("16", effective=date(2020, 1, 1), until=date(2020, 12, 31))
    answer("17", effective=date(2023, 1, 1))
    load("2022-07-01", "seventeen")
    assert [given for _, given in periods()] == ["16", "gap", "reopened"]
    assert periods()[-1][0] == "from 2023-01-01"


@pytest.mark.parametrize(
    ("first", "second", "since"),
    [("2020", "2024", "the edition of 2024 (day unknown)"), ("", "", "an amendment of unknown date")],
)
def test_no_day_is_invented_for_an_edition_without_one(first, second, since):
    start(first)
    answer("16")
    load(second, "eighteen")
    assert changed_words() == ["sixteen", "eighteen"]
    answer("18")
    assert periods() == [(f"until {since}", "16"), (f"from {since}", "18")]
    row = entry().as_row()
    assert (row["effective"], row["dates_note"]) == (None, f"from {since}")
    assert entry(date(2021, 1, 1)).evidence[0].provision.text == "The age is sixteen."


@pytest.mark.parametrize(("day", "eve"), [("2024-07-01", "2024-06-30"), ("2023-02-01", "2023-01-31")])
def test_correcting_an_editions_date_moves_the_day_between_the_answers(day, eve):
    start()
    answer("16")
    load("2024", "eighteen")
    answer("18")
    correct_date(Edition.objects.get(label="2024").pk, day)
    assert periods() == [(f"through {eve}", "16"), (f"from {day}", "18")]
    assert entry().as_row()["effective"] == day


def test_a_date_that_turns_the_editions_round_leaves_no_answer_to_the_wrong_law():
    start()
    answer("16")
    load("2024-01-01", "eighteen")
    answer("18")
    correct_date(Edition.objects.get(label="2024-01-01").pk, "2015-01-01")
    assert [given for _, given in periods()] == ["16", "reopened"]


def test_the_past_still_cites_a_provision_that_was_repealed():
    start()
    answer("16")
    import_code([source([node("2", None, "Fees are due.", "north")])], edition="2024-01-01", replace=True)
    assert opening_of(entry().cell).redlines[0].provision.repealed
    answer("17", "sixteen", period=date(2021, 1, 1))
    assert periods() == [("through 2023-12-31", "17"), ("from 2024-01-01", "reopened")]
    assert not entry(date(2021, 1, 1)).evidence[0].provision.repealed
    with pytest.raises(InvalidInput, match="in force"):
        answer("17")


@pytest.mark.parametrize(("action", "given", "searched"), [("silent", [], None), ("confirmed", ["16"], ["age"])])
def test_silence_and_no_such_law_end_with_any_new_law(action, given, searched):
    start()
    decide(Cell.objects.get(), user_for_import("ann"), action, given, searched=searched)
    load("2010-01-01", "fourteen")
    load("2021-01-01", "sixteen")
    assert len(periods()) == 1
    load("2022-07-01", "sixteen", node("3", None, "A new rule.", "north"))
    assert periods() == [("through 2022-06-30", "".join(given) or "silent"), ("from 2022-07-01", "reopened")]


@pytest.mark.parametrize(
    ("edition", "since"), [("2024-03-01", "from 2024-03-01"), ("", "from an amendment of unknown date")]
)
def test_an_upgrade_gives_the_past_back_to_a_cell_that_was_reopened_for_all_time(edition, since):
    start()
    answer("16")
    load(edition, "eighteen")
    answer("18")
    Decision.objects.update(edition=None, **UNDATED)
    Cell.objects.update(**UNDATED)
    assert periods() == [("undated", "18")]
    import_module("lexweave.surveys.migrations.0010_date_earlier_amendments").date_amendments(apps, None)
    assert ([given for _, given in periods()], entry().period_name) == (["16", "18"], since)

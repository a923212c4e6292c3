from contextlib import contextmanager
from datetime import date, timedelta

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import checked_question
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.cells.history import version_of
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.dates.dated import dated_rows
from lexweave.surveys.dates.periods import period_on, periods_of
from lexweave.surveys.dates.timeline import timeline_of
from lexweave.surveys.editing import save_survey
from lexweave.surveys.models import Cell, Survey
from lexweave.surveys.questions import add_question
from tests.samples import node, source

# No step names the first or the last, so they stand for all the days before and after.
DAYS = [date(2020, 1, 1) + timedelta(number) for number in range(-1, 11)]
days = st.sampled_from(DAYS[1:-1])


@pytest.fixture
def study(db):
    import_code([source([node("1", None, "Words.", "north")])])
    survey = save_survey(Survey(name="study"), Selection.of(Jurisdiction.objects.all(), []))
    add_question(survey, checked_question("law", "Is there a law?", "single", ["Yes", "No"]))
    add_question(survey, checked_question("age", "Which age?", "number", parent="law", applies_after=["Yes"]))
    return survey


def cell(question="law"):
    return Cell.objects.get(question__key=question)


def answer(given, effective=None, until=None, question="law", **options):
    action = "confirmed" if given else "reopened"
    dates = {"effective": effective, "until": until, "searched": [] if given else None}
    decide(cell(question), user_for_import("ann"), action, [given] if given else [], **dates, **options)


def rows(survey):
    return [
        (str(row.effective), str(row.until), *("".join(entry.answer) or entry.state for entry in row.entries))
        for row in dated_rows(survey)
    ]


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def run_around(held, day):
    """The days next to each other on which the same step holds."""
    run = {day}
    for direction in (timedelta(1), timedelta(-1)):
        other = day + direction
        while held.get(other) == held[day]:
            run.add(other)
            other += direction
    return run


def test_periods_agree_with_an_answer_kept_for_each_day(study):
    acts = st.tuples(st.sampled_from(["Yes", "No", ""]), st.none() | days, st.none() | days, st.none() | days)

    @settings(max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(acts, min_size=2, max_size=7))
    @rolled_back()
    def check(acts):
        # By day: the number of the act that holds, and its answer.
        held = {}
        for number, (words, effective, until, corrected) in enumerate(acts):
            if effective and until and until < effective:
                effective, until = until, effective
            if not words:
                effective = until = None
            target = corrected or max(held, default=None)
            if corrected not in (None, *held) or not (words or (target and held[target][1])):
                with pytest.raises((Conflict, InvalidInput)):
                    answer(words, effective, until, period=corrected)
                continue
            version = version_of(cell())
            answer(words, effective, until, period=corrected)
            assert version_of(cell()) != version
            covered = run_around(held, target) if target else set(DAYS)
            if corrected or not (effective or until):
                held = {day: act for day, act in held.items() if day not in covered}
            if effective or until:
                covered = {day for day in DAYS if (effective or day) <= day <= (until or day)}
                if until != effective and until in held and min(run_around(held, until)) == until:
                    covered.remove(until)
            held |= dict.fromkeys(covered, (number, words))
        periods = periods_of([cell()])[cell().pk]
        found = {day: "".join(period.step.answer) for day in DAYS if (period := period_on(periods, day))}
        assert found == {day: words for day, (_, words) in held.items()}
        assert "".join(cell().answer) == (held[max(held)][1] if held else "")
        for day in DAYS[::4]:
            law, age = Grid(study, as_of=day).entries
            assert "".join(law.answer) == found.get(day, "")
            assert (age.state == "not-applicable") == (found.get(day) == "No")
            assert [state.state for state in Progress(study, day).cells] == [law.state, age.state]

    check()


@pytest.mark.either_stack
def test_shortening_a_period_does_not_bring_back_what_it_overruled(study):
    answer("No", date(2000, 1, 1))
    answer("Yes", date(2010, 1, 1))
    answer("Yes", date(2012, 1, 1), date(2015, 12, 31), period=date(2011, 1, 1))
    assert [row[:3] for row in rows(study)] == [("2000-01-01", "2009-12-31", "No"), ("2012-01-01", "2015-12-31", "Yes")]
    assert [stretch.state for stretch in timeline_of(cell())] == ["confirmed", "unanswered", "confirmed"]
    assert (cell().answer, cell().until) == (["Yes"], date(2015, 12, 31))


@pytest.mark.parametrize("order", [1, -1])
def test_rows_that_share_a_day_keep_their_dates_and_stay_apart(study, order):
    stated = [
        ("2010-01-01", "2012-06-01", "Yes"),
        ("2012-06-01", "2014-12-31", "No"),
        ("2015-01-01", "2017-07-01", "No"),
    ]
    for effective, until, words in stated[::order]:
        answer(words, date.fromisoformat(effective), date.fromisoformat(until))
    answer("Yes", period=date(2011, 1, 1), note="Checked again.")
    assert [row[:3] for row in rows(study)] == stated
    assert Grid(study, as_of=date(2012, 6, 1)).entries[0].answer == ["No"]


def test_a_child_applies_only_while_its_parent_says_so(study):
    answer("16", question="age")
    answer("No", date(2000, 1, 1))
    answer("Yes", date(2010, 1, 1))
    answer("Yes", date(2015, 1, 1))
    assert [row[2:] for row in rows(study)] == [("unanswered", "16"), ("No", "not-applicable"), *[("Yes", "16")] * 2]
    assert [(stretch.name, stretch.state) for stretch in timeline_of(cell("age"))] == [
        ("through 1999-12-31", "confirmed"),
        ("from 2000-01-01 through 2009-12-31", "not-applicable"),
        ("from 2010-01-01", "confirmed"),
    ]


def test_a_stale_tab_on_an_earlier_period_is_refused(study):
    answer("No", date(2000, 1, 1))
    answer("Yes", date(2010, 1, 1))
    seen = version_of(cell())
    answer("Yes", period=date(2005, 1, 1), seen=seen)
    with pytest.raises(Conflict, match="Meanwhile ann"):
        answer("No", period=date(2005, 1, 1), seen=seen)

"""Which days a person's decision covers, and which it gives up."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput
from lexweave.statutes.models import Dating
from lexweave.surveys.cells.history import new_step
from lexweave.surveys.dates.period_names import HasDates
from lexweave.surveys.dates.periods import DAY, Period, dates_of, during, outside, period_on, whole_period
from lexweave.surveys.models import Action, Cell, Decision

EARLIEST, LATEST = date(1000, 1, 1), date(9998, 12, 31)


def checked_dates(cell: Cell, effective: date | None, until: date | None) -> dict[str, Any]:
    """A step's fields. With neither date they are those of the cell's period, so that the others stay as they are."""
    if effective is None and until is None:
        return cell.dates
    if any(day and not EARLIEST <= day <= LATEST for day in (effective, until)):
        refusal = gettext("A date lies between the years {earliest} and {latest}.")
        raise InvalidInput(refusal.format(earliest=EARLIEST.year, latest=LATEST.year))
    if effective and until and until < effective:
        raise InvalidInput(gettext("The period ends before it begins."))
    return {
        "effective": effective,
        "until": until,
        # Sending back a day that stands in for an unknown one does not make it a fact.
        "effective_dating": cell.effective_dating if effective == cell.effective else Dating.DAY,
        "until_dating": cell.until_dating if until == cell.until else Dating.DAY,
    }


def chosen_period(periods: Sequence[Period], day: date) -> Period:
    if period := period_on(periods, day):
        return period
    raise Conflict(gettext("No period of this cell holds on {day}.").format(day=day.isoformat()))


def cell_to_decide(cell: Cell, periods: Sequence[Period], effective: date | None, until: date | None) -> Cell:
    """The cell during the period that a decision with these dates begins in."""
    if effective is None and until is None:
        return cell
    return during(cell, period_on(periods, effective or until or date.min))


def day_within(effective: date | None, until: date | None, period: date | None) -> date | None:
    """A day on which a decision with these arguments holds. None stands for the last period."""
    return effective or (until - DAY if until else period)


def law_day(periods: Sequence[HasDates], until: date | None) -> date | None:
    """The day whose law an answer ending on `until` cites: its last. None stands for the latest law."""
    if until and any(period.effective == until and period.until != until for period in periods):
        return until - DAY
    return until


def withdrawals(corrected: Period, decision: Decision) -> list[Decision]:
    """The days that the period loses become unanswered. Whatever it had overruled there stays overruled."""
    return [
        new_step(decision.cell, Action.WITHDRAWN, made_by=decision.made_by, **dates_of(part))
        for part in outside(corrected._replace(overlaps_next=False), whole_period(decision))
    ]

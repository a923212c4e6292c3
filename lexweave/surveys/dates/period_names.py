"""A period's dates in words and in rows. Neither gives a day that only stands in for an unknown one."""

from datetime import date
from typing import Protocol

from django.utils.translation import gettext

from lexweave.statutes.models import Dating
from lexweave.surveys.dates.periods import DAY


class HasDates(Protocol):
    """A cell, a step, a period or a dated row."""

    @property
    def effective(self) -> date | None: ...
    @property
    def until(self) -> date | None: ...
    @property
    def effective_dating(self) -> str: ...
    @property
    def until_dating(self) -> str: ...


def known_effective(dated: HasDates) -> date | None:
    return dated.effective if dated.effective_dating == Dating.DAY else None


def known_until(dated: HasDates) -> date | None:
    return dated.until if dated.until_dating == Dating.DAY else None


def dates_row(dated: HasDates) -> dict[str, str | None]:
    """`effective` and `until` are days that are known. `dates_note` says what is known of the others."""
    effective, until = known_effective(dated), known_until(dated)
    notes = []
    if dated.effective and not effective:
        notes.append(_beginning(dated.effective, dated.effective_dating))
    if dated.until and not until:
        notes.append(_end(dated.until, dated.until_dating))
    return {
        "effective": effective.isoformat() if effective else None,
        "until": until.isoformat() if until else None,
        "dates_note": ", ".join(notes),
    }


def stand_ins_row(dated: HasDates) -> dict[str, dict[str, dict[str, str]]]:
    """The days that stand in for unknown ones, if any. An import needs them to put the periods in their order again."""
    ends = {"effective": (dated.effective, dated.effective_dating), "until": (dated.until, dated.until_dating)}
    stand_ins = {
        name: {"day": day.isoformat(), "dating": str(dating)}
        for name, (day, dating) in ends.items()
        if day and dating != Dating.DAY
    }
    return {"stand_ins": stand_ins} if stand_ins else {}


def period_name(dated: HasDates) -> str:
    ends = []
    if dated.effective:
        ends.append(_beginning(dated.effective, dated.effective_dating))
    if dated.until:
        ends.append(_end(dated.until, dated.until_dating))
    return " ".join(ends) or gettext("undated")


def _beginning(day: date, dating: str) -> str:
    if dating == Dating.DAY:
        return gettext("from {day}").format(day=day.isoformat())
    if dating == Dating.YEAR:
        return gettext("from the edition of {year} (day unknown)").format(year=day.year)
    return gettext("from an amendment of unknown date")


def _end(day: date, dating: str) -> str:
    if dating == Dating.DAY:
        return gettext("through {day}").format(day=day.isoformat())
    if dating == Dating.YEAR:
        return gettext("until the edition of {year} (day unknown)").format(year=(day + DAY).year)
    return gettext("until an amendment of unknown date")

"""The days on which each of a coder's steps holds. They follow the rules of settled answers."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple, cast

from lexweave.statutes.models import Dating
from lexweave.surveys.dates.period_names import HasDates
from lexweave.surveys.dates.periods import DAY, periods_from
from lexweave.surveys.models import Coding, Decision


class Days(NamedTuple):
    """A date that is None leaves that end open. An end whose dating is not DAY stands in for an unknown day."""

    effective: date | None
    until: date | None
    effective_dating: str = Dating.DAY
    until_dating: str = Dating.DAY

    @classmethod
    def between(cls, first: HasDates, last: HasDates) -> "Days":
        return cls(first.effective, last.until, first.effective_dating, last.until_dating)


class CodedPeriod(NamedTuple):
    effective: date | None
    until: date | None
    step: Coding
    effective_dating: str = Dating.DAY
    until_dating: str = Dating.DAY


def first_day(dated: HasDates) -> date:
    return dated.effective or date.min


def last_day(dated: HasDates) -> date:
    return dated.until or date.max


def overlaps(one: HasDates, other: HasDates) -> bool:
    return max(first_day(one), first_day(other)) <= min(last_day(one), last_day(other))


def covers(outer: HasDates, inner: HasDates) -> bool:
    return first_day(outer) <= first_day(inner) and last_day(inner) <= last_day(outer)


def shared_days(one: HasDates, other: HasDates) -> Days:
    return Days.between(max(one, other, key=first_day), min(one, other, key=last_day))


def days_outside(days: HasDates, other: HasDates) -> list[Days]:
    """What is left of `days` before and after `other`."""
    left = []
    if other.effective and first_day(days) < other.effective:
        left.append(shared_days(days, Days(None, other.effective - DAY, until_dating=other.effective_dating)))
    if other.until and other.until < last_day(days):
        left.append(shared_days(days, Days(other.until + DAY, None, other.until_dating)))
    return left


def coded_periods(steps: Iterable[Coding]) -> list[CodedPeriod]:
    """In order of date, from steps in the order of their making."""
    return [
        CodedPeriod(
            period.effective, period.until, cast(Coding, period.step), period.effective_dating, period.until_dating
        )
        for period in periods_from(cast(Iterable[Decision], steps))
    ]

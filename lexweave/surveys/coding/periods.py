"""The days on which each of a coder's steps holds."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from lexweave.surveys.models import Coding

DAY = timedelta(days=1)


class CodedPeriod(NamedTuple):
    """A date that is None leaves that end open."""

    effective: date | None
    until: date | None
    step: Coding


def overlaps(one: CodedPeriod | Coding, other: CodedPeriod | Coding) -> bool:
    first = max(one.effective or date.min, other.effective or date.min)
    return first <= min(one.until or date.max, other.until or date.max)


def coded_periods(steps: Iterable[Coding]) -> list[CodedPeriod]:
    """In order of date, from steps in the order of their making. A later step overrules the days that it covers."""
    periods: list[CodedPeriod] = []
    for step in steps:
        kept = []
        for period in periods:
            if not overlaps(period, step):
                kept.append(period)
                continue
            if step.effective and (period.effective or date.min) < step.effective:
                kept.append(period._replace(until=step.effective - DAY))
            if step.until and step.until < (period.until or date.max):
                kept.append(period._replace(effective=step.until + DAY))
        periods = [*kept, CodedPeriod(step.effective, step.until, step)]
    return sorted(periods, key=lambda period: period.effective or date.min)

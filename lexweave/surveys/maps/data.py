"""What a figure is drawn from: plain data, which a survey and a frozen release can both give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from itertools import pairwise
from typing import Self

from lexweave.surveys.dates.period_names import HasDates

DAY = timedelta(days=1)


class Style(StrEnum):
    TILES = "tiles"
    GEOGRAPHY = "geography"


class Colours(StrEnum):
    # Options that state amounts are ordered, and others are distinct.
    AUTOMATIC = "automatic"
    ORDERED = "ordered"
    DISTINCT = "distinct"


@dataclass(frozen=True)
class Answer:
    """One jurisdiction's answer for one period."""

    key: str
    name: str
    # Its code in ISO 3166, if it is known.
    place: str
    # confirmed, silent, not-applicable, proposed or unanswered
    state: str
    values: Sequence[str] = ()
    effective: date | None = None
    until: date | None = None
    # One of those days only stands in for an unknown one, such as the first of an edition's year.
    is_approximate: bool = False
    link: str = ""
    # Why it may not be the answer under the law that is loaded.
    warning: str = ""

    @property
    def is_undated(self) -> bool:
        return self.state in ("confirmed", "silent") and self.effective is None

    def during(self, dates: HasDates) -> Self:
        # The day of an import says nothing about when a law began.
        effective = dates.effective if dates.effective_dating in ("day", "year") else None
        is_approximate = {dates.effective_dating, dates.until_dating} != {"day"}
        return replace(self, effective=effective, until=dates.until, is_approximate=is_approximate)

    def holds_on(self, day: date) -> bool:
        return (self.effective or date.min) <= day <= (self.until or date.max)


@dataclass(frozen=True)
class MapData:
    question: str
    kind: str
    options: Sequence[str]
    # One for each jurisdiction.
    answers: Sequence[Answer]
    source: str
    unit: str = ""
    # Options of a multiple choice that exclude the others.
    exclusive: Sequence[str] = ()
    # None for each jurisdiction's latest answer.
    as_of: date | None = None
    # Of a multiple choice: show only where this one applies.
    option: str = ""
    # The answers of all periods. The colours are chosen on them too, so that each means the same on every day.
    history: Sequence[Answer] = ()
    notes: Sequence[str] = ()
    colours: Colours = Colours.AUTOMATIC


def without_overlaps(periods: Sequence[Answer]) -> list[Answer]:
    """One jurisdiction's, in order. Where one is said to end on the day on which the next begins, the later holds."""
    earlier = [
        replace(period, until=period.until - DAY) if period.until and period.until == following.effective else period
        for period, following in pairwise(periods)
    ]
    return [*earlier, *periods[-1:]]


def change_days(history: Sequence[Answer]) -> list[date]:
    """The known days on which a jurisdiction's answer changes. `history` is by jurisdiction, and then by date."""
    days = set()
    last_said: dict[str, tuple[str, list[str]]] = {}
    for period in history:
        said = (period.state, list(period.values))
        if period.effective and not period.is_approximate and said != last_said.get(period.key, ("unanswered", [])):
            days.add(period.effective)
        last_said[period.key] = said
    return sorted(days)

"""A row for each jurisdiction and year, with the answers in force on one day of that year."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.place_codes import fips_code, iso_code
from lexweave.formats.stata import Column, with_valid_names
from lexweave.statutes.models import Dating, Jurisdiction
from lexweave.surveys.cells.answers import typed_answer
from lexweave.surveys.cells.entries import NOT_APPLICABLE, Entry
from lexweave.surveys.dates.periods import DAY
from lexweave.surveys.exporting.study import Study, code_of
from lexweave.surveys.models import Cell, Question

MAX_YEARS = 300
UNDATED = "undated"
STATUSES = {
    "confirmed": "An answer was in force on that day.",
    "silent": "A person found that the code did not answer the question.",
    NOT_APPLICABLE: "The answer to its parent question rules the question out.",
    UNDATED: "There is an answer, but its dates do not show that it held on that day.",
    "unanswered": "Nobody has answered for that day.",
}


@dataclass(frozen=True)
class PanelRule:
    """`day` is a month and a day. Without years, the panel spans those of the answers."""

    day: str = "01-01"
    first_year: int | None = None
    last_year: int | None = None

    def __str__(self) -> str:
        day = self.day_in(2001)
        return f"in force on {day.day} {calendar.month_name[day.month]} of each year"

    def day_in(self, year: int) -> date:
        if match := re.fullmatch(r"(\d\d?)-(\d\d?)", self.day.strip()):
            with suppress(ValueError):
                # 2001 has no 29 February, which the years of a panel must all have.
                return date(2001, int(match[1]), int(match[2])).replace(year=year)
        raise InvalidInput(gettext("Give the panel's day as a month and a day that every year has, such as 07-01."))


class Panel:
    def __init__(self, study: Study, rule: PanelRule) -> None:
        self.study = study
        self.rule = rule
        self.days = [rule.day_in(year) for year in _years(study, rule)]
        leading = [
            Column("jurisdiction", "Jurisdiction's key", "text"),
            Column("name", "Jurisdiction", "text"),
            Column("iso", "ISO 3166: alpha-3 of a country, or the code of a subdivision", "text"),
            Column("fips", "FIPS code of a US state", "integer"),
            Column("year", f"Year; the answers are those {rule}", "integer"),
        ]
        values = [column for question in study.questions for column in _columns(question)]
        statuses = [
            Column(f"status_{question.key}", f"Status of {question.key}", "text") for question in study.questions
        ]
        self.columns = with_valid_names([*leading, *values, *statuses])

    def rows(self) -> Iterator[list[object]]:
        """What is missing is None, so that a column holds one type."""
        for jurisdiction in self.study.grid.jurisdictions:
            place = [jurisdiction.key, str(jurisdiction), iso_code(jurisdiction.place), fips_code(jurisdiction.place)]
            for day in self.days:
                yield [*place, day.year, *self._answers(jurisdiction, day)]

    def table(self) -> Iterator[list[object]]:
        yield [column.name for column in self.columns]
        yield from self.rows()

    def codebook(self) -> Iterator[list[object]]:
        yield ["variable", "label", "type", "value", "meaning"]
        for column in self.columns:
            for value, meaning in column.value_labels.items() or [("", "")]:
                yield [column.name, column.label, column.type, value, meaning]
        for status, meaning in STATUSES.items():
            yield ["status_*", "Why a value is there or missing", "text", status, meaning]

    def _answers(self, jurisdiction: Jurisdiction, day: date) -> list[object]:
        entries = {entry.cell.question_id: entry for entry in self.study.grid.row_on(jurisdiction, day)}
        statuses = {pk: _status(entry, entries, day) for pk, entry in entries.items()}
        values = [value for pk, entry in entries.items() for value in _values(entry, statuses[pk] == "confirmed")]
        return [*values, *statuses.values()]


def _years(study: Study, rule: PanelRule) -> range:
    if study.as_of:
        raise InvalidInput(gettext("A panel has a day in each year, so it cannot be as of one date."))
    if study.first_year is None:
        raise InvalidInput(gettext("No answer has a date from which it holds, so there is no panel."))
    first = study.first_year if rule.first_year is None else rule.first_year
    last = rule.last_year
    if last is None:
        last = max(first, *((row.until or date.today()).year for row in study.rows if row.effective))
    if not 1000 <= first <= last <= min(first + MAX_YEARS - 1, 9998):
        refusal = gettext("A panel has 1 to {most} years of four digits, and {first} to {last} is no such range.")
        raise InvalidInput(refusal.format(most=MAX_YEARS, first=first, last=last))
    return range(first, last + 1)


def _columns(question: Question) -> list[Column]:
    if question.asked.is_multi:
        return [
            Column(f"{question.key}_{option}", f"{option}: {question.text}", "integer", {0: "No", 1: "Yes"})
            for option in question.options
        ]
    if question.has_options:
        labels = {code_of(question, option): option for option in question.options}
        return [Column(question.key, question.text, "integer", labels)]
    return [
        Column(question.key, f"{question.text} ({question.unit})" if question.unit else question.text, question.kind)
    ]


def _values(entry: Entry, is_known: bool) -> list[object]:
    question = entry.cell.question
    if question.asked.is_multi:
        return [int(option in entry.answer) if is_known else None for option in question.options]
    if not is_known:
        return [None]
    return [code_of(question, entry.answer[0]) if question.has_options else typed_answer(question, entry.answer)]


def _status(entry: Entry, entries: dict[int, Entry], day: date) -> str:
    if entry.state == NOT_APPLICABLE:
        parent = entries.get(entry.cell.question.parent_id or 0)
        return UNDATED if parent and _status(parent, entries, day) == UNDATED else NOT_APPLICABLE
    if entry.is_open:
        return "unanswered"
    return str(entry.state) if _is_known_on(entry.cell, day) else UNDATED


def _is_known_on(cell: Cell, day: date) -> bool:
    """Where only the year of a change is known, no day of that year is."""
    if cell.effective is None or cell.effective_dating not in (Dating.DAY, Dating.YEAR):
        return False
    if cell.effective_dating == Dating.YEAR and day.year == cell.effective.year:
        return False
    if cell.until is None or cell.until_dating == Dating.DAY:
        return True
    return cell.until_dating == Dating.YEAR and day.year < (cell.until + DAY).year

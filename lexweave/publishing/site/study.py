"""A release's content, arranged as the site's pages need it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

from django.utils.text import slugify

from lexweave.publishing.content import Answer, Content, Dated, Jurisdiction, Question, Row
from lexweave.surveys.dates.period_names import known_until, period_name
from lexweave.surveys.maps import data as maps

LONGEST_SLUG = 40
UNANSWERED = Answer(state="unanswered")


@dataclass
class Period:
    """Rows that follow each other with the same answer to one question."""

    jurisdiction: Jurisdiction
    answer: Answer
    first_row: Dated
    last_row: Dated

    def covers(self, day: date) -> bool:
        return (self.first_row.effective or date.min) <= day <= (self.last_row.until or date.max)

    @property
    def is_decided(self) -> bool:
        return self.answer.state in ("confirmed", "silent")

    @property
    def dates(self) -> Dated:
        """Other questions' dates cut an undated answer into dated rows, which does not date it."""
        first = self.first_row if self.answer.effective or not self.is_decided else self.answer
        last = self.last_row if self.answer.until or not self.is_decided else self.answer
        return Dated(
            effective=first.effective,
            effective_dating=first.effective_dating,
            until=last.until,
            until_dating=last.until_dating,
        )

    @property
    def name(self) -> str:
        return period_name(self.dates)


class Study:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.jurisdictions = sorted(content.jurisdictions, key=lambda jurisdiction: jurisdiction.name.casefold())
        # A file's name is a number and ASCII, so it is safe and unique on any disk, whatever the key.
        self.question_files = _file_names([question.key for question in content.questions])
        self.jurisdiction_files = _file_names([jurisdiction.key for jurisdiction in content.jurisdictions])
        # After the last answer has ended, a map would be empty.
        self.day = min(content.day, max((known_until(row) or date.max for row in content.rows), default=date.max))
        rows = defaultdict(list)
        for row in content.rows:
            rows[row.jurisdiction].append(row)
        self.periods = {
            (question.key, jurisdiction.key): _periods(question, jurisdiction, rows[jurisdiction.key])
            for question in content.questions
            for jurisdiction in content.jurisdictions
        }

    def period_on(self, question: Question, jurisdiction: Jurisdiction, day: date) -> Period:
        """Of two that meet on the day, the later holds."""
        periods = reversed(self.periods[question.key, jurisdiction.key])
        holding = next((period for period in periods if period.covers(day)), None)
        return holding or Period(jurisdiction, UNANSWERED, Dated(), Dated())

    def link(self, question: Question, jurisdiction: Jurisdiction) -> str:
        """To the answers on the jurisdiction's page, from the top of the site."""
        return f"jurisdictions/{self.jurisdiction_files[jurisdiction.key]}.html#q{self.question_files[question.key]}"

    def history(self, question: Question) -> list[maps.Answer]:
        history = []
        for jurisdiction in self.content.jurisdictions:
            periods = self.periods[question.key, jurisdiction.key]
            history += maps.without_overlaps([_drawn(period) for period in periods])
        return history

    def map_data(self, question: Question, day: date, history: list[maps.Answer], links: bool = False) -> maps.MapData:
        answers = []
        for jurisdiction in self.content.jurisdictions:
            link = f"../{self.link(question, jurisdiction)}" if links else ""
            answers.append(replace(_drawn(self.period_on(question, jurisdiction, day)), link=link))
        return maps.MapData(
            question=question.text,
            kind=question.kind,
            options=question.options,
            answers=answers,
            source=self.content.citation.rstrip("."),
            unit=question.unit,
            exclusive=question.exclusive,
            as_of=day,
            history=history,
        )


def _file_names(keys: list[str]) -> dict[str, str]:
    return {key: f"{number}-{slugify(key)[:LONGEST_SLUG]}".rstrip("-") for number, key in enumerate(keys, 1)}


def _periods(question: Question, jurisdiction: Jurisdiction, rows: list[Row]) -> list[Period]:
    periods: list[Period] = []
    for row in rows:
        answer = row.answers[question.key]
        if periods and periods[-1].answer == answer and _meet(periods[-1].last_row.until, row.effective):
            periods[-1].last_row = row
        else:
            periods.append(Period(jurisdiction, answer, row, row))
    return periods


def _meet(last_day: date | None, first_day: date | None) -> bool:
    return not last_day or not first_day or (first_day - last_day).days <= 1


def _drawn(period: Period) -> maps.Answer:
    jurisdiction, answer = period.jurisdiction, period.answer
    return maps.Answer(
        key=jurisdiction.key,
        name=jurisdiction.name,
        place=jurisdiction.place,
        state=answer.state,
        values=answer.answer,
        warning=answer.caveat,
    ).during(period.dates)

"""The dates of one file, where those that are clear say how to read those that are not."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from lexweave.errors import InvalidInput
from lexweave.formats.days import read_day

_IN_FIGURES = re.compile(
    r"""(?P<first> \d{1,2} ) [/.\-] (?P<second> \d{1,2} ) [/.\-] (?P<year> \d{4} | \d{2} )
        (?: [ ] \d{1,2} : [\d:]+ (?: [ ]? [AP]M )? )?  # a spreadsheet may add midnight""",
    re.VERBOSE | re.IGNORECASE,
)
_WITH_SHORT_YEAR = re.compile(r"(\d{1,2}[ \-][A-Za-z]{3,9}[ \-])(\d{2})")
# What a spreadsheet shows of a date that has lost its format: the days since this one.
_SERIAL = re.compile(r"[1-6]\d{4}(?:\.0+)?")
_SERIAL_ZERO = date(1899, 12, 30)
# A law may be known to take effect, or to lapse, this many years from now.
YEARS_AHEAD = 10


class DayReader:
    """03/04/2021 is in March if the file also has 05/19/2009, and in April if it has 19/05/2009."""

    def __init__(self, values: Iterable[object], day_first: bool | None = None) -> None:
        matches = [match for value in values if (match := _IN_FIGURES.fullmatch(str(value).strip()))]
        has_day_first = any(int(match["first"]) > 12 for match in matches)
        has_month_first = any(int(match["second"]) > 12 for match in matches)
        if day_first is None and has_day_first != has_month_first:
            day_first = has_day_first
        self.day_first = day_first

    def read(self, value: object) -> date:
        if isinstance(value, datetime):
            return value.date()
        if isinstance(value, date):
            return value
        text = str(value).strip()
        if _SERIAL.fullmatch(text):
            return _SERIAL_ZERO + timedelta(days=float(text))
        if match := _WITH_SHORT_YEAR.fullmatch(text):
            return read_day(f"{match[1]}{_full_year(match[2])}")
        if not (match := _IN_FIGURES.fullmatch(text)):
            return read_day(text)
        first = int(match["first"])
        second = int(match["second"])
        year = _full_year(match["year"])
        if self.day_first is None:
            return read_day(f"{match['first']}/{match['second']}/{year}")
        try:
            return date(year, second, first) if self.day_first else date(year, first, second)
        except ValueError as error:
            raise InvalidInput(f"{text!r} is not a day. Write it as 2021-07-01.") from error


def _full_year(written: str) -> int:
    if len(written) == 4:
        return int(written)
    year = 2000 + int(written)
    return year if year <= date.today().year + YEARS_AHEAD else year - 100

"""Days as people write them."""

import re
import unicodedata
from datetime import date, datetime

from dateutil import parser

from lexweave.errors import InvalidInput

# Two defaults that differ in every field show which fields a text leaves out.
_DEFAULTS = datetime(2001, 1, 1), datetime(2004, 3, 2)
LONGEST = 40


def read_day(text: str) -> date:
    """It must be one day and no other: neither "2021" nor "03/04/2021" is."""
    written = re.sub("[年月]", "-", unicodedata.normalize("NFKC", text)).replace("日", "").strip()
    # After a year comes the month, whereas before it either may come first.
    orders = [False] if re.match(r"\d{4}", written) else [False, True]
    try:
        if len(written) > LONGEST or not re.search(r"\d{4}", written):
            raise ValueError
        days = {
            parser.parse(written, default=default, dayfirst=order).date() for order in orders for default in _DEFAULTS
        }
    except (ValueError, OverflowError):
        days = set()
    if len(days) == 1 and min(days).year >= 1000:
        return days.pop()
    is_ambiguous = {(day.month, day.day) for day in days} == {(day.day, day.month) for day in days} and len(days) == 2
    cause = "could be either of two days" if is_ambiguous else "is not a day"
    raise InvalidInput(f"{text[:LONGEST]!r} {cause}. Write it as 2021-07-01.")


def iso_day(text: str) -> str:
    """As 2021-07-01, or empty unless it is one day and no other."""
    try:
        return read_day(text).isoformat()
    except InvalidInput:
        return ""

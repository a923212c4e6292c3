"""Numbers and dates as people type them. What could be read in two ways is refused."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from lexweave.errors import InvalidInput

# What a float, and so a spreadsheet or a data frame, holds exactly.
MAX_DIGITS = 15
MAX_TYPED_LENGTH = 100
# Not NFKC, which would turn 10² into 102.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("\N{MINUS SIGN}"): ord("-")}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_SAME_UNITS = (
    {"$", "us$", "usd", "dollar", "us dollar"},
    {"€", "eur", "euro"},
    {"£", "gbp"},
    {"%", "percent", "per cent"},
    {"元", "¥", "￥", "yuan", "cny", "rmb"},
    {"year", "yr", "year old", "years old", "years of age"},
    {"hour", "hr"},
    {"foot", "feet", "ft"},
)
_NUMBER = re.compile(
    rf"""
    (?P<sign>[-+]?)
    (?P<before>[^\d.,+-]*)
    (?P<whole>
        [1-9]\d{{0,2}} (?P<separator>[,\ ']) \d{{3}} (?:(?P=separator)\d{{3}})*
        | \d*
    )
    (?P<fraction>\.\d+)?
    \ ?(?P<scale>{"|".join(_SCALES)})?
    (?P<after>.*)
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
# Nobody ends a decimal with a zero in the third place, but much of the world writes 2.500 for 2500.
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?(?:[T ]00:00(?::00)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", re.ASCII)
_MONTH_FIRST = re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})", re.ASCII)
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,})\.?,?[ -](?P<year>\d{4})", re.ASCII)


def read_number(typed: str, unit: str = "") -> str:
    """In plain digits, such as "1000" or "0.08". The unit may be typed with it, and no other may."""
    text = _plain(typed)
    match = _NUMBER.fullmatch(text)
    if match is None or not (match["whole"] or match["fraction"]):
        raise InvalidInput(f"{text!r} is not a number. Write it in digits, such as 16 or 0.08.")
    if re.match(r",\d", match["after"]):
        raise InvalidInput(f"The comma in {text!r} does not separate thousands. Write decimals with a point.")
    for words in (match["before"].strip(), match["after"].strip()):
        if words and not is_same_unit(words, unit):
            wanted = f"one number of {unit}" if unit else "one number"
            raise InvalidInput(f"{text!r} says more than {wanted}. Write only the number, and the rest in the note.")
    digits = re.sub(r"\D", "", match["whole"]) + (match["fraction"] or "")
    if _DOTTED_THOUSANDS.fullmatch(digits):
        raise InvalidInput(f"{text!r} could be {_digits(Decimal(digits))} or {digits.replace('.', '')}. Write which.")
    number = Decimal(match["sign"] + digits)
    if len(digits.replace(".", "").strip("0")) <= MAX_DIGITS:
        written = _digits(number * _SCALES.get((match["scale"] or "").lower(), 1))
        if len(written.lstrip("-0").replace(".", "")) <= MAX_DIGITS:
            return written
    raise InvalidInput(f"A number has at most {MAX_DIGITS} digits.")


def is_same_unit(first: str, second: str) -> bool:
    names = {_plain(unit).casefold().rstrip(".").removesuffix("s") for unit in (first, second)}
    return bool(first) == bool(second) and (len(names) == 1 or any(names <= same for same in _SAME_UNITS))


def read_date(typed: str) -> date:
    text = _plain(typed)
    readings = set()
    for year, month, day in _date_readings(text):
        with suppress(ValueError):
            readings.add(date(year, month, day))
    if len(readings) > 1:
        raise InvalidInput(f"{text!r} could be {min(readings)} or {max(readings)}. Write which.")
    if not readings:
        raise InvalidInput(f"{text!r} is not a day of the calendar. Write it like 2021-07-31.")
    return readings.pop()


def _date_readings(text: str) -> list[tuple[int, int, int]]:
    if match := _YEAR_FIRST.fullmatch(text):
        return [(int(match[1]), int(match[2]), int(match[3]))]
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        return [(year, first, second), (year, second, first)]
    if match := _MONTH_FIRST.fullmatch(text.lower()) or _DAY_FIRST.fullmatch(text.lower()):
        months = [number for number, name in enumerate(_MONTHS, 1) if name.startswith(match["month"])]
        return [(int(match["year"]), month, int(match["day"])) for month in months]
    return []


def _plain(typed: str) -> str:
    text = " ".join(typed.translate(_PLAIN).split())
    if len(text) > MAX_TYPED_LENGTH:
        raise InvalidInput(f"A number or a date has at most {MAX_TYPED_LENGTH} characters.")
    return text


def _digits(number: Decimal) -> str:
    return f"{number.normalize():f}" if number else "0"

"""Amounts in a statute, and the ranges that a question's options stand for: "31 to 89 days", "more than $500"."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.ml.evidence.numerals import NUMBER, in_digits, value_of
from lexweave.ml.text.terms import spaced_terms

# A unit's dimension and size.
UNITS = {
    "hour": ("time", 1 / 24),
    "day": ("time", 1),
    "week": ("time", 7),
    "month": ("time", 30.4),
    "year": ("time", 365),
    "percent": ("share", 1),
    "per cent": ("share", 1),
    "%": ("share", 1),
    "dollar": ("money", 1),
    "yuan": ("money in yuan", 1),
}
# Units that convert exactly, each by its size in the smallest. A month is no fixed number of days.
CONVERTIBLE = ({"hour": 1, "day": 24, "week": 168}, {"month": 1, "year": 12})
OTHER_NAMES = {"$": "dollar", "usd": "dollar", "%": "percent", "per cent": "percent", "元": "yuan", "cny": "yuan"}
# So that 90 days are 3 months, and what "about" allows.
SAME, ABOUT = 0.015, 0.12

_AMOUNT = re.compile(
    rf"(?P<dollar>\$)?(?<![\w.§/-])(?P<number>{NUMBER})(?:th|st|nd|rd)?"
    rf"(?:[ -]?(?:(?:full|calendar|consecutive|continuous|business|working) )?(?P<unit>{'|'.join(UNITS)})s?)?"
)
# "Under 18 years of age" mostly opens an exception, so an age says little about the rule.
_AGE = re.compile(r"\bage(?:d| of) \d+(?: years)?|\b\d+[ -]years?[ -](?:of age|old)")
_CHINESE_BOUNDS = {
    "以下|以内|不超过|不高于": " at most ",
    "以上|不少于|不低于": " at least ",
    "不满|不足|少于|低于": " less than ",
    "超过|多于|高于": " more than ",
    "至|到": " to ",
}
_BELOW = re.compile(r"\b(less than|fewer than|shorter than|younger than|under|below)\b")
_ABOVE = re.compile(r"\b(more than|longer than|older than|greater than|over|above)\b")
_AT_MOST = re.compile(r"\b(or (less|fewer|under|below|younger|shorter)|at most|up to|within|not? more than)\b")
_AT_LEAST = re.compile(r"\b(or (more|over|above|older|longer)|at least|not? less than)\b|\+")
_BETWEEN = re.compile(r"\bbetween\b|\bto\b|\bthrough\b")
_DASH = re.compile(r"(?<=\d) ?[-–] ?(?=\$?\d)")
_DOLLAR_RANGE = re.compile(rf"(\${NUMBER} (?:to|and) )(?=\d)")


class Amount(NamedTuple):
    dimension: str
    value: float


class Range(NamedTuple):
    dimension: str
    low: float
    high: float

    def holds(self, amount: Amount) -> bool:
        return amount.dimension == self.dimension and self.low <= amount.value <= self.high


def amounts_in(text: str) -> list[Amount]:
    """A bare number is left out: in a statute it is mostly that of a section."""
    return [amount for amount in _amounts(_AGE.sub("", in_digits(text))) if amount.dimension]


def ages_in(text: str) -> list[float]:
    return [float(number) for age in _AGE.findall(in_digits(text)) for number in re.findall(r"\d+", age)]


def values_in(text: str, unit: str) -> list[float | None]:
    """In a question's unit, which may also be a thing that is counted. None is one that does not convert exactly."""
    words, wanted = _AGE.sub("", in_digits(text)), _unit_named(unit)
    if wanted not in UNITS:
        counted = re.finditer(rf"(?<![\w.§/-])({NUMBER})(?=((?:[ -][^\W\d]+){{1,3}}))", words)
        term = spaced_terms(unit)
        return [value_of(found[1]) for found in counted if term and f" {term} " in f" {spaced_terms(found[2])} "]
    sizes = next((sizes for sizes in CONVERTIBLE if wanted in sizes), {wanted: 1})
    values: list[float | None] = []
    for found in _AMOUNT.finditer(words):
        given = _unit_named(found["dollar"] or found["unit"] or "")
        if given in sizes:
            values.append(value_of(found["number"]) * sizes[given] / sizes[wanted])
        elif given and UNITS[given][0] == UNITS[wanted][0]:
            values.append(None)
    return values


def ranges_of(option: str) -> list[Range]:
    """Empty for an option that names no amount with a unit."""
    words = _DOLLAR_RANGE.sub(r"\1$", _DASH.sub(" to ", in_digits(option)))
    for chinese, english in _CHINESE_BOUNDS.items():
        words = re.sub(chinese, english, words)
    if not (amounts := [amount for amount in _amounts(words, shares_units=True) if amount.dimension]):
        return []
    (dimension, first), last = amounts[0], amounts[-1].value
    at_most, at_least = _AT_MOST.search(words), _AT_LEAST.search(words)
    plain = _AT_LEAST.sub("", _AT_MOST.sub("", words))
    below = _BELOW.search(plain)
    above = _ABOVE.search(plain)
    slack = SAME * (dimension == "time")
    is_between = len(amounts) == 2 and _BETWEEN.search(plain)
    if not (is_between or at_most or at_least or below or above):
        slack = ABOUT if re.search(r"\b(about|around|roughly|approximately)\b", words) else slack
        return [Range(amount.dimension, amount.value * (1 - slack), amount.value * (1 + slack)) for amount in amounts]
    low = math.nextafter(first * (1 + slack), math.inf) if above else first * (1 - slack)
    high = math.nextafter(last * (1 - slack), 0) if below else last * (1 + slack)
    has_floor, has_ceiling = is_between or at_least or above, is_between or at_most or below
    return [Range(dimension, low if has_floor else 0, high if has_ceiling else math.inf)]


def option_for(amount: Amount, ranges: Sequence[Sequence[Range]]) -> int | None:
    """Where options overlap, the narrowest."""
    holding = [
        (bounds.high - bounds.low, index)
        for index, option in enumerate(ranges)
        for bounds in option
        if bounds.holds(amount)
    ]
    return min(holding)[1] if holding else None


def _unit_named(unit: str) -> str:
    name = unit.strip().lower().removeprefix("calendar ").removesuffix("s")
    return OTHER_NAMES.get(name, name)


def _amounts(words: str, shares_units: bool = False) -> list[Amount]:
    """With `shares_units`, the 31 of "31 to 89 days" is in days."""
    amounts, later = [], ("", 1.0)
    for found in reversed(list(_AMOUNT.finditer(words))):
        later = UNITS.get("dollar" if found["dollar"] else found["unit"], later if shares_units else ("", 1))
        amounts.append(Amount(later[0], value_of(found["number"]) * later[1]))
    return amounts[::-1]

"""Numbers as a statute writes them, in plain digits: "$2.5 million", "two and one-half", "2 1/2", "五万元"."""

import math
import re
import unicodedata

from cn2an import cn2an
from text_to_num import alpha2digit

NUMBER = r"(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+)"
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
NUMERATORS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
CHINESE_UNITS = {"美元": "dollar", "元": "yuan", "小时": "hour", "日": "day", "天": "day", "周岁": "years of age"}
CHINESE_UNITS |= {"岁": "years of age", "周": "week", "星期": "week", "个月": "month", "年": "year"}

_SCALE = "|".join(SCALES)
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_FRACTION_IN_WORDS = re.compile(rf"\b({'|'.join(NUMERATORS)})[ -]({'|'.join(DENOMINATORS)})s?\b")
_A_HALF = re.compile(r"\ba half\b|(?<!one[ -])\bhalf (?:of )?an?\b")
_FRACTION = re.compile(
    r"""
    (?<![\d/.,]) (?: (?P<whole>\d{1,9}) (?:\ and\ |[ -]) )?
    (?P<numerator>\d{1,2}) / (?P<denominator>[1-9]\d{0,2}) (?![\d/])
    (?:\ of\ (?: (?P<of>\d{1,9}) (?![.,]?\d) | an?\b ))?  # one-half of one percent
    """,
    re.VERBOSE,
)
_SCALED = re.compile(
    rf"""
    (?<![\d.,]) (?: (?P<lower>{NUMBER}) (?P<to>\ to\ \$?|\ and\ \$?|\ ?[-–]\ ?\$?) )?  # $1 to $5 million
    (?P<number>{NUMBER}) (?P<scales>(?:[ -]?(?:{_SCALE}))+) \b
    """,
    re.VERBOSE,
)
_SHORT_SCALED = re.compile(rf"(?<=\$)({NUMBER}) ?({'|'.join(SHORT_SCALES)})\b")
# What is left of "two point five million" and "one and a half million" once each part is in digits.
_SCALED_DECIMAL = re.compile(r"(\d+\.\d+) (10{2,})\b")
# "six (6) full weeks" has become "6 (6) full weeks" by then.
_REPEAT = re.compile(rf"({NUMBER})(?:th|st|nd|rd)? \(({NUMBER})(?:th|st|nd|rd)?\)")
_CHINESE_NUMBER = r"[\d零〇一二两三四五六七八九十][\d.,零〇一二两三四五六七八九十百千万亿点]{0,30}"
_CHINESE_DATE = re.compile(
    r"[\d零〇一二三四五六七八九]{4}年|[\d一二三四五六七八九十]{1,2}月[\d一二三四五六七八九十]{1,3}日"
)
_CHINESE_AMOUNT = re.compile(
    rf"""
    百分之(?P<share>{_CHINESE_NUMBER})
    | (?P<number>{_CHINESE_NUMBER}) \ ? (?:个工作|个(?!月))? (?P<unit>{"|".join(CHINESE_UNITS)})
    """,
    re.VERBOSE,
)


def in_digits(text: str) -> str:
    """In lower case. A Chinese amount gets its unit in English."""
    text = _FRACTION_SIGN.sub(lambda sign: f" {unicodedata.normalize('NFKC', sign[0])}", text.lower())
    text = " ".join(unicodedata.normalize("NFKC", text).replace("⁄", "/").split())
    text = _CHINESE_AMOUNT.sub(_chinese_amount, _CHINESE_DATE.sub(" ", text).replace("半年", "6个月"))
    text = re.sub(r"(?<=[a-z])-(?=hour|day|week|month|year)", " ", text)
    text = _FRACTION_IN_WORDS.sub(lambda words: f"{NUMERATORS.index(words[1]) + 1}/{DENOMINATORS[words[2]]}", text)
    text = re.sub(rf"\ba (?={_SCALE})", "one ", _A_HALF.sub("1/2", text))
    text = _SCALED.sub(_scaled, _FRACTION.sub(_fraction_of_digits, text))
    text = _SHORT_SCALED.sub(lambda found: plain(value_of(found[1]) * SHORT_SCALES[found[2]]), text)
    text = _FRACTION.sub(_fraction, alpha2digit(text, "en", 0))
    text = _SCALED_DECIMAL.sub(lambda found: plain(float(found[1]) * float(found[2])), text)
    return _REPEAT.sub(lambda found: found[1] if value_of(found[1]) == value_of(found[2]) else found[0], text)


def value_of(digits: str) -> float:
    return float(digits.replace(",", ""))


def plain(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _fraction_of_digits(found: re.Match[str]) -> str:
    """The whole part of any other may still be in words."""
    return _fraction(found) if found["whole"] and not found["of"] else found[0]


def _fraction(found: re.Match[str]) -> str:
    share = int(found["numerator"]) / int(found["denominator"])
    return plain((int(found["whole"] or 0) + share) * int(found["of"] or 1)) if share < 1 else found[0]


def _scaled(found: re.Match[str]) -> str:
    # The denominator of "half a million".
    if found.string[: found.start()].endswith("/"):
        return found[0]
    scale = math.prod(SCALES[word] for word in re.findall(_SCALE, found["scales"]))
    number, lower = value_of(found["number"]), found["lower"]
    if lower and value_of(lower) < number:
        lower = plain(value_of(lower) * scale)
    return f"{lower or ''}{found['to'] or ''}{plain(number * scale)}"


def _chinese_amount(found: re.Match[str]) -> str:
    numeral = (found["share"] or found["number"]).replace(",", "")
    digits = re.fullmatch(r"(\d+(?:\.\d+)?)([百千万亿]*)", numeral)
    try:
        value = float(digits[1]) * cn2an(f"一{digits[2]}", "smart") if digits else cn2an(numeral, "smart")
    except (ValueError, KeyError):
        return " "
    return f" {plain(value)} {CHINESE_UNITS.get(found['unit'], 'percent')} "

"""How Word writes a number in each of its formats (ECMA-376, 17.18.59)."""

from collections.abc import Callable
from functools import partial

from lexweave.formats.codes.numerals import LARGEST_SPELT, numeral

_UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "y": "ieth",
}
_CHINESE_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


def _cardinal(number: int) -> str:
    if number > LARGEST_SPELT:
        return str(number)
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{_cardinal(count)} {name}" + (f" {_cardinal(rest)}" if rest else "")
    if number < len(_UNITS):
        return _UNITS[number]
    tens, rest = divmod(number, 10)
    return _TENS[tens - 2] + (f"-{_UNITS[rest]}" if rest else "")


def _ordinal_text(number: int) -> str:
    cardinal = _cardinal(number)
    ending = next((ending for ending in _IRREGULAR_ORDINALS if cardinal.endswith(ending)), "")
    return cardinal.removesuffix(ending) + _IRREGULAR_ORDINALS.get(ending, "th")


def _ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _from_series(symbols: str, number: int) -> str:
    return symbols[number - 1] if 0 < number <= len(symbols) else str(number)


def _financial(digits: str, number: int) -> str:
    return numeral(number, "一").translate(str.maketrans("一二三四五六七八九十百千", digits))


_chinese = partial(numeral, first="一")
FORMATS: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "decimalHalfWidth": str,
    "decimalZero": lambda number: f"{number:02}",
    "decimalFullWidth": lambda number: str(number).translate(_FULL_WIDTH),
    "decimalEnclosedCircle": partial(_from_series, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "decimalEnclosedCircleChinese": partial(_from_series, "①②③④⑤⑥⑦⑧⑨⑩"),
    "decimalEnclosedParen": lambda number: f"({number})",
    "decimalEnclosedFullstop": lambda number: f"{number}.",
    "numberInDash": lambda number: f"- {number} -",
    "lowerLetter": partial(numeral, first="a"),
    "upperLetter": partial(numeral, first="A"),
    "lowerRoman": partial(numeral, first="i"),
    "upperRoman": partial(numeral, first="I"),
    "ordinal": _ordinal,
    "cardinalText": lambda number: _cardinal(number).capitalize(),
    "ordinalText": lambda number: _ordinal_text(number).capitalize(),
    "chineseCounting": _chinese,
    "chineseCountingThousand": _chinese,
    "taiwaneseCounting": _chinese,
    "taiwaneseCountingThousand": _chinese,
    "japaneseCounting": _chinese,
    "ideographDigital": lambda number: str(number).translate(_CHINESE_DIGITS),
    "taiwaneseDigital": lambda number: str(number).translate(_CHINESE_DIGITS),
    "chineseLegalSimplified": partial(_financial, "壹贰叁肆伍陆柒捌玖拾佰仟"),
    "ideographLegalTraditional": partial(_financial, "壹貳參肆伍陸柒捌玖拾佰仟"),
    "ideographTraditional": partial(_from_series, "甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": partial(_from_series, "子丑寅卯辰巳午未申酉戌亥"),
    "ideographEnclosedCircle": partial(_from_series, "㊀㊁㊂㊃㊄㊅㊆㊇㊈㊉"),
    "russianLower": partial(_from_series, "абвгдежзиклмнопрстуфхцчшщыэюя"),
    "russianUpper": partial(_from_series, "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
    "bullet": lambda _: "",
    "none": lambda _: "",
}

"""The numbers of headings, such as 12A, 432B.010, XIV, 5bis and "Erster", and whether one may follow another."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

LATIN = ("bis", "ter", "quater", "quinquies", "sexies", "septies", "octies", "novies", "decies")
# More sections than this are seldom missing between two that are printed.
WIDEST_GAP = 10
_LANGUAGES = ("en", "fr", "de", "es")
# text2num leaves the first three alone because they are also units of time or old forms.
_OTHER_WORDS = {"segundo": 2, "segunda": 2, "seconde": 2, "siebenter": 7, "siebentes": 7, "un": 1}
_OTHER_WORDS |= dict.fromkeys(["preliminar", "préliminaire", "liminaire", "preliminary"], 0)
_OTHER_WORDS |= dict.fromkeys(["único", "única", "unico", "unica", "unique", "sole", "einziger"], 1)
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_ROMAN = re.compile(r"((?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))[- ]?([A-Z]?|[a-z]+)")
_RANGE = re.compile(r"—|\s(?:to|through|and|bis|und|à|et|a|y)\s|, ")


class Number(NamedTuple):
    # 12A and 12-1 are (12, 1).
    values: tuple[int, ...]
    # The same as written, since 432B.0655 lies between 432B.065 and 432B.066.
    digits: tuple[str, ...]

    @property
    def is_first(self) -> bool:
        return self.values in ((0,), (1,))


class Step(Enum):
    NEXT = "next"
    GAP = "gap"
    JUMP = "jump"
    SAME = "same"
    BACK = "back"


def step(earlier: Number, later: Number) -> Step:
    for index, (before, after) in enumerate(zip(earlier.values, later.values, strict=False)):
        if before == after:
            continue
        if after < before:
            return Step.GAP if index and earlier.digits[index] < later.digits[index] else Step.BACK
        if after == before + 1 and index == len(later.values) - 1:
            return Step.NEXT
        return Step.GAP if index or after - before <= WIDEST_GAP else Step.JUMP
    if len(later.values) == len(earlier.values):
        return Step.SAME
    return Step.NEXT if len(later.values) > len(earlier.values) else Step.BACK


def rises(earlier: Number, later: Number) -> bool:
    return step(earlier, later) not in (Step.SAME, Step.BACK)


@lru_cache(maxsize=4096)
def parse_number(written: str) -> Number:
    """Of a range, its first."""
    written = _RANGE.split(written)[0]
    if roman := _ROMAN.fullmatch(written):
        written = f"{_roman_value(roman[1])}{roman[2]}"
    elif len(written) > 2 and (spelt := spelt_value(written)) is not None:
        written = str(spelt)
    values: list[int] = []
    digits: list[str] = []
    for part in re.findall(rf"\d{{1,9}}|{'|'.join(LATIN)}|[a-z]", written.lower()):
        if part.isdigit():
            values.append(int(part))
        else:
            values.append(LATIN.index(part) + 1 if part in LATIN else ord(part) - ord("a") + 1)
        digits.append(part)
    return Number(tuple(values), tuple(digits))


@lru_cache(maxsize=4096)
def spelt_value(words: str) -> int | None:
    """21 for "Twenty-One", "Einundzwanzigster" or "vigésimo primero"."""
    words = words.lower()
    if words in _OTHER_WORDS:
        return _OTHER_WORDS[words]
    if re.search(r"\d", words):
        return None
    for language in _LANGUAGES:
        if figure := re.fullmatch(r"(\d{1,4})[^\s\d-]{0,4}", alpha2digit(words, language, 0)):
            return int(figure[1])
    return None


def is_roman(written: str) -> bool:
    return bool(_ROMAN.fullmatch(written))


def _roman_value(letters: str) -> int:
    worths = [_ROMAN_DIGITS[letter] for letter in letters]
    return sum(-worth if worth < after else worth for worth, after in zip(worths, [*worths[1:], 0], strict=True))

"""A stand-in for a missing heading, in the provision's own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import is_chinese

READ_CHARACTERS = 1500
LONGEST_CHINESE = 24
MOST_WORDS = 3
PHRASES = 3
# A word this far into the text counts half.
HALF_LIFE = 25
_FORMULAS = {
    r"\b(may|shall) be (known|cited)\b": "Short title",
    r"\bdefinitions\b.{0,60}\b(apply|govern)|\bfollowing (terms|words)\b.{0,60}\bmean": "Definitions",
    r"\bheld (to be )?invalid\b.{0,400}\b(severable|not affect)": "Severability",
    r"^\W*(repealed|reserved)\b": "Repealed or reserved",
}
_DEFINED = re.compile(r"[“\"]([^“”\"]{2,50}?),?[”\"],? (?:as used [^,.]{0,40},? )?(?:means|includes|is|has the)\b")
_WORD_OR_BREAK = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*|\S")
# In any other company, a title is what an owner has.
_TITLE_OF_CODE = re.compile(r"\bthis title\b|\btitle(?= \d)")
_DRAFTING = (
    "sections subdivision division part provided provision provisions purposes notwithstanding including include "
    "includes described specified commencing following apply applies subject means set forth accordance required law "
    "code state act used given made one"
)
_FILLERS = STOP_WORDS.union(_DRAFTING.split())


def suggest_headings(texts: Sequence[str]) -> list[str]:
    """The texts are neighbours: a word that most of them have says little about one."""
    openings = [text[:READ_CHARACTERS] for text in texts]
    holders = Counter(word for text in openings for word in set(_WORD_OR_BREAK.findall(text.lower())))
    return [
        _first_clause(text) if is_chinese(text) else _formula(text) or _key_phrases(text, holders, len(texts))
        for text in openings
    ]


def _first_clause(text: str) -> str:
    """A Chinese article opens with the case that it governs."""
    clauses = re.findall(r"[^，。：；\n]+", text) or [""]
    clause = "，".join(clauses[: 1 if len(clauses[0]) > 7 else 2]).removesuffix("的")
    return clause if len(clause) <= LONGEST_CHINESE else clause[: LONGEST_CHINESE - 1] + "…"


def _formula(text: str) -> str:
    defined = list(_DEFINED.finditer(text))
    if defined and defined[0].start() < 120:
        return "Definitions" if len(defined) > 2 else f"“{defined[0][1]}” defined"
    return next(
        (heading for pattern, heading in _FORMULAS.items() if re.search(pattern, text[:500], re.IGNORECASE)), ""
    )


def _key_phrases(text: str, holders: Counter[str], texts: int) -> str:
    words = _WORD_OR_BREAK.findall(_TITLE_OF_CODE.sub(";", text.lower()))
    weights: dict[str, float] = {}
    for index, word in enumerate(words):
        weights[word] = weights.get(word, 0) + 1 / (1 + index / HALF_LIFE)

    def score(phrase: Sequence[str]) -> float:
        return (
            sum(math.log1p(weights[word]) * math.log(1 + texts / holders[word]) for word in phrase) / len(phrase) ** 0.6
        )

    phrases, chosen = list(dict.fromkeys(_phrases(words))), list[tuple[str, ...]]()
    for phrase in sorted(phrases, key=score, reverse=True):
        if len(chosen) < PHRASES and not any(set(phrase) & set(other) for other in chosen):
            chosen.append(phrase)
    return "; ".join(" ".join(phrase) for phrase in sorted(chosen, key=phrases.index)).capitalize()


def _phrases(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for is_content, run in groupby(words, lambda word: 2 < len(word) < 30 and word not in _FILLERS):
        if is_content:
            yield tuple(run)[:MOST_WORDS]

"""What someone typed, cut into phrases, connectors and brackets."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.text.terms import spaced_terms, spaced_words
from lexweave.ml.text.tokens import HAN
from lexweave.statutes.search.query import FILLERS, PREFIX_MARK, Connector, Phrase, Unit

SHORTEST_PREFIX, FARTHEST = 3, 255
_PART = re.compile(r'((?:AND|BUT) NOT\b)|(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')
_CONNECTOR = re.compile(
    r"""(?: (?:w|near|within)? / | (?P<ordered> pre/ | \+ ) )
        (?: (?P<distance> [0-9]{1,3} ) | (?P<unit> s (?:ent(?:ence)?)? | p (?:ara(?:graph)?)? ) )""",
    re.VERBOSE | re.IGNORECASE,
)
# Read as words, these would find something other than what was meant. "w/o", "and/or" and "12/5" are words.
_FAULTY_CONNECTOR = re.compile(
    rf"""(?: (?:w|near|pre)? / (?: [0-9]+ [^\W\d]* | seg | [sp] [{HAN}]+ ) | / [a-z] )
       | (?: (?-i:[a-z]{{3,}}) | [{HAN}]{{2,}} ) / (?: [0-9]{{1,3}} | [sp] ) [{HAN}]*""",
    re.VERBOSE | re.IGNORECASE,
)
_LETTER = rf"[^\W_{HAN}]"
_AFTER_PREFIX = re.compile(rf"(?<={_LETTER})[*!]+(?!{_LETTER})")
_INNER_WILDCARD = re.compile(rf"\*{_LETTER}|{_LETTER}!{_LETTER}")
# Courts mark an omission so.
_ELLIPSIS = re.compile(r"\*{3,}")
_MINUS_IN_BRACKET = re.compile(r'\(-(?=[^\W\d]|["“(])')


class Sign(Enum):
    OR = auto()
    # A minus excludes one phrase or group, and BUT NOT also what OR or a connector joins to that.
    NOT = auto()
    BUT_NOT = auto()
    OPEN = auto()
    CLOSE = auto()


class Words(NamedTuple):
    phrase: Phrase
    is_filler: bool


Token = Sign | Words | Connector


def tokens_of(typed: str) -> list[Token]:
    # A Chinese keyboard gives full-width slashes, stars and brackets.
    plain = _MINUS_IN_BRACKET.sub("( -", unicodedata.normalize("NFKC", typed))
    tokens: list[Token] = []
    for but_not, minus, quoted, word in _PART.findall(_ELLIPSIS.sub(" ", plain)):
        if but_not:
            tokens.append(Sign.BUT_NOT)
            continue
        found = list(_unquoted(word) if word else _words(quoted, is_filler=False))
        if minus and found and found[0] is not Sign.CLOSE:
            tokens.append(Sign.NOT)
        tokens += found
    return tokens


def plain_tokens_of(typed: str) -> list[Token]:
    """Only phrases, OR and the minus. Connectors are words here, and wildcards and brackets are punctuation."""
    tokens: list[Token] = []
    for but_not, minus, quoted, word in _PART.findall(typed):
        if word.lower() == "or":
            tokens.append(Sign.OR)
        elif phrase := tuple(spaced_terms(but_not or quoted or word).split()):
            if minus:
                tokens.append(Sign.NOT)
            tokens.append(Words(phrase, word.lower() in FILLERS))
    return tokens


def has_connector(typed: str) -> bool:
    return any(map(_CONNECTOR.fullmatch, unicodedata.normalize("NFKC", typed).split()))


def _unquoted(word: str) -> Iterator[Token]:
    opening, word, closing = _without_brackets(word)
    yield from [Sign.OPEN] * opening
    if word.lower() == "or":
        yield Sign.OR
    elif connector := _CONNECTOR.fullmatch(word):
        yield _connector(connector)
    elif _FAULTY_CONNECTOR.fullmatch(word):
        message = gettext(
            "“{word}” is not understood. Write a connector such as /5, /s or /p between spaces, "
            "or put the words in quotation marks."
        )
        raise InvalidInput(message.format(word=word))
    else:
        yield from _words(word, is_filler=word.lower() in FILLERS and not (opening or closing))
    yield from [Sign.CLOSE] * closing


def _without_brackets(word: str) -> tuple[int, str, int]:
    """How many groups open before it and close after it. The brackets of "401(k)" belong to the word."""
    surplus = word.count("(") - word.count(")")
    opening = min(max(surplus, 0), len(word) - len(word.lstrip("(")))
    closing = min(max(-surplus, 0), len(word) - len(word.rstrip(")")))
    return opening, word[opening : len(word) - closing], closing


def _connector(typed: re.Match[str]) -> Connector:
    if typed["unit"]:
        return Connector(Unit(typed["unit"][0].lower()), bool(typed["ordered"]))
    if not 1 <= int(typed["distance"]) <= FARTHEST:
        raise InvalidInput(gettext("A distance is between 1 and {most} words.").format(most=FARTHEST))
    return Connector(int(typed["distance"]), bool(typed["ordered"]))


def _words(text: str, is_filler: bool) -> Iterator[Words]:
    if _INNER_WILDCARD.search(text):
        raise InvalidInput(gettext("A * or ! can only end a word, as in adopt*."))
    *truncated, rest = _AFTER_PREFIX.split(text)
    terms: list[str] = []
    for stretch in truncated:
        terms += spaced_terms(stretch).split()[:-1]
        terms += [_prefix(word) for word in spaced_words(stretch).split()[-1:]]
    if phrase := (*terms, *spaced_terms(rest).split()):
        yield Words(phrase, is_filler)


def _prefix(letters: str) -> str:
    if len(letters) < SHORTEST_PREFIX:
        message = gettext("“{prefix}*” would match too many words. Give at least {least} letters before the * or !.")
        raise InvalidInput(message.format(prefix=letters, least=SHORTEST_PREFIX))
    return letters + PREFIX_MARK

"""The terms that search goes by: stems of words, and single Chinese characters, which phrases then join."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator, Sequence

import Stemmer

from lexweave.ml.text.tokens import HAN

LONGEST_TERM = 60
MOST_REMEMBERED, LONGEST_REMEMBERED = 300_000, 30
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
# A stemmer must not be used by two threads at once.
_stemming, _stemmer = threading.Lock(), Stemmer.Stemmer("english")


def stems_of(words: Sequence[str]) -> list[str]:
    with _stemming:
        return [stem[:LONGEST_TERM] for stem in _stemmer.stemWords(words)]


def _plain_words(piece: str) -> list[str]:
    plain = piece.casefold()
    if not piece.isascii():
        plain = "".join(letter for letter in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(letter))
    return _WORD.findall(plain)


class _Terms(dict[str, str]):
    """By what stands between two spaces. Law repeats itself so much that this is many times faster than stemming."""

    def __init__(self, terms_of: Callable[[str], list[str]]) -> None:
        self._terms_of = terms_of

    def __missing__(self, piece: str) -> str:
        terms = " ".join(self._terms_of(piece))
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        if len(piece) <= LONGEST_REMEMBERED:
            self[piece] = terms
        return terms


_known = _Terms(lambda piece: stems_of(_plain_words(piece)))
_unstemmed = _Terms(_plain_words)


def spaced_terms(text: str) -> str:
    return " ".join(map(_known.__getitem__, text.split()))


def spaced_words(text: str) -> str:
    """For each of `spaced_terms` the whole word, without capitals or accents."""
    return " ".join(map(_unstemmed.__getitem__, text.split()))


def term_spans(text: str) -> Iterator[tuple[str, int, int]]:
    return ((_known[word[0]], *word.span()) for word in _WORD.finditer(text))

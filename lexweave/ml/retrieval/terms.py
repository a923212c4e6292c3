"""A text's terms as numbers, which are the same in every index and every process.

A term is the stem of a word or a Chinese character. Two terms that follow each other are a pair, and pairs do for
Chinese what a segmenter's words would.
"""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexweave.ml.text.terms import LONGEST_REMEMBERED, MOST_REMEMBERED, spaced_terms
from lexweave.ml.text.tokens import HAN

COLUMNS = 2**20
# A Chinese character's number is its code point. That of a word has this bit set.
WORD_BIT = 2**31
# No pair is made across it.
_BREAK = bytes(4)
# Only words of grammar. General lists also drop interest, name, amount, bill, fire and mine, which law is about.
_GRAMMAR = """
    a about am an and any are as at be been but by could did do does for from had has have he her him his how i if in
    into is it its may me my of on or our s shall she should so such t than that the their them then there these they
    this those to upon us was we were what when where whether which who whom why with would you your
"""
_STOP_WORDS = frozenset(_GRAMMAR.split())
_WORD = re.compile(r"[^\W_]+")
_HAN_RUN = re.compile(f"([{HAN}]+)")


@dataclass(frozen=True)
class Occurrences:
    terms: np.ndarray
    # The position of each one's text.
    rows: np.ndarray


class _Numbers(dict[str, bytes]):
    """By what stands between two spaces, so that a word is stemmed and hashed once."""

    def __missing__(self, piece: str) -> bytes:
        # An accent that is a character of its own must not split its word.
        words = _WORD.findall(unicodedata.normalize("NFKC", piece).lower())
        # Before stemming, since "being" and "doe" have the stems of words of grammar.
        stems = spaced_terms(" ".join(word for word in words if word not in _STOP_WORDS)).split()
        numbers = b"".join(map(_number, stems))
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        if len(piece) <= LONGEST_REMEMBERED:
            self[piece] = numbers
        return numbers


_numbers = _Numbers()


def terms_and_pairs(texts: Sequence[str]) -> tuple[Occurrences, Occurrences]:
    packed = [_packed(text) + _BREAK for text in texts]
    terms = np.frombuffer(b"".join(packed), "<u4")
    rows = np.arange(len(texts), dtype=np.int32).repeat([len(numbers) // 4 for numbers in packed])
    is_term = terms != 0
    starts_pair = is_term[:-1] & is_term[1:]
    first, second = terms[:-1][starts_pair], terms[1:][starts_pair]
    mixed = first * np.uint32(0x9E3779B1) + second
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    pairs = ((mixed ^ (mixed >> 13)) >> 1) | ((first | second) & np.uint32(WORD_BIT))
    return Occurrences(terms[is_term], rows[is_term]), Occurrences(pairs, rows[:-1][starts_pair])


def term_counts(texts: Sequence[str]) -> sparse.csr_array:
    """A row for each text. It counts stems, Chinese characters, and pairs of Chinese characters."""
    terms, pairs = terms_and_pairs(texts)
    is_chinese = pairs.terms < WORD_BIT
    rows = np.concatenate([terms.rows, pairs.rows[is_chinese]])
    columns = (np.concatenate([terms.terms, pairs.terms[is_chinese]]) % COLUMNS).astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(texts), COLUMNS))


def numbers_of_stems(stems: Sequence[str]) -> np.ndarray:
    """They are not stemmed again, which could change them. Each is a word's stem or one Chinese character."""
    packed = (stem.encode("utf-32-le") if len(stem) == 1 and _HAN_RUN.match(stem) else _number(stem) for stem in stems)
    return np.frombuffer(b"".join(packed), "<u4")


def _number(stem: str) -> bytes:
    # A checksum would be faster, but it gives series of like words the same columns.
    digest = hashlib.blake2b(stem.encode(), digest_size=4).digest()
    return (int.from_bytes(digest) | WORD_BIT).to_bytes(4, "little")


def _packed(text: str) -> bytes:
    if text.isascii() or not _HAN_RUN.search(text):
        return b"".join(map(_numbers.__getitem__, text.split()))
    return _BREAK.join(
        piece.encode("utf-32-le") if position % 2 else _packed(piece)
        for position, piece in enumerate(_HAN_RUN.split(text))
    )

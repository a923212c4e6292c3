"""A code as one array of its words, with the seeds from which an alignment may start."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numba
import numpy as np

from lexweave.ml.text.tokens import HAN_CHARACTER

# A word is its hash, whose lowest bit marks a Chinese character. These two are no hashes.
BOUNDARY, NUMBER = 0, 2
# A seed is this long, where a word counts 2 and a Chinese character 1.
SEED_SIZE = 10
# A seed is boilerplate if more provisions of its own code have it, or if it is there more often.
MOST_PROVISIONS, MOST_OCCURRENCES = 8, 24
# In characters, as in "(viii)".
LONGEST_MARKER = 4
TEXTS_AT_ONCE = 2000
_OTHER, _LETTER, _DIGIT, _HAN, _OPENING, _CLOSING = range(6)


@dataclass(frozen=True)
class Code:
    # Each text's words, between boundaries.
    words: np.ndarray
    # For each word: where it starts and ends in its text.
    starts: np.ndarray
    ends: np.ndarray
    # For each text, the position of the boundary before it, and last that of the final one.
    firsts: np.ndarray
    # The hashes of the seeds that are no boilerplate, sorted, and the position at which each starts.
    seeds: np.ndarray
    seed_positions: np.ndarray
    # For each word: whether such a seed covers it.
    is_distinctive: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        batches = [_read(texts[start : start + TEXTS_AT_ONCE]) for start in range(0, len(texts), TEXTS_AT_ONCE)]
        last = np.zeros((3, 1), np.uint32)
        words, starts, ends = np.concatenate([*batches, last], axis=1)
        hashes, lengths = _hash_seeds(words)
        positions = np.flatnonzero(lengths).astype(np.int32)
        positions = positions[hashes[positions].argsort()]
        owners = np.cumsum(words == BOUNDARY, dtype=np.int32)
        positions = positions[_is_rare(hashes[positions], owners[positions])]
        has_seed = np.zeros(len(words), bool)
        has_seed[positions] = True
        firsts = np.flatnonzero(words == BOUNDARY)
        return cls(words, starts, ends, firsts, hashes[positions], positions, _covered(has_seed, lengths))

    @property
    def lengths(self) -> np.ndarray:
        """The number of words in each text."""
        return np.diff(self.firsts) - 1


def _read(texts: Sequence[str]) -> np.ndarray:
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return _split(characters, np.cumsum([0, *map(len, texts)]), *_alphabet())


@cache
def _alphabet() -> tuple[np.ndarray, np.ndarray]:
    """The kind and the lower case of each character of the Basic Multilingual Plane."""

    def kind_of(character: str) -> int:
        if HAN_CHARACTER.match(character):
            return _HAN
        if character.isalnum():
            return _LETTER if character.isalpha() else _DIGIT
        return _OPENING if character in "(（" else _CLOSING if character in ")）" else _OTHER

    characters = [chr(point) for point in range(2**16)]
    lower = [ord(character.lower()[0]) for character in characters]
    return np.array(list(map(kind_of, characters)), np.uint8), np.array(lower, np.uint32)


@numba.njit(nogil=True, cache=True)
def _split(characters: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """Rows of words, starts and ends. A borrower renumbers, so markers are left out and all numbers are one word."""
    found = np.zeros((3, len(characters) + len(offsets)), np.uint32)
    count = 0
    for text in range(len(offsets) - 1):
        points = np.minimum(characters[offsets[text] : offsets[text + 1]], 0xFFFF)
        count += 1
        end = 0
        while end < len(points):
            start, kind = end, kinds[points[end]]
            end += 1
            if kind != _LETTER and kind != _DIGIT and kind != _HAN:
                continue
            word = np.int64(lower[points[start]])
            is_number = kind == _DIGIT
            while kind != _HAN and end < len(points) and _LETTER <= kinds[points[end]] <= _DIGIT:
                word = (word * 0x01000193 + lower[points[end]]) & 0xFFFFFFFF
                is_number |= kinds[points[end]] == _DIGIT
                end += 1
            is_enclosed = start > 0 and end < len(points) and kinds[points[start - 1]] == _OPENING
            if is_enclosed and kinds[points[end]] == _CLOSING and end - start <= LONGEST_MARKER:
                continue
            if is_number and found[0, count - 1] == NUMBER:
                found[2, count - 1] = end
                continue
            found[0, count] = NUMBER if is_number else (word << 2 | (kind == _HAN) | 2**31) & 0xFFFFFFFF
            found[1, count], found[2, count] = start, end
            count += 1
    return found[:, :count].copy()


@numba.njit(nogil=True, cache=True)
def _hash_seeds(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position, the hash and the number of words of the seed that starts there, or 0."""
    hashes, lengths = np.zeros(len(words), np.int64), np.zeros(len(words), np.uint8)
    for start in range(len(words)):
        end = start
        size = 0
        mixed = np.int64(0)
        while size < SEED_SIZE and words[end] != BOUNDARY:
            mixed = (mixed + np.int64(words[end])) * 0x2545F4914F6CDD1D
            mixed ^= mixed >> 29
            size += 2 - (words[end] & 1)
            end += 1
        if size >= SEED_SIZE:
            hashes[start], lengths[start] = mixed, end - start
    return hashes, lengths


@numba.njit(nogil=True, cache=True)
def _is_rare(hashes: np.ndarray, owners: np.ndarray) -> np.ndarray:
    is_rare = np.zeros(len(hashes), np.bool_)
    start = 0
    for end in range(1, len(hashes) + 1):
        if end < len(hashes) and hashes[end] == hashes[start]:
            continue
        count = end - start
        if count <= MOST_PROVISIONS or (
            count <= MOST_OCCURRENCES and len(np.unique(owners[start:end])) <= MOST_PROVISIONS
        ):
            is_rare[start:end] = True
        start = end
    return is_rare


@numba.njit(nogil=True, cache=True)
def _covered(has_seed: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    is_covered = np.zeros(len(has_seed), np.bool_)
    for start in np.flatnonzero(has_seed):
        is_covered[start : start + lengths[start]] = True
    return is_covered

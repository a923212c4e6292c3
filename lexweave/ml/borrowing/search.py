"""The pairs of provisions of two codes that share passages."""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np

from lexweave.ml.borrowing.chaining import FEWEST_IN_RUNS, passages_in, runs_in
from lexweave.ml.borrowing.words import Code
from lexweave.ml.monitor import SILENT, Monitor

# A pair counts if one passage has so many distinctive words. In Chinese it takes twice as many characters.
LEAST_DISTINCTIVE = 18
# Fewer are enough for a short provision, of which this share is in the other. Its further passages need as many.
LEAST_IN_SHORT, SHARE_OF_SHORT = 7, 0.6
TEXTS_BETWEEN_REPORTS = 200


class Shared(NamedTuple):
    text: int
    other_text: int
    words: int
    distinctive: int
    # For each, in the order of the first text: the offsets of its start and end there, and in the other.
    passages: list[list[int]]


class Overlap(NamedTuple):
    pairs: list[Shared]
    # How many words of each code lie in any of their passages.
    words: int
    other_words: int


def overlap_of(code: Code, other: Code, monitor: Monitor = SILENT, message: str = "Comparing") -> Overlap:
    seed_ranges = np.zeros((len(code.words), 2), np.int32)
    seed_ranges[code.seed_positions, 0] = other.seeds.searchsorted(code.seeds, "left")
    seed_ranges[code.seed_positions, 1] = other.seeds.searchsorted(code.seeds, "right")
    is_shared, other_is_shared = np.zeros(len(code.words), bool), np.zeros(len(other.words), bool)
    lengths, other_lengths = code.lengths, other.lengths
    pairs = []
    for text in range(len(lengths)):
        if text % TEXTS_BETWEEN_REPORTS == 0:
            monitor.progress(text / len(lengths), message)
        first, last = code.firsts[text : text + 2]
        runs = runs_in(first, last, code.words, other.words, seed_ranges, other.seed_positions)
        for other_text, between in _by_other_text(runs, other.firsts, lengths[text], other_lengths):
            passages = passages_in(between, code.words, other.words, code.is_distinctive, other.is_distinctive)
            passages = _worth_showing(passages, code, min(lengths[text], other_lengths[other_text]))
            if not len(passages):
                continue
            for start, end, other_start, other_end in passages[:, :4].tolist():
                is_shared[start:end] = other_is_shared[other_start:other_end] = True
            words, distinctive = passages[:, 4:].sum(axis=0).tolist()
            pairs.append(Shared(text, other_text, words, distinctive, _offsets(passages, code, other)))
    return Overlap(pairs, int(is_shared.sum()), int(other_is_shared.sum()))


def _by_other_text(
    runs: np.ndarray, other_firsts: np.ndarray, length: int, other_lengths: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    owners = other_firsts.searchsorted(runs[:, 1]) - 1
    order = np.lexsort((runs[:, 0], owners))
    runs, owners = runs[order], owners[order]
    for start, end in _promising(runs, owners, length, other_lengths):
        yield int(owners[start]), runs[start:end]


@numba.njit(nogil=True, cache=True)
def _promising(runs: np.ndarray, owners: np.ndarray, length: int, other_lengths: np.ndarray) -> list[tuple[int, int]]:
    """The ranges of runs that have enough words for a pair. Most pairs of provisions share only one phrase."""
    ranges = []
    start = 0
    for end in range(1, len(runs) + 1):
        if end < len(runs) and owners[end] == owners[start]:
            continue
        shorter = min(length, other_lengths[owners[start]])
        if runs[start:end, 2].sum() >= max(min(LEAST_DISTINCTIVE, SHARE_OF_SHORT * shorter / 2), FEWEST_IN_RUNS):
            ranges.append((start, end))
        start = end
    return ranges


def _worth_showing(passages: np.ndarray, code: Code, shorter: int) -> np.ndarray:
    if not len(passages):
        return passages
    is_chinese = code.words[passages[:, 0]] & 1
    distinctive = passages[:, 5] / (1 + is_chinese)
    kept = passages[distinctive >= LEAST_IN_SHORT]
    if distinctive.max() >= LEAST_DISTINCTIVE or kept[:, 4].sum() >= SHARE_OF_SHORT * shorter:
        return kept[kept[:, 0].argsort()]
    return passages[:0]


def _offsets(passages: np.ndarray, code: Code, other: Code) -> list[list[int]]:
    starts, ends, other_starts, other_ends = passages[:, :4].T
    offsets = code.starts[starts], code.ends[ends - 1], other.starts[other_starts], other.ends[other_ends - 1]
    return np.column_stack(offsets).tolist()

"""Local alignment by seed and chain: runs of the same words are joined across small differences, and then extended.

A run is a row of its start in the first code, its start in the second, and its length. No provision is compared with
another unless they share a seed, which is why the time grows with the text and not with its square.
"""

import numba
import numpy as np

from lexweave.ml.borrowing.words import BOUNDARY

# In words: the most that may lie between two runs of a passage, and that are tried beyond its ends.
LONGEST_GAP, REACH = 40, 24
# A matching word gains 1.
GAP_COST, MISMATCH_COST = 0.3, 0.7
# A run may follow any of so many before it.
PREDECESSORS = 60
# Chains with fewer words in their runs are not worth filling in.
FEWEST_IN_RUNS = 6


@numba.njit(nogil=True, cache=True)
def runs_in(
    first: int,
    last: int,
    words: np.ndarray,
    other_words: np.ndarray,
    seed_ranges: np.ndarray,
    other_positions: np.ndarray,
) -> np.ndarray:
    """The longest runs around the seeds from `first` to `last`, each once, in the order of their seeds.

    `seed_ranges` has for each position the part of `other_positions` that has its seed.
    """
    runs = np.empty(((seed_ranges[first:last, 1] - seed_ranges[first:last, 0]).sum(), 3), np.int64)
    count = 0
    for seed in range(first, last):
        for other_seed in other_positions[seed_ranges[seed, 0] : seed_ranges[seed, 1]]:
            start = seed
            other_start = np.int64(other_seed)
            is_new = True
            while is_new and words[start - 1] != BOUNDARY and words[start - 1] == other_words[other_start - 1]:
                start -= 1
                other_start -= 1
                # An earlier seed has found this run.
                is_new = seed_ranges[start, 0] == seed_ranges[start, 1]
            if not is_new:
                continue
            length = seed - start
            while words[start + length] != BOUNDARY and words[start + length] == other_words[other_start + length]:
                length += 1
            runs[count, 0] = start
            runs[count, 1] = other_start
            runs[count, 2] = length
            count += 1
    return runs[:count]


@numba.njit(nogil=True, cache=True)
def passages_in(
    runs: np.ndarray,
    words: np.ndarray,
    other_words: np.ndarray,
    is_distinctive: np.ndarray,
    other_is_distinctive: np.ndarray,
) -> np.ndarray:
    """The passages of two provisions, the best first, none overlapping in either. `runs` are in order of their starts.

    A passage is a row of its start and end in each code, its matching words, and how many of them are distinctive.
    """
    scores, previous = _chain(runs)
    passages = np.empty((len(runs), 6), np.int64)
    count = 0
    is_used = np.zeros(len(runs), np.bool_)
    for best in np.argsort(-scores):
        if is_used[best] or _overlaps(passages[:count], runs[best], runs[best]):
            continue
        start, other_start, length = runs[best]
        end, other_end = start + length, other_start + length
        matched = length
        distinctive = (is_distinctive[start:end] & other_is_distinctive[other_start:other_end]).sum()
        is_used[best] = True
        earlier = previous[best]
        while earlier >= 0 and not is_used[earlier] and not _overlaps(passages[:count], runs[earlier], runs[best]):
            is_used[earlier] = True
            before, other_before = runs[earlier, 0], runs[earlier, 1]
            length = min(runs[earlier, 2], start - before, other_start - other_before)
            stop, other_stop = before + length, other_before + length
            matched += length + _common_words(words[stop:start], other_words[other_stop:other_start])
            distinctive += (is_distinctive[before:stop] & other_is_distinctive[other_before:other_stop]).sum()
            start = before
            other_start = other_before
            earlier = previous[earlier]
        if matched < FEWEST_IN_RUNS:
            continue
        passage = passages[count]
        passage[0] = start
        passage[1] = end
        passage[2] = other_start
        passage[3] = other_end
        passage[4], passage[5] = matched, distinctive
        _extend(passage, passages[:count], words, other_words)
        count += 1
    return passages[:count]


@numba.njit(nogil=True, cache=True)
def _chain(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each run, the score of the best chain that ends with it, and the run before it there."""
    scores, previous = runs[:, 2].astype(np.float64), np.full(len(runs), -1)
    for run in range(len(runs)):
        for earlier in range(max(run - PREDECESSORS, 0), run):
            step, other_step = runs[run, 0] - runs[earlier, 0], runs[run, 1] - runs[earlier, 1]
            gap, overlap = max(step, other_step) - runs[earlier, 2], runs[earlier, 2] - min(step, other_step)
            if step <= 0 or other_step <= 0 or gap > LONGEST_GAP:
                continue
            score = scores[earlier] + runs[run, 2] - max(overlap, 0) - GAP_COST * max(gap, 0)
            if score > scores[run]:
                scores[run], previous[run] = score, earlier
    return scores, previous


@numba.njit(nogil=True, cache=True)
def _overlaps(passages: np.ndarray, first_run: np.ndarray, last_run: np.ndarray) -> bool:
    """Whether what lies from one run to the end of another is partly in a passage, in either code."""
    for passage in passages:
        for side in range(2):
            if first_run[side] < passage[2 * side + 1] and passage[2 * side] < last_run[side] + last_run[2]:
                return True
    return False


@numba.njit(nogil=True, cache=True)
def _common_words(words: np.ndarray, other_words: np.ndarray) -> int:
    """The length of their longest common subsequence."""
    lengths = np.zeros((len(words) + 1, len(other_words) + 1), np.int64)
    for row in range(len(words)):
        for column in range(len(other_words)):
            with_both = lengths[row, column] + (words[row] == other_words[column])
            lengths[row + 1, column + 1] = max(with_both, lengths[row, column + 1], lengths[row + 1, column])
    return lengths[-1, -1]


@numba.njit(nogil=True, cache=True)
def _extend(passage: np.ndarray, others: np.ndarray, words: np.ndarray, other_words: np.ndarray) -> None:
    """Moves each end out as far as the words there gain more than they cost."""
    for edge in range(2):
        beyond = _beyond(words, passage[edge], edge, others[:, 1 - edge])
        other_beyond = _beyond(other_words, passage[2 + edge], edge, others[:, 3 - edge])
        scores = np.zeros((len(beyond) + 1, len(other_beyond) + 1))
        scores[:, 0] = -MISMATCH_COST * np.arange(len(beyond) + 1)
        scores[0, :] = -MISMATCH_COST * np.arange(len(other_beyond) + 1)
        for row in range(len(beyond)):
            for column in range(len(other_beyond)):
                with_both = scores[row, column] + (1 if beyond[row] == other_beyond[column] else -MISMATCH_COST)
                with_one = max(scores[row, column + 1], scores[row + 1, column]) - MISMATCH_COST
                scores[row + 1, column + 1] = max(with_both, with_one)
        taken, other_taken = divmod(scores.argmax(), scores.shape[1])
        direction = 1 if edge else -1
        passage[edge] += direction * taken
        passage[2 + edge] += direction * other_taken
        passage[4] += _common_words(beyond[:taken], other_beyond[:other_taken])


@numba.njit(nogil=True, cache=True)
def _beyond(words: np.ndarray, position: int, is_end: int, facing_edges: np.ndarray) -> np.ndarray:
    """The words outside an edge, the nearest first, up to the end of the text or to another passage."""
    found = np.empty(REACH, words.dtype)
    count = 0
    while count < REACH and not (facing_edges == position).any():
        word = words[position if is_end else position - 1]
        if word == BOUNDARY:
            break
        found[count] = word
        count += 1
        position += 1 if is_end else -1
    return found[:count]

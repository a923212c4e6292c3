"""Rising numbers with gaps between them, so that an insertion changes no number but its own."""

from bisect import bisect_left
from collections.abc import Sequence

# It leaves room for a whole code between two provisions, and 30 million of them stay exact in JavaScript.
GAP = 2**28
# When neighbours have to make room, they make this much, so that the next insertion there finds some.
LEAST_NEW_GAP = 2**10


def spread(old: Sequence[int | None]) -> list[int]:
    """A number for each item, rising. As many as possible keep their old one."""
    kept = _longest_rising(old)
    numbers: list[int] = []
    while len(numbers) < len(old):
        if (number := kept[len(numbers)]) is not None:
            numbers.append(number)
            continue
        start, end, step = _room(numbers, kept)
        del numbers[start:]
        below = numbers[-1] if numbers else 0
        numbers += range(below + step, below + step * (end - start + 1), step)
    return numbers


def _room(numbers: Sequence[int], kept: Sequence[int | None]) -> tuple[int, int, int]:
    """The stretch to number anew, which holds the next item, and the gap within it."""
    start = end = len(numbers)
    reach, least = 1, 1
    while True:
        while end < len(kept) and kept[end] is None:
            end += 1
        if end >= len(kept):
            return start, len(kept), GAP
        room = (kept[end] or 0) - (numbers[start - 1] if start else 0)
        if (step := room // (end - start + 1)) >= least:
            return start, end, step
        start, end = max(start - reach, 0), end + reach
        reach, least = 2 * reach, LEAST_NEW_GAP


def _longest_rising(old: Sequence[int | None]) -> list[int | None]:
    """None in place of each number that is not in the longest rising subsequence."""
    # For each length, the least number that ends a subsequence of it, and that number's index.
    ends: list[int] = []
    end_indexes: list[int] = []
    previous: dict[int, int | None] = {}
    for index, number in enumerate(old):
        if number is not None:
            length = bisect_left(ends, number)
            previous[index] = end_indexes[length - 1] if length else None
            ends[length : length + 1] = [number]
            end_indexes[length : length + 1] = [index]
    kept: list[int | None] = [None] * len(old)
    link = end_indexes[-1] if end_indexes else None
    while link is not None:
        kept[link] = old[link]
        link = previous[link]
    return kept

"""Which provisions of a new edition are old ones under another id."""

import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from lexweave.ml.text.tokens import UNIT

# "Repealed." says nothing of which provision it is.
FEWEST_WORDS, SHORT_TEXT = 5, 60
# Jaccard similarities of pairs of words: to be the same provision anywhere, and right after one that moved along.
ALIKE, ALIKE_IN_LINE = 0.5, 0.2
# Added for the same heading, and for the same id.
HEADING_BONUS, STAYING_BONUS = 0.3, 0.05
# Candidates share their heading or one of this many pairs, unless too many have it.
SKETCH = 24
MOST_SHARING = 50
CANDIDATES = 5


class Wording(NamedTuple):
    heading: str
    text: str

    @property
    def words(self) -> list[str]:
        """A short text needs its heading to be told from others."""
        return UNIT.findall((f"{self.heading} {self.text}" if 0 < len(self.text) < SHORT_TEXT else self.text).lower())


def renumbered(old: Mapping[str, Wording], new: Mapping[str, Wording]) -> dict[str, str]:
    """From an id in `new` to another in `old`. Both are by id, in document order, without the unchanged."""
    matched = _with_the_same_words(old, new)
    taken = set(matched.values())
    before = {key: pairs for key, wording in old.items() if key not in taken and (pairs := _pairs(wording))}

    def likeness(key: str, earlier: str, pairs: set[int]) -> float:
        is_namesake = bool(new[key].heading) and new[key].heading.casefold() == old[earlier].heading.casefold()
        return _jaccard(pairs, before[earlier]) + HEADING_BONUS * is_namesake + STAYING_BONUS * (earlier == key)

    open_ones = {key: wording for key, wording in new.items() if key not in matched}
    scored = [(-likeness(*candidate), *candidate[:2]) for candidate in _candidates(before, old, open_ones)]
    for negated, key, earlier in sorted(scored):
        if -negated >= ALIKE and key not in matched and earlier not in taken:
            matched[key] = earlier
            taken.add(earlier)
    following = dict(pairwise(old))
    for previous, key in pairwise(new):
        earlier = following.get(matched.get(previous, previous), "")
        is_open = matched.get(previous, previous) != previous and key not in matched and earlier not in taken
        if is_open and earlier in before and likeness(key, earlier, _pairs(new[key])) >= ALIKE_IN_LINE:
            matched[key] = earlier
            taken.add(earlier)
    return {key: earlier for key, earlier in matched.items() if key != earlier}


def _with_the_same_words(old: Mapping[str, Wording], new: Mapping[str, Wording]) -> dict[str, str]:
    """Where several have the same words, they pair off in order."""
    sides: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, wordings in enumerate((new, old)):
        for key, wording in wordings.items():
            if len(words := wording.words) >= FEWEST_WORDS:
                sides[hash(tuple(words))][side].append(key)
    return {
        key: was for keys, were in sides.values() if len(keys) == len(were) for key, was in zip(keys, were, strict=True)
    }


def _candidates(
    before: Mapping[str, set[int]], old: Mapping[str, Wording], new: Mapping[str, Wording]
) -> Iterator[tuple[str, str, set[int]]]:
    """A new id, an old one, and the new one's pairs of words."""
    holders: dict[int | str, list[str]] = defaultdict(list)
    for key, pairs in before.items():
        for mark in _marks(old[key], pairs):
            holders[mark].append(key)
    for key, wording in new.items():
        pairs = _pairs(wording)
        sharing = (holders[mark] for mark in _marks(wording, pairs))
        votes = Counter(earlier for keys in sharing if len(keys) <= MOST_SHARING for earlier in keys)
        for earlier in {*dict(votes.most_common(CANDIDATES)), *([key] if key in before else [])} if pairs else ():
            yield key, earlier, pairs


def _marks(wording: Wording, pairs: set[int]) -> list[int | str]:
    return [*heapq.nsmallest(SKETCH, pairs), *filter(None, [wording.heading.casefold()])]


def _pairs(wording: Wording) -> set[int]:
    words = wording.words
    return {zlib.crc32(f"{a} {b}".encode()) for a, b in pairwise(words)} if len(words) >= FEWEST_WORDS else set()


def _jaccard(a: set[int], b: set[int]) -> float:
    shared = len(a & b)
    return shared / max(len(a) + len(b) - shared, 1)

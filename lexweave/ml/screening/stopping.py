"""How many relevant provisions are still unread, and whether the reading can stop. A page may call all of this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.screening.urns import chance_of_at_most, first_where

RECALL = 0.8
CONFIDENCE = 0.95
# The finds that a tested stretch of reading may hold: 0, 1, 2, 4, 8 and so on.
STRETCH_FINDS = np.array([0, *2 ** np.arange(24)])
# The test is made on several stretches and after every batch, so each is held to a stricter level.
STRICTNESS = 4
FEWEST_TO_EXTRAPOLATE = 10


@dataclass(frozen=True)
class Estimate:
    """What the order of the finds says. It holds if the reading went likeliest first, or at random."""

    read: int
    found: int
    total: int
    target_recall: float
    confidence: float
    # Bounds at that confidence.
    missed_at_most: int
    recall_at_least: float
    # A rough extrapolation of the curve of finds, with no guarantee. None until the curve has begun to flatten.
    likely_missed: int | None
    # Whether the bound on recall has reached the target, or nothing is left to read.
    can_stop: bool
    # How many more must be read before stopping, if none of them is relevant.
    more_to_read: int
    read_since_last_find: int

    @property
    def unread(self) -> int:
        return self.total - self.read


@dataclass(frozen=True)
class SampleEstimate:
    """What a random sample of the unread says. It assumes nothing about the ranking."""

    # With the sample's finds, which are no longer missed.
    found: int
    confidence: float
    likely_missed: int
    # Each is a one-sided bound at that confidence.
    missed_at_least: int
    missed_at_most: int
    recall_at_least: float


def estimate(finds: Sequence[bool], total: int, recall: float = RECALL, confidence: float = CONFIDENCE) -> Estimate:
    """`finds` says of each provision, in the order of reading, whether it was relevant. `total` includes the unread."""
    _check_shares(recall, confidence)
    read = len(finds)
    if total < read:
        raise InvalidInput("More provisions were read than there are.")
    positions = np.flatnonzero(np.asarray(finds, dtype=bool)) + 1
    found = len(positions)
    unread = total - read
    too_many = too_many_missed(found, recall)
    missed_at_most = first_where(lambda missed: ruled_out(missed + 1, positions, read, total, confidence), unread)
    more_to_read = first_where(lambda more: ruled_out(too_many, positions, read + more, total, confidence), unread)
    likely_missed = _extrapolated(positions, read, total)
    return Estimate(
        read=read,
        found=found,
        total=total,
        target_recall=recall,
        confidence=confidence,
        missed_at_most=missed_at_most,
        recall_at_least=_recall(found, missed_at_most),
        likely_missed=None if likely_missed is None else min(likely_missed, missed_at_most),
        can_stop=missed_at_most < too_many,
        more_to_read=more_to_read,
        read_since_last_find=read - int(positions.max(initial=0)),
    )


def estimate_from_sample(
    sample: Sequence[bool], found: int, unread: int, confidence: float = CONFIDENCE
) -> SampleEstimate:
    """`found` and `unread` are as they were when the sample was drawn. Its size must have been fixed beforehand."""
    _check_shares(confidence)
    drawn = len(sample)
    if not 0 < drawn <= unread:
        raise InvalidInput("A sample needs at least one provision, and no more than were unread.")
    hits = sum(map(bool, sample))
    left = unread - drawn

    def chance(at_most: int, missed: int) -> float:
        return chance_of_at_most(at_most, drawn, hits + missed, unread)[0] if at_most >= 0 else 0

    missed_at_most = first_where(lambda missed: chance(hits, missed + 1) <= 1 - confidence, left - 1)
    return SampleEstimate(
        found=found + hits,
        confidence=confidence,
        likely_missed=round(hits / drawn * left),
        missed_at_least=first_where(lambda missed: chance(hits - 1, missed) < confidence, left - 1),
        missed_at_most=missed_at_most,
        recall_at_least=_recall(found + hits, missed_at_most),
    )


def sample_size(found: int, unread: int, recall: float = RECALL, confidence: float = CONFIDENCE) -> int:
    """The smallest random sample of the unread that shows this recall, if nothing in it is relevant."""
    _check_shares(recall, confidence)
    too_many = too_many_missed(found, recall)
    if too_many > unread:
        return 0
    return first_where(lambda drawn: chance_of_at_most(0, drawn, too_many, unread)[0] <= 1 - confidence, unread)


def ruled_out(missed: int, positions: np.ndarray, read: int, total: int, confidence: float) -> bool:
    """Whether some last stretch of the reading had too few finds for this many still to be unread.

    `positions` are those of the finds, counted from 1. A stretch is taken as a random draw from what was unread when it
    began. A ranking that is better than chance finds more than such a draw would, so the test errs towards reading on.
    """
    if missed > total - read:
        return True
    found = len(positions)
    stretch_finds = np.append(STRETCH_FINDS[found > STRETCH_FINDS], found)
    read_before = np.append(0, positions)[found - stretch_finds]
    chances = chance_of_at_most(stretch_finds, read - read_before, stretch_finds + missed, total - read_before)
    return bool(chances.min() <= (1 - confidence) / STRICTNESS)


def _extrapolated(positions: np.ndarray, read: int, total: int) -> int | None:
    """Supposes that each doubling of the reading brings the same fraction of the finds of the doubling before."""
    if read == total:
        return 0
    earlier, later = np.diff(np.searchsorted(positions, [read / 4, read / 2, read], side="right"))
    fraction = (later + 1) / (earlier + 1)
    if len(positions) < FEWEST_TO_EXTRAPOLATE or fraction >= 1:
        return None
    doublings = math.log2(total / read)
    return round(later * fraction * (1 - fraction**doublings) / (1 - fraction))


def too_many_missed(found: int, recall: float) -> int:
    """The fewest missed provisions that put recall below the target. In floats, 8 found of 10 would be below 0.8."""
    return math.floor(found / Fraction(str(recall))) - found + 1


def _recall(found: int, missed: int) -> float:
    return found / (found + missed) if missed else 1.0


def _check_shares(*shares: float) -> None:
    if not all(0 < share < 1 for share in shares):
        raise InvalidInput("Recall and confidence must be between 0 and 1.")

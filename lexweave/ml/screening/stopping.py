"""How many relevant provisions are still unread, and whether the reading can stop. A page may call all of this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.screening.urns import chance_of_at_most, first_where, log_arrangements

RECALL = 0.8
CONFIDENCE = 0.95
# How far the rate of finds may have fallen below that of a random order, as shares of it. Each is tried.
SLOWDOWNS = np.array([[0.01], [0.05], [0.15], [0.35], [0.65]])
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
    """Whether finds have become too rare for this many still to be unread. `positions` are theirs, counted from 1.

    If that many were unread, a ranking that is no worse than chance would go on finding them at least as fast as a
    random order. Against that stand the likelihood ratios of a slower rate, which sets in at the start or after some
    find. Their mean is a supermartingale, so by Ville's inequality it seldom grows large, however often one looks.
    """
    if missed > total - read:
        return True
    # Each of these has an entry for the gap before the first find, and for the gap after each.
    later_finds = np.arange(len(positions), -1, -1)
    relevant = missed + later_finds
    unread = total - np.append(0, positions)
    gaps = np.diff(positions, prepend=0, append=read + 1) - 1
    gap_ratios = log_arrangements(unread - SLOWDOWNS * relevant, gaps) - log_arrangements(unread - relevant, gaps)
    log_ratios = np.cumsum(gap_ratios[:, ::-1], axis=1)[:, ::-1] + later_finds * np.log(SLOWDOWNS)
    # The slower rate could set in before any of the relevant provisions, including those that are still to come.
    alternatives = len(SLOWDOWNS) * relevant[0]
    return bool(np.logaddexp.reduce(log_ratios, axis=None) >= math.log(alternatives / (1 - confidence)))


def _extrapolated(positions: np.ndarray, read: int, total: int) -> int | None:
    """Supposes that each doubling of the reading brings the same fraction of the finds of the doubling before."""
    if read == total:
        return 0
    first, second, last = np.diff(np.searchsorted(positions, [read / 8, read / 4, read / 2, read], side="right"))
    fraction = (second + last + 1) / (first + second + 1)
    if len(positions) < FEWEST_TO_EXTRAPOLATE or fraction >= 1:
        return None
    doublings = math.log2(total / read)
    return round(last * fraction * (1 - fraction**doublings) / (1 - fraction))


def too_many_missed(found: int, recall: float) -> int:
    """The fewest missed provisions that put recall below the target. In floats, 8 found of 10 would be below 0.8."""
    return math.floor(found / Fraction(str(recall))) - found + 1


def _recall(found: int, missed: int) -> float:
    return found / (found + missed) if missed else 1.0


def _check_shares(*shares: float) -> None:
    if not all(0 < share < 1 for share in shares):
        raise InvalidInput("Recall and confidence must be between 0 and 1.")

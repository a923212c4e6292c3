"""The hypergeometric distribution, as much of it as stopping needs. `scipy.stats` is too slow for a page."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln


def chance_of_at_most(finds: ArrayLike, drawn: ArrayLike, relevant: ArrayLike, size: ArrayLike) -> np.ndarray:
    """For each urn of `size` provisions, the chance that those drawn hold no more than `finds` of its relevant ones."""
    columns = np.broadcast_arrays(*(np.atleast_1d(column) for column in (finds, drawn, relevant, size)))
    outcomes = columns[0] + 1
    starts = np.cumsum(outcomes) - outcomes
    hits = np.arange(outcomes.sum()) - np.repeat(starts, outcomes)
    draws, wanted, sizes = (np.repeat(column, outcomes) for column in columns[1:])
    log_chances = _log_choose(wanted, hits) + _log_choose(sizes - wanted, draws - hits) - _log_choose(sizes, draws)
    return np.minimum(np.add.reduceat(np.exp(log_chances), starts), 1)


def first_where(holds: Callable[[int], bool], last: int) -> int:
    """The least of 0 to `last` from which a condition holds, or `last + 1`."""
    return bisect_left(range(last + 1), True, key=holds)


def log_arrangements(count: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """The log of count * (count - 1) * ..., with `drawn` factors. The count need not be whole."""
    return gammaln(count + 1) - gammaln(count - drawn + 1)


def _log_choose(count: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    # The poles of the gamma function make this minus infinity where more are chosen than there are.
    return log_arrangements(count, chosen) - gammaln(chosen + 1)

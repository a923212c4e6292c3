"""Finding the options of a multiple choice in cells that list them."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from lexweave.formats.questions import MAX_OPTIONS
from lexweave.formats.record import MAX_NAME_LENGTH


def can_be_options(options: Sequence[str]) -> bool:
    are_distinct = len({option.casefold() for option in options}) == len(options)
    return are_distinct and len(options) <= MAX_OPTIONS and all(len(option) <= MAX_NAME_LENGTH for option in options)


def split_list(separator: str, text: str) -> list[str]:
    """An option begins with no small letter, so "Yes, for adults" is one."""
    return re.split(rf"{separator}(?![a-z])", text)


def options_between(separator: str, distinct: Sequence[str]) -> list[str]:
    """Empty unless the values are lists of the same options. Those come in the order that the lists have."""
    lists = [split_list(separator, text) for text in distinct]
    entries = [entry for listed in lists for entry in listed]
    if len(set(entries)) == len(entries) or not can_be_options(list(set(entries))):
        return []
    order = TopologicalSorter[str]({entry: [] for entry in entries})
    for listed in lists:
        for earlier, later in pairwise(listed):
            order.add(later, earlier)
    try:
        return list(order.static_order())
    except CycleError:
        return list(dict.fromkeys(entries))

"""The periods that one file gives for one cell."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

from lexweave.errors import InvalidInput

if TYPE_CHECKING:
    from lexweave.formats.surveys import AnswerRow

DAY = timedelta(days=1)


def in_sequence(rows: Sequence["AnswerRow"]) -> list["AnswerRow"]:
    """The earliest first. A dated row with no last day ends where the next begins, and overlaps are refused.

    As in LawAtlas, a row may end on the day on which the next begins. The later one holds on that day.
    """
    ordered = sorted(rows, key=lambda row: row.effective or date.min)
    closed = []
    for earlier, later in pairwise(ordered):
        if later.effective is None or later.effective == earlier.effective:
            raise InvalidInput(f"{later.where}: the same cell as {earlier.where}, with other content.")
        if earlier.effective is None and earlier.until is None:
            raise InvalidInput(f'{earlier.where}: it has no "effective", but {later.where} dates the same cell.')
        if earlier.until and earlier.until > later.effective:
            raise InvalidInput(
                f"{later.where}: its period overlaps that of {earlier.where}. It begins on {later.effective}, and "
                f"the other holds through {earlier.until}."
            )
        closed.append(
            earlier
            if earlier.until
            else replace(earlier, until=later.effective - DAY, until_dating=later.effective_dating)
        )
    return closed + ordered[-1:]

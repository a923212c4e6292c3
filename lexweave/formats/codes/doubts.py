"""A sign that a file was misread, and the row at which it shows."""

import re
from enum import StrEnum
from typing import NamedTuple

from lexweave.formats.codes.corrections import designation_of
from lexweave.formats.provisions import ProvisionRow

LONGEST_NAME = 60
_GONE = re.compile(
    r"""\b(?:repealed|reserved|omitted|renumbered|transferred|expired|vacant|deleted|spent|revoked|superseded
    |abrogée?s?|aufgehoben|weggefallen|derogad[oa]s?)\b|删去|废止|\*\ ?\*\ ?\*""",
    re.IGNORECASE | re.VERBOSE,
)


class Kind(StrEnum):
    """The gravest first."""

    NO_SECTION = "no section"
    CONTENTS = "contents"
    HUGE = "huge section"
    SWALLOWED = "section inside another"
    EMPTY = "empty division"
    BACKWARDS = "number goes back"
    REPEATED = "repeated number"
    GAP = "gap"


class Doubt(NamedTuple):
    kind: Kind
    message: str
    # Its index among the rows that were read.
    row: int


def is_said_to_be_gone(row: ProvisionRow) -> bool:
    """Such a row has no law, and may stand for a whole range of numbers."""
    return bool(_GONE.search(f"{row.heading} {row.text[:LONGEST_NAME] or row.history}"))


def name_of(row: ProvisionRow) -> str:
    if not row.number:
        return f"“{(row.heading or row.text or row.level)[:LONGEST_NAME]}”"
    return designation_of(row.level, row.number)

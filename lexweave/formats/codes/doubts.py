"""A sign that a file was misread, and the row at which it shows."""

from enum import StrEnum
from typing import NamedTuple

from lexweave.formats.codes.numerals import chinese_designation
from lexweave.formats.provisions import ProvisionRow

LONGEST_NAME = 60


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


def name_of(row: ProvisionRow) -> str:
    if not row.number:
        return f"“{(row.heading or row.text or row.level)[:LONGEST_NAME]}”"
    if chinese := chinese_designation(row.level, row.number):
        return chinese
    return f"§ {row.number}" if row.level == "section" else f"{row.level.capitalize()} {row.number}".strip()

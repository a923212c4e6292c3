"""What a reader makes of one file, and what it passed over."""

from collections import Counter
from dataclasses import dataclass, field

from lexweave.formats.codes.accounting import Ledger
from lexweave.formats.record import MAX_NAME_LENGTH

# The levels that hold the words of the law, and that courts cite.
UNITS = frozenset(["section", "article", "rule", "regulation", "条"])
# What is attached to a law, and numbers its provisions anew.
SCHEDULES = frozenset(["schedule", "annex"])


def code_name(title: str) -> str:
    """A title that is too long loses its middle, since its end has the year."""
    half = MAX_NAME_LENGTH // 2
    return title if len(title) <= MAX_NAME_LENGTH else f"{title[:half]}…{title[1 - half :]}"


@dataclass(eq=False)
class Node:
    level: str = ""
    number: str = ""
    heading: str = ""
    # A subsection has a tab for each level that it lies below the first.
    lines: list[str] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    # The source's own, if it has any.
    id: str = ""
    # The publisher's history notes and source credits.
    history: list[str] = field(default_factory=list)
    # Where it begins in a file that has pages. The first is 1.
    page: int = 0
    # That file, where its document is made of several.
    file: str = ""
    # The fields of its row about which the file is silent, so that they keep their stored values.
    absent: frozenset[str] = frozenset()


@dataclass
class Document:
    source: str
    nodes: list[Node]
    # As far as the file says.
    jurisdiction: str = ""
    code: str = ""
    edition: str = ""
    # Its place among the other files, where it states one.
    order: str = ""
    # The day from which it says that this text is law, as 2021-07-01.
    effective: str = ""
    # `edition` is the day on which the file was made or released, which says only in which year it was law.
    is_edition_a_timestamp: bool = False


@dataclass
class Findings:
    formats: Counter[str] = field(default_factory=Counter)
    # What may have been law, each with its place and cause.
    skipped: list[str] = field(default_factory=list)
    # What is the publisher's and not the legislature's, such as case notes.
    left_out: Counter[str] = field(default_factory=Counter)
    # Its words, where no markup but only a line such as "Case Notes" said so.
    quoted: list[str] = field(default_factory=list)
    # History notes and source credits that are kept apart from the text.
    history_notes: int = 0
    words: Ledger = field(default_factory=Ledger)
    # What a reader is unsure of, each with its file.
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, reason: str, text: str) -> None:
        self.left_out[reason] += 1
        self.words.leave_out(reason, text)

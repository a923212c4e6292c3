"""The parts of a code that publishers ship one at a time: its titles or books, or else its topmost divisions."""

import re
from typing import NamedTuple

from lexweave.formats.codes.documents import UNITS
from lexweave.statutes.importing.state import Planned
from lexweave.statutes.models import Provision

VOLUMES = frozenset(["title", "book", "编"])
_TITLE_IN_NUMBER = re.compile(r"(\d+[A-Za-z]?)[-.:]\d")


class Part(NamedTuple):
    code: str
    # None for sections that stand under no division.
    top: Planned | None
    # Such sections may still say which title they are in, as 30-3-1 does.
    title_number: str = ""

    @property
    def is_volume(self) -> bool:
        """Whether files may lack it only because it is shipped by itself. A chapter that an edition lacks is gone."""
        if self.top is None:
            return bool(self.title_number)
        words = self.top.words
        return words.level in VOLUMES or not words.number

    def __str__(self) -> str:
        if self.top is None:
            return f"Title {self.title_number}" if self.title_number else "the sections under no heading"
        return Provision(**self.top.words._asdict()).title


def part_of(provision: Planned) -> Part | None:
    """None for the node that stands for the whole code."""
    path = provision.with_ancestors()
    if path[0].words.level == "code":
        del path[0]
    if not path:
        return None
    # Some codes group their titles in divisions.
    top = next((node for node in path[:2] if node.words.level in VOLUMES), path[0])
    if top is provision and top.words.text and top.words.level in UNITS | {""}:
        title = _TITLE_IN_NUMBER.match(top.words.number)
        return Part(provision.code.name, None, title[1] if title else "")
    return Part(provision.code.name, top)


def parts_held(provisions: list[Planned]) -> set[Part]:
    """A division that the files only name, above the one title that they hold, is not among them."""
    parents = {provision.parent for provision in provisions}
    return {part for provision in provisions if provision not in parents and (part := part_of(provision))}

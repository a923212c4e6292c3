"""A citation as someone wrote it, before it is looked up."""

import re
from collections.abc import Callable
from typing import NamedTuple

# Whether a loaded law or jurisdiction has this name. Users choose names that no rule would take for a law's.
IsName = Callable[[str], bool]


class WrittenCitation(NamedTuple):
    """One member of a list. `start` and `end` are those of the whole list, with its law."""

    start: int
    end: int
    number: str
    pinpoint: str = ""
    law: str = ""
    title: str = ""
    level: str = "section"
    # The other end of a range.
    last: str = ""
    # After §§, "10-11" is one section if the law has it, and otherwise two.
    may_be_range: bool = False
    # Of the version whose numbers it uses, as in 《刑法》（1979年）.
    year: int | None = None

    def ends(self) -> tuple[str, str] | None:
        if self.last:
            return self.number, self.last
        parts = self.number.split("-")
        if not self.may_be_range or len(parts) % 2:
            return None
        first, last = "-".join(parts[: len(parts) // 2]), "-".join(parts[len(parts) // 2 :])
        # "1981-83" leaves out what both ends share.
        if re.fullmatch(r"\d{2,}", last) and first.isdigit() and len(last) < len(first):
            last = first[: -len(last)] + last
        return first, last

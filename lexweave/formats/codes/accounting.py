"""Where the words of a file went: into the law, into a kept note, or out, with a reason."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from lexweave.formats.provisions import ProvisionRow
from lexweave.ml.text.tokens import HAN

# Chinese has no spaces, so each character counts.
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Shares(NamedTuple):
    """Numbers of words. They add up to those of the files."""

    law: int
    notes: int
    # By reason.
    left_out: dict[str, int]
    # Words of the files that are none of these. There should be none.
    lost: Counter[str]

    @property
    def total(self) -> int:
        return self.law + self.notes + sum(self.left_out.values()) + self.lost.total()


@dataclass
class Ledger:
    """A reader enters all the words of its file before it looks at their structure, and then each that it leaves out.

    Words are compared as a bag, so that the ledger takes no more memory than the file's vocabulary.
    """

    _unsettled: Counter[str] = field(default_factory=Counter)
    _left_out: dict[str, Counter[str]] = field(default_factory=dict)
    _designations: Counter[str] = field(default_factory=Counter)

    def enter(self, text: str) -> None:
        self._unsettled.update(words_in(text))

    def rejoin(self, pieces: str, text: str) -> None:
        """For words that were entered in pieces, as "ac" and "tion". It does nothing if the letters differ."""
        before, after = words_in(pieces), words_in(text)
        if before != after and normalize("NFKC", "".join(before)) == normalize("NFKC", "".join(after)):
            self._unsettled.subtract(before)
            self._unsettled.update(after)

    def leave_out(self, reason: str, text: str) -> None:
        self._left_out.setdefault(reason, Counter()).update(words_in(text))

    def designate(self, text: str) -> None:
        """For such as "Sec. XII", which is law although its row only has a level and a number for it."""
        self._designations.update(words_in(text))

    def shares(self, rows: Iterable[ProvisionRow]) -> Shares:
        law, notes = self._designations.copy(), Counter[str]()
        for row in rows:
            law.update(words_in(f"{row.heading} {row.text}"))
            notes.update(words_in(row.history))
        unsettled = self._unsettled.copy()

        def settle(words: Counter[str]) -> int:
            found = words & unsettled
            unsettled.subtract(found)
            return found.total()

        in_law, in_notes = settle(law), settle(notes)
        left_out = {reason: count for reason, words in self._left_out.items() if (count := settle(words))}
        return Shares(in_law, in_notes, left_out, +unsettled)

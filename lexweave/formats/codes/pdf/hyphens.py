"""Whether a hyphen that ends a line belongs to its word, judged by how the file spells elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from lexweave.formats.codes.pdf.pages import CHINESE

HYPHENS, SOFT_HYPHEN = "-‐‑", "\xad"
_WORD = re.compile(rf"[^\W\d_]+(?:[{HYPHENS}][^\W\d_]+)*")
_LAST_LETTERS, _FIRST_LETTERS = re.compile(r"(?<![^\W\d_])[^\W\d_]+$"), re.compile(r"[^\W\d_]+")
# As in "Geld- und Währungspolitik" and "pre- or post-trial".
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "sowie", "bzw", "noch"])


class Vocabulary:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words = Counter[str]()
        self._compounds = Counter[tuple[str, str]]()
        broken, head = [], ""
        for line in lines:
            words = _WORD.findall(line.casefold())
            if head and words:
                broken.append((head, _parts(words.pop(0))[0]))
            is_broken = words and line[-1] in HYPHENS + SOFT_HYPHEN and line[-2:-1].isalpha()
            head = _parts(words.pop())[-1] if is_broken else ""
            for parts in map(_parts, words):
                self._words.update(parts)
                self._compounds.update(pairwise(parts))
        self._first_parts = Counter(first for first, _ in self._compounds)
        # A file that is set without hyphenation breaks its lines only at real hyphens.
        syllables = sum(first + second in self._words for first, second in broken)
        self._hyphenates = syllables > 0.15 * len(broken) or len(broken) < 5

    def joined(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces).replace(SOFT_HYPHEN, "")

    def _ending(self, line: str, following: str) -> str:
        """The line as it stands before the following one."""
        last = line[-1]
        if last == SOFT_HYPHEN or CHINESE.match(last) or CHINESE.match(following):
            return line
        if last in "—–/" and not line[-2:-1].isspace():
            return line
        if last not in HYPHENS or not (line[-2:-1].isalnum() or line[-2:-1] == ")"):
            return f"{line} "
        head, tail = _LAST_LETTERS.search(line[-60:-1]), _FIRST_LETTERS.match(following)
        if not (head and tail):
            return line
        if tail[0] in _CONJUNCTIONS and (head[0] + tail[0]).casefold() not in self._words:
            return f"{line} "
        return line if self._is_compound(head[0], tail[0]) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        first, second = head.casefold(), tail.casefold()
        with_hyphen, without = self._compounds[first, second], self._words[first + second]
        if with_hyphen or without:
            return with_hyphen > without
        if not self._hyphenates or head[-1].isupper() != tail[0].isupper():
            return True
        are_words = len(first) > 2 and len(second) > 2 and first in self._words and second in self._words
        return are_words and first in self._first_parts


def _parts(word: str) -> list[str]:
    return re.split(f"[{HYPHENS}]", word)

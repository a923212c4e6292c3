"""The subsections that a written pinpoint means, be it a list or a range: (1)(a) and (b), 第一、三款, § 1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexweave.formats.citations import CHINESE_NUMBER, article_number
from lexweave.ml.text.subsections import ANY_PARAGRAPH, subsections
from lexweave.statutes.templatetags.law import fragment

_GROUP = re.compile(r"(?:§ ?\d+ ?)?(?:\([^()]+\) ?)+|§ ?\d+")
_KEY = re.compile(r"(?<=\()[^()]+|\d+")
_THROUGH = re.compile(r"to|through|thru|[-—至到]")
_CHINESE_GROUP = re.compile(r"([^款项]+)([款项])")


class _Member(NamedTuple):
    written: str
    keys: tuple[str, ...]
    # In "(1)(a) and (b)", the second may leave out what it shares with the first.
    may_be_short: bool = False
    ends_range: bool = False


class CitedSubsection(NamedTuple):
    path: str
    # None if the text has no such subsection.
    span: tuple[int, int] | None


def fragment_of(pinpoint: str) -> str:
    """Of its first subsection."""
    return fragment(next((member.keys for member in _members(pinpoint)), ()))


class Outline:
    """The subsections of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._by_keys = {keys: found for found in subsections(text) for keys in (found.alias, found.keys) if keys}

    def cited(self, pinpoint: str) -> list[CitedSubsection]:
        cited: list[CitedSubsection] = []
        previous: tuple[str, ...] = ()
        for member in _members(pinpoint):
            shared = range(len(previous) - 1, -1, -1) if member.may_be_short else ()
            readings = [*(previous[:length] + member.keys for length in shared), member.keys]
            previous = next((keys for keys in readings if keys in self._by_keys), readings[0])
            found = self._by_keys.get(previous)
            span = (found.start, found.end) if found else self._around(previous, member.written)
            path = found.path if found and member.may_be_short else member.written
            if member.ends_range and span and cited and cited[-1].span:
                cited[-1] = CitedSubsection(f"{cited[-1].path}–{path}", (cited[-1].span[0], span[1]))
            else:
                cited.append(CitedSubsection(path, span))
        return cited

    def _around(self, keys: tuple[str, ...], written: str) -> tuple[int, int] | None:
        """A list inside a sentence has no paths, so the subsection in which its markers stand is meant."""
        length = next((length for length in range(len(keys), 0, -1) if keys[:length] in self._by_keys), 0)
        outer = self._by_keys.get(keys[:length])
        start, end = (outer.start, outer.end) if outer else (0, len(self.text))
        if written.endswith("款"):
            # An article of one paragraph has no 第一款, but courts cite it all the same.
            return (start, end) if keys == ("1",) else None
        if written.endswith("项"):
            return None
        inner = [found for found in self._by_keys.values() if found.keys[:-1] == keys[:length]]
        words = self.text[start : min((found.start for found in inner), default=end)]
        is_inline = all(re.search(rf"(?<![\w)])\({re.escape(key)}\)", words) for key in keys[length:])
        return (start, end) if is_inline else None


def _members(pinpoint: str) -> Iterator[_Member]:
    if pinpoint.endswith(("款", "项")):
        yield from _chinese_members(pinpoint)
        return
    done = 0
    for group in _GROUP.finditer(pinpoint):
        ends_range = bool(_THROUGH.search(pinpoint, done, group.start()))
        yield _Member(group[0].strip(), tuple(_KEY.findall(group[0])), bool(done), ends_range)
        done = group.end()


def _chinese_members(pinpoint: str) -> Iterator[_Member]:
    paragraph, paragraph_written = ANY_PARAGRAPH, ""
    for group in _CHINESE_GROUP.finditer(pinpoint):
        numbers = list(re.finditer(rf"([至到])?第?[（(]?({CHINESE_NUMBER})", group[1]))
        has_items = group[2] == "款" and re.match(r"[^款项、，,和及与]+[^款项]*项", pinpoint[group.end() :])
        for number in numbers:
            key, ends_range = article_number(number[2]), bool(number[1])
            if group[2] == "项":
                yield _Member(f"{paragraph_written}第（{number[2]}）项", (paragraph, key), ends_range=ends_range)
                continue
            paragraph, paragraph_written = key, f"第{number[2]}款"
            if not (has_items and number is numbers[-1]):
                yield _Member(paragraph_written, (key,), ends_range=ends_range)

"""A section's paragraphs, and the path and span of each subsection: (8)(b), 第三款第（二）项."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexweave.ml.text.chinese_nesting import nest_chinese
from lexweave.ml.text.nesting import Level, nest
from lexweave.ml.text.tokens import HAN

MAX_INDENT = 5
# The key of the 款 in a Chinese pinpoint that names only an item.
ANY_PARAGRAPH = "0"
_CHINESE = re.compile(rf"[^A-Za-z(0-9]{{0,8}}[{HAN}]|\([{HAN}]|[0-9]+[{HAN}]")


class Paragraph(NamedTuple):
    indent: int
    text: str


@dataclass
class Subsection:
    path: str
    # The numbers of the path alone: ("8", "b"), and ("3", "2") for 第三款第（二）项.
    keys: tuple[str, ...]
    # It spans the subsections inside it too.
    start: int
    end: int
    # Other keys that mean it: 第（二）项 needs no 款 where only one has items.
    alias: tuple[str, ...] = ()


class Line(NamedTuple):
    indent: int
    text: str
    # The subsections that its end lies in, the outermost first, and those of them that begin in it.
    within: Sequence[Subsection]
    opens: Sequence[Subsection]


def paragraphs(text: str) -> list[Paragraph]:
    return [Paragraph(line.indent, line.text) for line in lines_of(text)]


def subsections(text: str) -> list[Subsection]:
    """In the order of the text. Where a path comes twice only the first has it, and the second is its parent's text."""
    return [subsection for line in lines_of(text) for subsection in line.opens]


def lines_of(text: str) -> list[Line]:
    """Those that have words."""
    written = [line for line in text.splitlines() if line.strip()]
    lines = [line.strip() for line in written]
    # The readers of XML and HTML know each subsection's level, and give it in tabs.
    tabs = [len(line) - len(line.lstrip("\t")) for line in written]
    has_tabs = any(tabs) and not tabs[0]
    is_chinese = bool(lines and _CHINESE.match(lines[0]))
    nested = nest_chinese(lines) if is_chinese else nest(lines, tabs if has_tabs else None)

    result = []
    found: dict[Level, Subsection | None] = {}
    taken: set[tuple[str, ...]] = set()
    end = 0
    for index, (line, levels) in enumerate(zip(lines, nested, strict=True)):
        start = text.index(line, end)
        end = start + len(line)
        indent = next((depth for depth, level in enumerate(levels) if level not in found), max(len(levels) - 1, 0))
        within: list[Subsection] = []
        opens = []
        for depth, level in enumerate(levels):
            if level not in found:
                keys = tuple(outer.key for outer in levels[: depth + 1])
                found[level] = None
                if len(within) == depth and keys not in taken:
                    taken.add(keys)
                    path = "".join(outer.written for outer in levels[: depth + 1])
                    found[level] = opened = Subsection(path, keys, start + level.offset, end)
                    if path:
                        opens.append(opened)
            if subsection := found[level]:
                subsection.end = end
                within.append(subsection)
        result.append(Line(min(tabs[index] if has_tabs else indent, MAX_INDENT), line, within, opens))
    if is_chinese:
        _alias_items([subsection for line in result for subsection in line.opens if len(subsection.keys) > 1])
    return result


def _alias_items(items: Sequence[Subsection]) -> None:
    if len({item.keys[0] for item in items}) == 1:
        for item in items:
            item.alias = (ANY_PARAGRAPH, *item.keys[1:])

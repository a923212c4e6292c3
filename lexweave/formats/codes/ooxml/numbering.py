"""The numbers that Word gives to paragraphs, which the file does not store (ECMA-376, 17.9)."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lexweave.formats.codes.markup import Element, name_of
from lexweave.formats.codes.ooxml.number_formats import FORMATS
from lexweave.formats.codes.ooxml.properties import Styles, attribute, first_found, is_on, value, whole_number

LIST_LEVELS = 9
LONGEST_PATTERN = 100


@dataclass(frozen=True)
class _Level:
    # Such as "Section %1.%2".
    pattern: str
    format: str
    # Of the custom format "001, 002, 003".
    width: int
    start: int
    is_start_overridden: bool
    # It starts again after any of this many levels from the top.
    restarted_by: int
    # Every part of its number is written in digits, as in "Section 4.01" under "Article IV".
    is_legal: bool
    is_bold: bool
    gap: str
    style_id: str


@dataclass(frozen=True)
class Marker:
    text: str = ""
    gap: str = ""
    is_bold: bool = False
    depth: int = 0


class Numbering:
    def __init__(self, definitions: Sequence[Element], styles: Styles) -> None:
        self._styles = styles
        self._abstract = {attribute(one, "abstractNumId"): one for one in definitions if name_of(one) == "abstractNum"}
        self._lists = {attribute(one, "numId"): one for one in definitions if name_of(one) == "num"}
        self._by_list_style = {value([abstract], "styleLink"): key for key, abstract in self._abstract.items()}
        self._levels: dict[str, list[_Level]] = {}
        self._by_paragraph_style: dict[str, str] = {}
        for list_id in self._lists:
            for link in self._definition(list_id).iterfind("{*}lvl/{*}pStyle"):
                self._by_paragraph_style.setdefault(attribute(link, "val"), list_id)
        # Lists with one definition count on from each other, unless one says where it starts.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()
        self.unknown_formats: set[str] = set()

    def next_marker(self, paragraph: Element, styles: Sequence[Element]) -> Marker:
        style_ids = [attribute(style, "styleId") for style in styles]
        list_id = value([paragraph, *styles], "pPr/numPr/numId")
        if not list_id and style_ids:
            list_id = self._by_paragraph_style.get(style_ids[0], "")
        # The list 0 takes away the number that a style would give.
        if list_id == "0" or list_id not in self._lists:
            return Marker()
        if list_id not in self._levels:
            self._levels[list_id] = [self._level(list_id, depth) for depth in range(LIST_LEVELS)]
        levels = self._levels[list_id]
        linked = (depth for style in style_ids for depth, level in enumerate(levels) if level.style_id == style)
        depth = next(linked, whole_number(value(styles, "pPr/numPr/ilvl"), 0))
        depth = whole_number(value([paragraph], "pPr/numPr/ilvl"), depth)
        if depth >= LIST_LEVELS:
            return Marker()
        counts, level = self._advance(list_id, depth), levels[depth]

        def written(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1]) - 1
            return self._written(counts[index], levels[index], level.is_legal) if index <= depth else ""

        text = "•" if level.format == "bullet" else re.sub(r"%([1-9])", written, level.pattern)
        return Marker(text, level.gap, level.is_bold, depth)

    def _advance(self, list_id: str, depth: int) -> dict[int, int]:
        counts, levels = self._counts[self._definition(list_id)], self._levels[list_id]
        for index in range(depth + 1):
            if levels[index].is_start_overridden and (list_id, index) not in self._begun:
                counts.pop(index, None)
            self._begun.add((list_id, index))
            # A level that was skipped counts as used: after a first paragraph 1.1 comes 2.
            if index not in counts:
                counts[index] = levels[index].start
            elif index == depth:
                counts[index] += 1
        for deeper in range(depth + 1, LIST_LEVELS):
            if depth < levels[deeper].restarted_by:
                counts.pop(deeper, None)
        return counts

    def _written(self, number: int, level: _Level, is_legal: bool) -> str:
        if level.width:
            return str(number).zfill(level.width)
        if is_legal and level.format not in ("decimalZero", "none"):
            return str(number)
        if level.format not in FORMATS:
            self.unknown_formats.add(level.format)
        return FORMATS.get(level.format, str)(number)

    def _definition(self, list_id: str) -> Element:
        """One that only names a list style has its levels in the definition of that style."""
        instance = self._lists[list_id]
        abstract = self._abstract.get(value([instance], "abstractNumId"), instance)
        if not (style_id := value([abstract], "numStyleLink")):
            return abstract
        of_style = self._lists.get(value(self._styles.chain(style_id), "pPr/numPr/numId"), instance)
        return self._abstract.get(self._by_list_style.get(style_id) or value([of_style], "abstractNumId"), abstract)

    def _level(self, list_id: str, depth: int) -> _Level:
        def at_depth(holder: Element, name: str) -> list[Element]:
            return [found for found in holder.iterfind(f"{{*}}{name}") if attribute(found, "ilvl") == str(depth)]

        overrides = at_depth(self._lists[list_id], "lvlOverride")
        levels = [level for override in overrides for level in override.iterfind("{*}lvl")]
        levels += at_depth(self._definition(list_id), "lvl")
        # A custom format lies within an AlternateContent.
        formats = [found for level in levels for found in level.iter("{*}numFmt")]
        format = attribute(formats[0], "val") if formats else "decimal"
        padded = re.match(r"0{1,8}1,", attribute(formats[0], "format")) if formats else None
        restart = whole_number(value(levels, "lvlRestart"), depth)
        # Without a start a list begins at 0, which letters and Roman numerals lack.
        start = whole_number(value(levels, "start"), 0 if format.startswith("decimal") else 1)
        return _Level(
            pattern=value(levels, "lvlText")[:LONGEST_PATTERN],
            format=format,
            width=len(padded[0]) - 1 if padded else 0,
            start=whole_number(value(overrides, "startOverride"), start),
            is_start_overridden=first_found(overrides, "startOverride") is not None,
            restarted_by=min(restart, depth),
            is_legal=is_on(levels[:1], "isLgl"),
            is_bold=is_on(levels[:1], "rPr/b"),
            gap="" if value(levels[:1], "suff") == "nothing" else " ",
            style_id=value(levels, "pStyle"),
        )

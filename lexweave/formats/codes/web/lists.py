"""The numbers that a browser would print before the items of a list."""

import re

from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.numerals import numeral
from lexweave.formats.codes.web.styles import Styles

_FIRSTS = {
    "decimal": "1",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "cjk-ideographic": "一",
    "simp-chinese-informal": "一",
    "none": "",
}


def list_markers(items: Element, styles: Styles) -> dict[Element, str]:
    """By item of an <ol>."""
    children = list(items.iterchildren("li"))
    step = -1 if "reversed" in items.attrib else 1
    value = _whole_number(items.get("start", ""), len(children) if step < 0 else 1)
    usual = _first_numeral(items, styles, "a" if "alpha" in items.get("class", "") else "1")
    markers = {}
    for item in children:
        value = _whole_number(item.get("value", ""), value)
        if first := _first_numeral(item, styles, usual):
            markers[item] = f"({numeral(value, first)})"
        value += step
    return markers


def _first_numeral(element: Element, styles: Styles, default: str) -> str:
    style = styles.of(element)
    keywords = f"{style.get('list-style-type', '')} {style.get('list-style', '')}".split()
    return next((_FIRSTS[word] for word in keywords if word in _FIRSTS), element.get("type") or default)


def _whole_number(value: str, default: int) -> int:
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else default

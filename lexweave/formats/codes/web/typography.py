"""Writes into a page's text what only its type shows, and would be lost with it."""

import re
from collections.abc import Container

from lxml import etree

from lexweave.formats.codes.layout import MARKER, RAISED_DIGITS
from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.elements import BLOCKS, text_of
from lexweave.formats.codes.web.styles import Styles


def write_out_type(root: Element, styles: Styles, marks_of_notes: Container[Element]) -> None:
    """Plain text would turn 10² into 102, and struck words into law."""
    for element in list(root.iter()):
        if element.tag in BLOCKS and element.tag != "p":
            continue
        if styles.is_raised(element) and not len(element) and (element.text or "").strip().isdigit():
            element.text = (element.text or "").translate(RAISED_DIGITS)
        elif element.tag != "p" and element.getprevious() not in marks_of_notes and _begins_word(element):
            element.text = f" {element.text or ''}"
        if "line-through" in styles.of(element).get("text-decoration", "") and text_of(element):
            element.text = f"[struck out: {element.text or ''}"
            etree.SubElement(element, "span").text = "]"


def _begins_word(element: Element) -> bool:
    """In <span class="number">14</span><span class="title">Fees</span>, only a style sheet makes the gap."""
    previous, parent = element.getprevious(), element.getparent()
    if parent is None or not element.get("class"):
        return False
    if previous is None:
        before = parent.text or ""
    elif previous.get("class") == element.get("class"):
        return False
    else:
        before = previous.tail or "".join(map(str, previous.itertext()))
    if not before[-1:].strip():
        return False
    after = text_of(element)
    if MARKER.fullmatch(before.lstrip()) and previous is not None and previous.getprevious() is None:
        return len(before) > 1 and bool(re.match(r"[^\d.,;:)]", after))
    # A single capital may be a drop cap.
    return bool(re.search(r"(\d|..\w|\w\.)$", before[-3:]) and re.match(r"[A-ZÀ-Þ][a-zà-ÿ ]|[A-Z]{3}", after))

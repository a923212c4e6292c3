"""What XML leaves to its style sheet, written into its text: brackets, powers, fractions and the places of images.

Nothing here takes a word out of the tree.
"""

import re
from collections.abc import Iterable

from lxml import etree

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markup import Element, name_of

NOT_YET_IN_FORCE = "[Not yet in force]"
NO_LONGER_IN_FORCE = "[No longer in force]"
_TEXTS = etree.XPath(".//text()[normalize-space()]")
_EXPONENT = re.compile(r"\s*[-−–+]?\d")
# What stands before, between and after the two parts.
_MATHML = {"mfrac": ("(", ") / (", ")"), "msup": ("", "^(", ")"), "msub": ("", "_(", ")"), "mroot": ("(", ")^(1/", ")")}


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def enclose(element: Element, before: str, after: str) -> None:
    """The marks touch its first and last words, so that they stay on the lines of those."""
    for index in (0, -1):
        texts = _TEXTS(element)
        if not isinstance(texts, list) or not texts or not (before or after):
            return
        text = texts[index]
        marked = before + text.lstrip() if index == 0 else text.rstrip() + after
        setattr(text.getparent(), "tail" if text.is_tail else "text", marked)


def write_powers(superscripts: Iterable[Element]) -> None:
    """Otherwise 10⁶ would read 106. The letters of "1st" run on."""
    for superscript in superscripts:
        if _EXPONENT.match(text_of(superscript)):
            enclose(superscript, "^", "")


def write_formulas(root: Element) -> None:
    """MathML on one line."""
    for formula in root.iter("{*}math"):
        for part in formula.iter():
            name = name_of(part)
            if name in _MATHML and len(part) == 2:
                part.text, part[0].tail, part[1].tail = (
                    (text or "").strip() + mark
                    for text, mark in zip((part.text, part[0].tail, part[1].tail), _MATHML[name], strict=True)
                )
            elif name == "msqrt":
                enclose(part, "√(", ")")
            elif name == "mfenced":
                enclose(part, part.get("open", "("), part.get("close", ")"))
            elif name in ("mo", "mtext"):
                enclose(part, " ", " ")


def mark_images(source: str, images: Iterable[Element], findings: Findings) -> None:
    images = list(images)
    for image in images:
        image.text = f" [image] {image.text or ''}"
    warn_of_images(source, len(images), findings)


def warn_of_images(source: str, count: int, findings: Findings) -> None:
    if count:
        findings.warnings.append(f"{source}: images are not read, and it has {count:,}. They may be formulas or forms.")

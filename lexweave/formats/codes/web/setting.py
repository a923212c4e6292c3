"""What the words of an element inherit from it and from the elements around it."""

import re
from dataclasses import dataclass, replace

from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.elements import BLOCKS, HEADINGS
from lexweave.formats.codes.web.styles import Declarations

_BOLD_WEIGHTS = ("bold", "bolder", "600", "700", "800", "900")
_PRESERVING = ("pre", "pre-wrap", "pre-line")


@dataclass(frozen=True)
class Setting:
    block: Element
    # The elements whose markup says that they are not the law's text, each with its kind.
    regions: tuple[tuple[Element, str], ...] = ()
    link: Element | None = None
    block_style: str = ""
    # That of the outermost element with a class within the block, which is the one that a section's number has.
    inline_style: str = ""
    rank: int = 0
    is_bold: bool = False
    is_centred: bool = False
    is_preformatted: bool = False
    # A row of data is one line, whatever its cells hold.
    is_in_row: bool = False

    def within(self, element: Element, style: Declarations, kind: str) -> "Setting":
        setting = self
        if kind and not self.is_in_row:
            setting = replace(setting, regions=(*self.regions, (element, kind)))
        if weight := style.get("font-weight"):
            setting = replace(setting, is_bold=weight in _BOLD_WEIGHTS)
        if element.tag == "a" and "href" in element.attrib:
            setting = replace(setting, link=element)
        classes = element.get("class", "").split()
        label = ".".join([str(element.tag), *classes])
        if element.tag not in BLOCKS:
            return replace(setting, inline_style=label) if classes and not self.inline_style else setting
        # A table does not inherit the alignment that places it.
        inherited = "center" if self.is_centred and element.tag != "table" else ""
        return replace(
            setting,
            block=element,
            block_style=label,
            inline_style="",
            rank=_rank(element, style) or self.rank,
            is_centred="center" in style.get("text-align", inherited),
            is_preformatted=self.is_preformatted or element.tag == "pre" or style.get("white-space") in _PRESERVING,
        )


def _rank(element: Element, style: Declarations) -> int:
    if element.tag in HEADINGS:
        return HEADINGS.index(str(element.tag)) + 1
    level = element.get("aria-level", "2") if element.get("role") == "heading" else style.get("mso-outline-level", "")
    return int(level) if re.fullmatch("[1-9]", level) else 0

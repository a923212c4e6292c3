"""The properties of paragraphs and runs, which they have themselves or take from their styles.

Names are matched in any namespace, since strict and transitional files differ only in that.
"""

import re
from collections.abc import Iterable
from functools import cache

from lexweave.formats.codes.markup import Element, name_of

# Word itself allows far fewer, and a damaged file may have a circle.
LONGEST_CHAIN = 30


def attribute(element: Element, name: str) -> str:
    return element.get(str(element.tag).removesuffix(name_of(element)) + name, "")


@cache
def _in_any_namespace(path: str) -> str:
    return "/".join(f"{{*}}{step}" for step in path.split("/"))


def first_found(elements: Iterable[Element], path: str) -> Element | None:
    found = (element.find(_in_any_namespace(path)) for element in elements)
    return next((element for element in found if element is not None), None)


def value(elements: Iterable[Element], path: str) -> str:
    """That of the first element which has the property."""
    found = first_found(elements, path)
    return "" if found is None else attribute(found, "val")


def is_on(elements: Iterable[Element], path: str) -> bool:
    found = first_found(elements, path)
    return found is not None and attribute(found, "val") not in ("0", "false", "off")


def whole_number(text: str, default: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else default


class Styles:
    def __init__(self, definitions: Iterable[Element]) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in definitions if name_of(style) == "style"}
        defaults = (
            style_id
            for style_id, style in self._by_id.items()
            if attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true", "on")
        )
        self._default = next(defaults, "")

    def chain(self, style_id: str) -> list[Element]:
        """A style, and then those on which it is based."""
        chain: list[Element] = []
        while style_id and style_id in self._by_id and len(chain) < LONGEST_CHAIN:
            chain.append(self._by_id[style_id])
            style_id = value(chain[-1:], "basedOn")
        return chain

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return self.chain(value([paragraph], "pPr/pStyle") or self._default)

    def of_run(self, run: Element) -> list[Element]:
        return self.chain(value([run], "rPr/rStyle"))

"""The tree of an XML format that names each element for its level, as USLM and Akoma Ntoso do."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from lexweave.formats.codes.documents import UNITS, Findings, Node
from lexweave.formats.codes.markup import Dialect, Element, Flow, name_of, tidy

_BEFORE_NUMBER = re.compile(r"^[\[“]?(?:§+|(?i:secs?|art)\.|[A-Za-z]{4,}(?=\s\S))?\s*")


def bare_number(written: str) -> str:
    """ "CHAPTER 3—" is 3, and "§ 301." is 301."""
    return _BEFORE_NUMBER.sub("", tidy(written)).rstrip(" .:—–-")


@dataclass
class Hierarchy:
    dialect: Dialect
    findings: Findings
    # Elements that are provisions, unless they lie inside a section.
    levels: Collection[str]
    # Elements that only hold those.
    wrappers: Collection[str]
    id_of: Callable[[Element], str]

    def node(self, element: Element) -> Node:
        name = name_of(element)
        level = element.get("name") or element.get("role") if name in ("hcontainer", "level") else name
        node, flow = Node(level or "division", id=self.id_of(element)), Flow(self.dialect, self.findings)
        # An article may be made of sections, and a section of articles.
        is_leaf = name in UNITS and not self._holds_units(element)
        self._fill(node, element, flow, is_leaf)
        node.lines = flow.lines()
        node.history += [*self.dialect.history(element), *flow.history]
        if node.lines and node.number:
            echo = re.compile(rf"§\s*{re.escape(node.number)}\.\s*(?:{re.escape(node.heading)}\.?(?:\s+|$))?")
            opening = echo.match(node.lines[0])
            node.lines[0] = node.lines[0][opening.end() if opening else 0 :]
        return node

    def _fill(self, node: Node, element: Element, flow: Flow, is_leaf: bool) -> None:
        flow.add_text(element.text)
        for child in element:
            name = name_of(child)
            if name == "num" and not node.number:
                node.number = child.get("value") or bare_number(self._words(child, node))
            elif name == "heading" and not node.heading:
                node.heading = self._words(child, node)
            elif name in self.levels and not is_leaf:
                node.children.append(self.node(child))
            elif name in self.wrappers and not is_leaf:
                self._fill(node, child, flow, is_leaf)
            else:
                flow.add(child)
            flow.add_text(child.tail)

    def _holds_units(self, element: Element) -> bool:
        below = (child for child in element if name_of(child) in self.levels)
        return any(name_of(child) in UNITS or self._holds_units(child) for child in below)

    def _words(self, element: Element, node: Node) -> str:
        flow = Flow(self.dialect, self.findings)
        flow.add_content(element)
        node.history += flow.history
        return tidy(" ".join(flow.lines()))

"""The tree of an XML format that names each element for its level, as USLM and Akoma Ntoso do."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from lexweave.formats.codes.documents import UNITS, Findings, Node
from lexweave.formats.codes.markup import Dialect, Element, Flow, line_of, name_of, tidy

_BEFORE_NUMBER = re.compile(r"^[\[“]?(?:§+|(?i:secs?|art)(?:\.|(?=\s\d))|[^\W\d_]{4,}(?=\s\S))?\s*")
# A section inside one of these is quoted, and is not this law's.
_TEXT = frozenset(["content", "p", "mod", "quotedContent", "quotedStructure", "embeddedStructure", "subFlow"])


def bare_number(written: str) -> str:
    """ "CHAPTER 3—" is 3, and both "§ 301." and "301 §" are 301."""
    return _BEFORE_NUMBER.sub("", tidy(written)).rstrip(" .:—–-§")


@dataclass
class Hierarchy:
    dialect: Dialect
    findings: Findings
    # Elements that are provisions, unless they lie inside a section.
    levels: Collection[str]
    # Elements that only hold those.
    wrappers: Collection[str]
    id_of: Callable[[Element], str]
    # Subsections that are provisions themselves where they have a number or a heading and lie in no section.
    loose: Collection[str] = ()

    def node(self, element: Element) -> Node:
        name = name_of(element)
        level = element.get("name") or element.get("role") if name in ("hcontainer", "level") else name
        node, flow = Node(level or "division", id=self.id_of(element)), Flow(self.dialect, self.findings)
        # An article may be made of sections, and a section of articles.
        is_leaf = (name in UNITS or name in self.loose) and not self._holds_units(element)
        self._fill(node, element, flow, is_leaf)
        node.lines = flow.lines()
        node.history += [*self.dialect.history(element), *flow.history]
        if node.lines and node.number:
            echo = re.compile(rf"§\s*{re.escape(node.number)}\.\s*(?:{re.escape(node.heading)}\.?(?:\s+|$))?")
            if opening := echo.match(node.lines[0]):
                self.findings.words.designate(opening[0])
                node.lines[0] = node.lines[0][opening.end() :]
        return node

    def whole(self, element: Element, name: str) -> Node:
        """The node of a whole document. A heading that it has besides its name stays in its text."""
        node = self.node(element)
        if node.heading not in ("", name):
            node.lines.insert(0, node.heading)
        node.level, node.heading = "code", name
        return node

    def _fill(self, node: Node, element: Element, flow: Flow, is_leaf: bool) -> None:
        flow.add_text(element.text)
        group = node
        for child in element:
            name = name_of(child)
            if name == "num" and not node.number:
                written = self._words(child, node)
                self.findings.words.designate(written)
                node.number = child.get("value") or bare_number(written)
            elif name == "heading" and not node.heading:
                node.heading = self._words(child, node)
            # A generic element may be a section too, by its name.
            elif is_leaf or (node.level in UNITS and name in self.loose and not self._holds_units(child)):
                flow.add(child)
            elif name == "crossHeading" and self._heads_provisions(child):
                group = Node("division", id=self.id_of(child))
                group.heading = self._words(child, group)
                node.children.append(group)
            elif self._is_provision(child):
                group.children.append(self.node(child))
            elif name in self.wrappers or self._holds_units(child):
                self._fill(node, child, flow, is_leaf)
            else:
                flow.add(child)
            flow.add_text(child.tail)

    def _is_provision(self, element: Element) -> bool:
        name = name_of(element)
        if name in self.levels:
            return True
        is_labelled = any(name_of(child) in ("num", "heading") for child in element)
        return is_labelled and name not in self.wrappers and (name in self.loose or self._holds_units(element))

    def _heads_provisions(self, heading: Element) -> bool:
        """Only those with ids of their own, since a made id would change whenever the heading did."""
        following = heading.getnext()
        return following is not None and self._is_provision(following) and bool(self.id_of(following))

    def _holds_units(self, element: Element) -> bool:
        if name_of(element) in _TEXT or self.dialect.editorial(element):
            return False
        return any(name_of(child) in UNITS or self._holds_units(child) for child in element)

    def _words(self, element: Element, node: Node) -> str:
        return line_of(element, self.dialect, self.findings, node.history)

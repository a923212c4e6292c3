"""What the XML and HTML readers share: safe parsing, and the words of an element as indented lines."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Findings

Element: TypeAlias = etree._Element
_BLOCKS = frozenset(["p", "br", "tr", "div", "table", "caption", "pre", "h1", "h2", "h3", "h4", "h5", "h6"])
_CELLS = frozenset(["td", "th", "column"])
# Some publishers end a paragraph with nothing but a line break, and others wrap their lines anywhere. New York's
# breaks are a backslash and an n.
_END_OF_PARAGRAPH = re.compile(r"(?:(?<=[.:;])|(?<=; or)|(?<=; and))[ \t]*\n\s*(?=[A-Z(“]|\d+\. )")


def parse_xml(name: str, content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InvalidInput(f"{name}, line {error.lineno}: not valid XML ({error.msg.splitlines()[0]}).") from error
    declarations = root.getroottree().docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InvalidInput(f"{name}: it uses XML entities, which are refused; expand them first.")
    return root


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def tidy(text: str) -> str:
    return " ".join(text.split())


def first_at(element: Element, path: str) -> Element | None:
    """In any namespace."""
    return element.find(re.sub(r"\w+", r"{*}\g<0>", path))


def words_at(element: Element, path: str) -> str:
    found = first_at(element, path)
    return "" if found is None else tidy("".join(map(str, found.itertext())))


def plain_words(element: Element) -> str:
    """On one line, with a space between its paragraphs."""
    flow = Flow(Dialect(["li"]), Findings())
    flow.add_content(element)
    return tidy(" ".join(flow.lines()))


@dataclass(frozen=True)
class Dialect:
    """An element that is named nowhere here runs on in its line, so no words are lost."""

    # Subsections, which begin a line one level further in.
    nested: Collection[str]
    blocks: Collection[str] = ()
    # What kind of editorial matter an element is, if any.
    editorial: Callable[[Element], str | None] = lambda _: None
    # A subsection's number, where that is not among its words.
    marker: Callable[[Element], str] = lambda _: ""
    # The history notes that an element gives.
    history: Callable[[Element], list[str]] = lambda _: []


class Flow:
    def __init__(self, dialect: Dialect, findings: Findings) -> None:
        self.dialect, self.findings = dialect, findings
        self._lines: list[str] = []
        self.history: list[str] = []
        self._line, self._depth, self._indent = "", 0, 0
        # The line has a number but no words yet, so a subsection's first child goes on in it: "(a) (1) The court…".
        self._awaits_words = False

    def lines(self) -> list[str]:
        self._end_line()
        return self._lines

    def add_text(self, text: str | None) -> None:
        first, *others = _END_OF_PARAGRAPH.split((text or "").replace("\\n", "\n"))
        self._append(first)
        for paragraph in others:
            self._end_line()
            self._append(paragraph)

    def add(self, element: Element) -> None:
        name, dialect = name_of(element), self.dialect
        if kind := dialect.editorial(element):
            if not self._keep_history(element):
                self.findings.left_out[kind] += 1
            return
        self.history += dialect.history(element)
        is_nested, opens_line = name in dialect.nested, not self._line.strip() or self._awaits_words
        is_block = is_nested or name in _BLOCKS or name in dialect.blocks
        if is_block and not self._awaits_words:
            self._end_line()
        self._depth += is_nested
        if marker := dialect.marker(element) if is_nested else "":
            self._append(f"{marker} ")
            self._awaits_words = True
        elif name in _CELLS and not opens_line:
            self._append(" | ")
        self.add_content(element)
        if name in ("num", "heading"):
            self._append(" ")
            self._awaits_words = opens_line and name == "num"
        self._depth -= is_nested
        if is_nested or (is_block and not self._awaits_words):
            self._end_line()

    def add_content(self, element: Element) -> None:
        self.add_text(element.text)
        for child in element:
            self.add(child)
            self.add_text(child.tail)

    def _keep_history(self, element: Element) -> bool:
        """Of a note or a group of notes. Returns whether that was all of it."""
        if notes := self.dialect.history(element):
            self.history += notes
            return True
        kept = [bool(self.dialect.editorial(child)) and self._keep_history(child) for child in element]
        return bool(kept) and all(kept) and not (element.text or "").strip()

    def _append(self, text: str) -> None:
        if text.strip():
            self._indent, self._awaits_words = self._indent if self._line else max(self._depth - 1, 0), False
        if self._line or text.strip():
            self._line += text

    def _end_line(self) -> None:
        if self._line:
            self._lines.append("\t" * self._indent + tidy(self._line))
        self._line, self._awaits_words = "", False

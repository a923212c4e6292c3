"""What the XML and HTML readers share: safe parsing, and the words of an element as indented lines."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from lexweave.errors import InvalidInput
from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import Findings

Element: TypeAlias = etree._Element
_BLOCKS = frozenset(["p", "br", "tr", "div", "table", "caption", "pre", "h1", "h2", "h3", "h4", "h5", "h6"])
_CELLS = frozenset(["td", "th", "column"])
_OPENING_MARKS = " ([“‘\"'-—/^_"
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
    entities = list(root.iter(etree.Entity))
    # An external DTD is never fetched, but the usual names of characters, such as &nbsp;, need none.
    characters = [html5.get(str(entity.text).removeprefix("&")) for entity in entities]
    if (declarations is not None and declarations.entities()) or None in characters:
        raise InvalidInput(f"{name}: it uses XML entities, which are refused; expand them first.")
    for entity, character in zip(entities, characters, strict=True):
        entity.tail = f"{character}{entity.tail or ''}"
    if entities:
        etree.strip_elements(root, etree.Entity, with_tail=False)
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
    """An element that is named nowhere here runs on in its line, so its words stay law."""

    # Subsections, which begin a line one level further in.
    nested: Collection[str]
    blocks: Collection[str] = ()
    # What kind of editorial matter an element is, if any.
    editorial: Callable[[Element], str | None] = lambda _: None
    # A subsection's number, where that is not among its words.
    marker: Callable[[Element], str] = lambda _: ""
    # The history notes that an element gives.
    history: Callable[[Element], list[str]] = lambda _: []
    # Elements that hold a subsection's number.
    numbers: Collection[str] = ("num",)
    # A table's rows, each of which becomes one line whatever its cells hold.
    rows: Collection[str] = ()
    # Elements that may begin or end inside a word. None means any, as in HTML.
    inline: Collection[str] | None = None
    # Whether a line break after a sentence ends a paragraph.
    has_bare_paragraphs: bool = True

    def is_block(self, name: str) -> bool:
        return name in _BLOCKS or name in self.nested or name in self.blocks or name in self.rows

    def parts_words(self, name: str, is_amid_text: bool) -> bool:
        """Whether no word runs across the start or the end of such an element."""
        if self.is_block(name) or name in _CELLS or name in self.numbers or name == "heading":
            return True
        return self.inline is not None and not is_amid_text and name not in self.inline


def _has_text(element: Element) -> bool:
    """Of its own, between its children."""
    return bool((element.text or "").strip()) or any((child.tail or "").strip() for child in element)


def all_words(element: Element, dialect: Dialect) -> str:
    """Whatever they are part of. Notes come last, since one may stand in the middle of a word."""
    pieces: list[str] = []
    waiting = [element]

    def add(parent: Element) -> None:
        pieces.append(parent.text or "")
        is_amid_text = len(parent) > 0 and _has_text(parent)
        for child in parent:
            if dialect.editorial(child):
                waiting.append(child)
            else:
                space = " " if dialect.parts_words(name_of(child), is_amid_text) else ""
                pieces.append(space)
                add(child)
                pieces.append(space)
            pieces.append(child.tail or "")

    while waiting:
        add(waiting.pop())
        pieces.append(" ")
    return "".join(pieces).replace("\\n", " ")


def enter_words(root: Element, dialect: Dialect, findings: Findings) -> None:
    # In stretches, since a list of all the words of a large title would take gigabytes.
    for stretch in re.finditer(r".{1,100000}\S*", all_words(root, dialect), re.DOTALL):
        findings.words.enter(stretch[0])


class Flow:
    def __init__(self, dialect: Dialect, findings: Findings) -> None:
        self.dialect, self.findings = dialect, findings
        self._lines: list[str] = []
        self.history: list[str] = []
        self._line = ""
        self._depth = 0
        self._indent = 0
        # The line has a number but no words yet, so a subsection's first child goes on in it: "(a) (1) The court…".
        self._awaits_words = False
        self._is_word_over = False

    def lines(self) -> list[str]:
        self._end_line()
        return self._lines

    def add_text(self, text: str | None) -> None:
        text = (text or "").replace("\\n", "\n")
        first, *others = _END_OF_PARAGRAPH.split(text) if self.dialect.has_bare_paragraphs else [text]
        self._append(first)
        for paragraph in others:
            self._end_line()
            self._append(paragraph)

    def add(self, element: Element, is_amid_text: bool = False) -> None:
        name, dialect = name_of(element), self.dialect
        if kind := dialect.editorial(element):
            self._leave_out(kind, element)
            return
        self.history += dialect.history(element)
        is_nested, opens_line = name in dialect.nested, not self._line.strip() or self._awaits_words
        is_block, parts_words = dialect.is_block(name), dialect.parts_words(name, is_amid_text)
        self._is_word_over |= parts_words
        if is_block and not self._awaits_words:
            self._end_line()
        self._depth += is_nested
        if marker := dialect.marker(element) if is_nested else "":
            self._append(f"{marker} ")
            self._awaits_words = True
        elif name in _CELLS and not opens_line:
            self._append(" | ")
        if name in dialect.rows:
            self._add_row(element)
        else:
            self.add_content(element)
        self._is_word_over |= parts_words
        if name in dialect.numbers or name == "heading":
            self._append(" ")
            self._awaits_words = (opens_line or is_block) and name != "heading"
        self._depth -= is_nested
        if is_nested or (is_block and not self._awaits_words):
            self._end_line()

    def add_content(self, element: Element) -> None:
        self.add_text(element.text)
        is_amid_text = len(element) > 0 and _has_text(element)
        for child in element:
            self.add(child, is_amid_text)
            self.add_text(child.tail)

    def _add_row(self, row: Element) -> None:
        cells = []
        for cell in row:
            flow = Flow(self.dialect, self.findings)
            flow.add(cell)
            flow.add_text(cell.tail)
            cells.append(" ".join(flow.lines()))
            self.history += flow.history
        self.add_text(row.text)
        if any(cells):
            self._append(" " + " | ".join(cells))

    def _leave_out(self, reason: str, element: Element) -> None:
        known = len(self.history)
        if not self._keep_history(element):
            self.findings.left_out[reason] += 1
        kept = " ".join(self.history[known:])
        dropped = Counter(words_in(all_words(element, self.dialect))) - Counter(words_in(kept))
        self.findings.words.leave_out(reason, " ".join(dropped.elements()))

    def _keep_history(self, element: Element) -> bool:
        """Of a note or a group of notes. Returns whether that was all of it."""
        if notes := self.dialect.history(element):
            self.history += notes
            return True
        kept = [bool(self.dialect.editorial(child)) and self._keep_history(child) for child in element]
        return bool(kept) and all(kept) and not (element.text or "").strip()

    def _append(self, text: str) -> None:
        if not text:
            return
        if self._is_word_over and text[0].isalnum() and self._line[-1:] not in _OPENING_MARKS:
            text = f" {text}"
        self._is_word_over = False
        if text.strip():
            self._indent, self._awaits_words = self._indent if self._line else max(self._depth - 1, 0), False
        if self._line or text.strip():
            self._line += text

    def _end_line(self) -> None:
        if self._line:
            self._lines.append("\t" * self._indent + tidy(self._line))
        self._line, self._awaits_words = "", False


def line_of(element: Element | None, dialect: Dialect, findings: Findings, history: list[str] | None = None) -> str:
    """Its words on one line, as for a heading. The history notes that they point to are added to `history`."""
    if element is None:
        return ""
    flow = Flow(dialect, findings)
    flow.add_content(element)
    if history is not None:
        history += flow.history
    return tidy(" ".join(flow.lines()))

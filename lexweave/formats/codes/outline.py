"""From headings in reading order to a tree. Codes nest their levels in different orders, so the text decides."""

from lexweave.formats.codes.documents import UNITS, Node
from lexweave.formats.codes.headings import Heading
from lexweave.formats.codes.labels import ATTACHMENTS, CLOSING_PROVISIONS
from lexweave.formats.codes.numbering import parse_number
from lexweave.formats.codes.numerals import CHINESE_LEVELS

# Of the levels in one of these, an earlier one never lies inside a later one.
ORDERS = (
    ("book", "title", "subtitle", "chapter", "subchapter"),
    ("part", "subpart"),
    ("division", "subdivision"),
    CHINESE_LEVELS,
)
AT_THE_TOP = (*ATTACHMENTS, *CLOSING_PROVISIONS)
# Of headings without a level of their own.
UNNAMED = "division"


class Outline:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._open: list[tuple[Node, Heading]] = []

    @property
    def current(self) -> Node | None:
        return self._open[-1][0] if self._open else None

    def open(self, heading: Heading) -> Node:
        closed = (index for index, (node, earlier) in enumerate(self._open) if _closes(heading, node, earlier))
        del self._open[next(closed, len(self._open)) :]
        node = Node(heading.level, heading.number, heading.words, history=list(heading.history), page=heading.page)
        (self.current.children if self.current else self.nodes).append(node)
        self._open.append((node, heading))
        return node


def _is_its_equal(heading: Heading, node: Node) -> bool:
    """A city's charter, "Part I", holds articles. So does the "Chapter 6" after it, which is no part of the charter."""
    if not node.children or not heading.number or parse_number(heading.number).is_first:
        return False
    first = node.children[0]
    is_ordered = any(node.level in order and heading.level in order for order in ORDERS)
    holds_the_same = first.level == node.children[-1].level == "article" and first.level in heading.inner_levels
    return holds_the_same and bool(first.children) and not is_ordered and not heading.rank


def _closes(heading: Heading, node: Node, earlier: Heading) -> bool:
    level = heading.level
    if level in AT_THE_TOP or earlier.level in ("条", "preamble", "paragraph") or earlier.words == "序言":
        return True
    if earlier.is_cross_heading:
        is_inside = heading.is_cross_heading and earlier.words.isupper() and not heading.words.isupper()
        return not is_inside and level not in (*UNITS, "paragraph")
    if heading.is_cross_heading:
        return earlier.level in UNITS and earlier.level in heading.inner_levels
    if earlier.level in heading.inner_levels and earlier.number:
        return True
    if level == earlier.level and (level != UNNAMED or (heading.number and earlier.number)):
        return True
    if _is_its_equal(heading, node) or (level == "amendment" and earlier.level in UNITS):
        return True
    if any(earlier.level in order[order.index(level) :] for order in ORDERS[::-1] if level in order and heading.number):
        return True
    if heading.rank and earlier.rank and (heading.rank != earlier.rank or not (heading.number and earlier.number)):
        return heading.rank <= earlier.rank
    # "SECTION I" may group articles and "Article I" sections, but one with words of its own is no group.
    holds_words = bool(node.lines) and not node.children
    if earlier.level in ("section", "rule"):
        return holds_words or not (level == "article" and (earlier.number.isalnum()))
    return earlier.level == "article" and holds_words and level != "section"

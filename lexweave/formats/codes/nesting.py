"""A document's tree as a list in reading order. Whatever is moved in it, no text changes its place in that order."""

from lexweave.formats.codes.documents import UNITS, Document, Node
from lexweave.formats.codes.numerals import CHINESE_LEVELS

# For two levels that the document itself never nests.
USUAL_ORDERS = (
    ("code", "book", "title", "subtitle", "part", "chapter", "subchapter", "article", "section"),
    ("code", *CHINESE_LEVELS),
)


class Nesting:
    def __init__(self, document: Document) -> None:
        self._document = document
        # The document before it in the same edition.
        self.follows: Nesting | None = None
        self.nodes: list[Node] = []
        self._parents: dict[Node, Node | None] = {}
        waiting: list[tuple[Node, Node | None]] = [(node, None) for node in reversed(document.nodes)]
        while waiting:
            node, parent = waiting.pop()
            self.nodes.append(node)
            self._parents[node] = parent
            waiting += [(child, node) for child in reversed(node.children)]

    def store(self) -> None:
        """Gives the document the tree as it is now."""
        self._document.nodes = []
        for node in self.nodes:
            node.children = []
            parent = self._parents[node]
            (parent.children if parent else self._document.nodes).append(node)

    def ancestors(self, node: Node) -> list[Node]:
        """From the top down."""
        above = []
        parent = self._parents[node]
        while parent:
            above.append(parent)
            parent = self._parents[parent]
        return above[::-1]

    def before(self, node: Node) -> Node | None:
        index = self.nodes.index(node)
        return self.nodes[index - 1] if index else None

    def text_before(self, node: Node) -> Node | None:
        """Where each section is a file that names its chapter again, that is the section in the file before."""
        above = self.ancestors(node)
        if self.follows and self.follows.nodes and self.nodes.index(node) == len(above):
            last = self.follows.nodes[-1]
            divisions = [(division.level, division.number) for division in self.follows.ancestors(last)]
            if divisions == [(division.level, division.number) for division in above]:
                return last
        return self.before(node)

    def insert_after(self, node: Node, new: Node) -> None:
        """After its text, and so before its children."""
        self.nodes.insert(self.nodes.index(node) + 1, new)
        self._parents[new] = node

    def remove(self, node: Node) -> list[Node]:
        """Returns it with all that lay below it."""
        gone = [other for other in self.nodes if other is node or node in self.ancestors(other)]
        self.nodes = [other for other in self.nodes if other is not node and node not in self.ancestors(other)]
        return gone

    def dissolve(self, node: Node) -> None:
        """Its children go on with the division before it, or else take its place."""
        heir = self._parents[node]
        if before := self.before(node):
            heir = next((other for other in [*self.ancestors(before), before] if other.level == node.level), heir)
        self.nodes.remove(node)
        for child in self.nodes:
            if self._parents[child] is node:
                self._parents[child] = heir

    def give_level(self, node: Node, level: str) -> None:
        """It moves up or down to where that level stands, and takes in what follows it of lower levels."""
        order = _LevelOrder(self, node)
        node.level = level
        before = self.before(node)
        # The nodes that the next one can lie in, from the top down.
        path = [*self.ancestors(before), before] if before else []
        for following in self.nodes[self.nodes.index(node) :]:
            parent = self._parents[following]
            is_cut_off = parent is not None and parent not in path
            is_no_longer_below = parent is node and order.closes(following.level, level)
            if following is node or is_cut_off or is_no_longer_below:
                depth = next(
                    (depth for depth, above in enumerate(path) if order.closes(following.level, above.level)), len(path)
                )
            else:
                depth = path.index(parent) + 1 if parent else 0
                if node in path[depth:] and order.is_above(level, following.level):
                    depth = path.index(node) + 1
            del path[depth:]
            self._parents[following] = path[-1] if path else None
            path.append(following)


class _LevelOrder:
    """Which levels lie above which, as the document has them apart from one node."""

    def __init__(self, tree: Nesting, apart_from: Node) -> None:
        self._nested = {
            (above.level, node.level)
            for node in tree.nodes
            for above in tree.ancestors(node)
            if apart_from not in (node, above)
        }

    def is_above(self, upper: str, lower: str) -> bool:
        if upper == lower:
            return False
        if ((upper, lower) in self._nested) != ((lower, upper) in self._nested):
            return (upper, lower) in self._nested
        for usual in USUAL_ORDERS:
            if upper in usual and lower in usual:
                return usual.index(upper) < usual.index(lower)
        return upper == "code" or (lower in UNITS and upper not in UNITS)

    def closes(self, level: str, earlier: str) -> bool:
        """Whether a heading of this level ends one of the earlier level."""
        if earlier in UNITS:
            return not self.is_above(earlier, level)
        return level == earlier or self.is_above(level, earlier)

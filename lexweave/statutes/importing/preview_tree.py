"""The whole tree that a preview found, with every line. It lies in a file, since a large one has no room in a row."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from django.utils.translation import gettext

from lexweave.errors import Conflict, NotFound
from lexweave.statutes.importing.preparing import Prepared
from lexweave.statutes.models import Preview, Provision

# A parameter of the preview: the name of that file.
TREE = "tree"


class FoundNode(NamedTuple):
    # Its index among the rows that were read, by which warnings and pages address it.
    node: int
    parent: int | None
    jurisdiction: str
    code: str
    edition: str
    level: str
    number: str
    heading: str
    text: str
    page: int
    # Rows state their own tree, so there is no guess to mend in them.
    is_correctable: bool

    @property
    def title(self) -> str:
        return Provision(level=self.level, number=self.number, heading=self.heading).title

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []


class FoundLine(NamedTuple):
    node: FoundNode
    # None for its heading.
    line: int | None
    text: str


def packed_tree(prepared: Prepared) -> bytes:
    rows = prepared.reading.rows
    indexes = {(row.jurisdiction, row.edition, row.effective, row.id): index for index, row in enumerate(rows)}
    nodes = [
        FoundNode(
            index,
            indexes.get((row.jurisdiction, row.edition, row.effective, row.parent)),
            prepared.keys[row.jurisdiction],
            *(row.code, row.edition, row.level, row.number, row.heading, row.text, row.page),
            is_correctable=index >= prepared.reading.ready_made,
        )
        for index, row in enumerate(rows)
    ]
    return gzip.compress(json.dumps(nodes, ensure_ascii=False).encode(), compresslevel=1)


class PreviewTree:
    def __init__(self, preview: Preview) -> None:
        if TREE not in preview.params or not default_storage.exists(preview.params[TREE]):
            raise Conflict(gettext("This preview does not have its whole tree. Upload the files again."))
        with default_storage.open(preview.params[TREE]) as stored:
            self.nodes = [FoundNode(*values) for values in json.loads(gzip.decompress(stored.read()))]
        self._warnings = preview.found["warnings"]
        self._children = defaultdict[int | None, list[FoundNode]](list)
        for node in self.nodes:
            self._children[node.parent].append(node)

    def node(self, index: int) -> FoundNode:
        if not 0 <= index < len(self.nodes):
            raise NotFound(gettext("The preview has no node {index}.").format(index=index))
        return self.nodes[index]

    def children(self, node: FoundNode | None) -> Sequence[FoundNode]:
        return self._children[node.node if node else None]

    def ancestors(self, node: FoundNode) -> list[FoundNode]:
        """From the top down."""
        return [] if node.parent is None else [*self.ancestors(self.nodes[node.parent]), self.nodes[node.parent]]

    def warnings(self, node: FoundNode) -> list[dict[str, Any]]:
        return [warning for warning in self._warnings if warning["node"] == node.node]

    def lines_with(self, words: str) -> Iterator[FoundLine]:
        sought = " ".join(words.split()).casefold()
        for node in self.nodes:
            if sought in f"{node.number} {node.heading}".casefold():
                yield FoundLine(node, None, "")
            if sought in node.text.casefold():
                yield from (
                    FoundLine(node, index, line) for index, line in enumerate(node.lines) if sought in line.casefold()
                )

"""From trees to rows, with ids that stay the same from one edition to the next."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lexweave.errors import InvalidInput
from lexweave.formats.codes.accounting import Ledger
from lexweave.formats.codes.documents import UNITS, Document, Node
from lexweave.formats.codes.false_headings import plain
from lexweave.formats.provisions import MAX_DEPTH, ProvisionRow, provision_from
from lexweave.formats.record import Record

LONGEST_SLUG = 40
REPEATED = "printed twice"


class Rows:
    """Of one edition of one code. A chapter that several files name is one row."""

    def __init__(
        self,
        source: str,
        jurisdiction: str,
        code: str,
        edition: str,
        effective: str = "",
        is_timestamp: bool = False,
        words: Ledger | None = None,
    ) -> None:
        self._words = words or Ledger()
        self._effective, self._is_timestamp = effective, is_timestamp
        self._source = source
        self._about = (jurisdiction, code, edition)
        self._prefix = code or jurisdiction
        self.by_id: dict[str, ProvisionRow] = {}
        self._namesakes: Counter[str] = Counter()
        # By the id that it would have alone, and its heading.
        self._ids: dict[tuple[str, str], str] = {}
        self._parents: set[str] = set()
        self.repeats = 0

    def add(self, document: Document) -> None:
        for node in document.nodes:
            self._add(document.source, node, [], "")

    def _add(self, source: str, node: Node, above: Sequence[Node], parent: str) -> None:
        where = f"{source}, {node.level} {node.number or node.heading[:40]}".strip()
        if len(above) == MAX_DEPTH:
            raise InvalidInput(f"{where}: the tree is more than {MAX_DEPTH} levels deep.")
        values = {"id": node.id or self._id(node, above, parent), "parent": parent, "level": node.level}
        values |= {"number": node.number, "heading": node.heading, "text": "\n".join(filter(None, node.lines))}
        values["history"] = _each_once(node.history)
        self._words.leave_out(REPEATED, "\n".join((Counter(node.history) - Counter(set(node.history))).elements()))
        row = provision_from(Record(where, values), self._source, *self._about)
        row = replace(row, effective=self._effective, is_edition_a_timestamp=self._is_timestamp)
        if node.absent:
            row = replace(row, absent=node.absent)
        if node.page:
            row = replace(row, file=node.file or source, page=node.page)
        # A code prints a section twice while an amendment waits for its date, and may number two chapters alike.
        identity = (row.id, plain(row.heading))
        first = self.by_id.get(row.id)
        is_unnamed = first is not None and not (first.heading and row.heading)
        earlier = self.by_id.get(self._ids.get(identity, row.id if is_unnamed else ""))
        if earlier and earlier.text and not node.children and earlier == replace(row, id=earlier.id):
            row, self.repeats = earlier, self.repeats + 1
        elif earlier and (node.children or not (earlier.text and row.text)):
            texts = dict.fromkeys(filter(None, [earlier.text, row.text]))
            row = replace(row, id=earlier.id, heading=row.heading or earlier.heading, text="\n".join(texts))
            # Its place is where it has its sections, not where a table of contents named it.
            if (node.children or row.parent != earlier.parent) and row.id not in self._parents:
                del self.by_id[row.id]
        elif first:
            self._namesakes[row.id] += 1
            row = replace(row, id=f"{row.id}~{self._namesakes[row.id] + 1}")
        if earlier and earlier.id == row.id:
            same_text = values["text"] if values["text"] == earlier.text else ""
            same_notes = [note for note in node.history if note in earlier.history]
            self._words.leave_out(REPEATED, "\n".join([earlier.heading, same_text, *same_notes]))
            row = replace(row, history=_each_once([*earlier.history.splitlines(), *node.history]))
        self.by_id[row.id], self._ids[identity] = row, row.id
        self._parents.add(parent)
        for child in node.children:
            self._add(source, child, [*above, node], row.id)

    def _id(self, node: Node, above: Sequence[Node], parent: str) -> str:
        """A number such as 30-3-1 says where it stands, so its id is the same with and without its chapter."""
        if node.level == "code" and not above:
            return self._prefix
        head, *rest = re.split(r"[-–:]" if "-" in node.number else r"[.–:]", node.number)
        stands_alone = node.level == "条" or (
            node.level in UNITS and rest and any(head == ancestor.number for ancestor in above)
        )
        scope = parent if parent and not stands_alone else self._prefix
        return f"{scope}/{node.level}-{node.number or _slug(node.heading)}".removesuffix("-")


def _each_once(notes: Sequence[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))


def _slug(heading: str) -> str:
    slug = "-".join(re.findall(r"\w+", heading.casefold()))
    return slug if len(slug) <= LONGEST_SLUG else f"{slug[:30]}-{hashlib.sha256(slug.encode()).hexdigest()[:8]}"

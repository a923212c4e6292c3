"""The State Decoded's XML: a file for each section, which names the units above it."""

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Document, Findings, Node
from lexweave.formats.codes.markup import Dialect, Element, Flow, enter_words, name_of, plain_words, words_at
from lexweave.formats.codes.reader import xml_reader

INLINE = ("a", "b", "i", "u", "em", "strong", "span", "sub", "sup")
EDITORIAL = dict.fromkeys(["order_by", "metadata", "tags"], "publication details")
_READ_APART = ("structure", "section_number", "catch_line", "history")


def read_state_decoded(source: str, root: Element, findings: Findings) -> Document:
    dialect = Dialect(["section"], (), lambda element: EDITORIAL.get(name_of(element)), _marker, inline=INLINE)
    flow, number = Flow(dialect, findings), words_at(root, "section_number")
    if not number:
        raise InvalidInput(f"{source}: the <law> has no <section_number>.")
    enter_words(root, dialect, findings)
    findings.words.designate(number)
    for child in root:
        if child.tag not in _READ_APART:
            flow.add(child)
    node = Node("section", number, words_at(root, "catch_line"), flow.lines())
    order = [words_at(root, "order_by") or number]
    node.history = [plain_words(history) for history in root.iterfind("history")]
    units = sorted(root.iterfind("structure/unit"), key=lambda unit: unit.get("level", "").zfill(3))
    for unit in reversed(units):
        node = Node(unit.get("label", "").lower(), unit.get("identifier", ""), plain_words(unit), children=[node])
        order.insert(0, unit.get("order_by") or node.number)
    return Document(source, [node], order=" ".join(order))


def _marker(section: Element) -> str:
    prefix = section.get("prefix", "").strip()
    return f"{prefix}." if prefix.isalnum() else prefix


READER = xml_reader("State Decoded", lambda file: file.root_tag == "law", read_state_decoded)

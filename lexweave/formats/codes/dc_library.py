"""The DC Council's library XML: containers that include a file for each section."""

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Document, Findings, Node
from lexweave.formats.codes.files import Files
from lexweave.formats.codes.headings import named_heading
from lexweave.formats.codes.markup import (
    Dialect,
    Element,
    Flow,
    enter_words,
    first_at,
    name_of,
    parse_xml,
    plain_words,
    words_at,
)
from lexweave.formats.codes.reader import Reader
from lexweave.formats.provisions import MAX_DEPTH
from lexweave.formats.sources import Source

LEVELS = ("library", "collection", "document", "container", "section")
XINCLUDE = "{http://www.w3.org/2001/XInclude}include"
EDITORIAL = {"annotations": "notes", "annotation": "notes", "meta": "publication details", "toc": "tables of contents"}
BLOCKS = ("text", "aftertext", "reason")
INLINE = ("cite", "em", "strong", "span", "b", "i", "u", "sub", "sup", "a")


def read_dc_library(source: Source, root: Element, files: Files) -> Document:
    code = root.get("containing-doc") or root.get("id", "")
    enter_words(root, DIALECT, files.findings)
    node = _node(source, root, files, files.findings, depth=0)
    # The whole code then has the same ids as its titles, imported one by one.
    nodes = node.children if name_of(root) == "document" and not node.lines else [node]
    if node not in nodes:
        files.findings.words.leave_out("publication details", node.heading)
    # Only the index of the whole code says through which day it is current.
    recency = first_at(root, "meta/recency")
    current_through = "" if recency is None else recency.get("through", "")[:10]
    return Document(source.name, nodes, "us-dc", code, current_through, effective=current_through)


def _history(element: Element) -> list[str]:
    if element.get("type") != "History" or element.get("display") == "false":
        return []
    # Recent laws are given by attributes alone.
    words = plain_words(element) or ", ".join(filter(None, [element.get("eff"), element.get("doc")]))
    return [words] if words else []


DIALECT = Dialect(["para"], BLOCKS, lambda element: EDITORIAL.get(name_of(element)), history=_history, inline=INLINE)


def _node(source: Source, element: Element, files: Files, findings: Findings, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise InvalidInput(f"{source}: the tree is more than {MAX_DEPTH} levels deep.")
    level = words_at(element, "prefix").lower() or name_of(element)
    node, flow = Node(level, words_at(element, "num"), words_at(element, "heading")), Flow(DIALECT, findings)
    findings.words.designate(f"{words_at(element, 'prefix')} {node.number}")
    group = node
    flow.add_text(element.text)
    for child in element:
        name = name_of(child)
        if child.tag == XINCLUDE:
            if included := files.include(source, href := child.get("href", "")):
                root = parse_xml(included.name, files.read(included))
                enter_words(root, DIALECT, findings)
                group.children.append(_node(included, root, files, findings, depth + 1))
            else:
                findings.skipped.append(f"{source}, line {child.sourceline}: the included {href} is missing")
        elif name in LEVELS:
            group.children.append(_node(source, child, files, findings, depth + 1))
        elif name == "subheading" and level != "section":
            words = words_at(child, ".")
            named = named_heading(words)
            group = Node(named.level, named.number, named.words) if named else Node("division", heading=words)
            findings.words.designate(words.removesuffix(group.heading))
            node.children.append(group)
        elif name not in ("prefix", "num", "heading"):
            flow.add(child)
        flow.add_text(child.tail)
    node.lines, node.history = flow.lines(), flow.history
    return node


READER = Reader(
    "DC library",
    lambda file: "dccouncil" in file.root_tag or "open.law" in file.root_tag,
    lambda file: read_dc_library(file.source, file.xml, file.files),
)

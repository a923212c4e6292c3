"""The Electronic Code of Federal Regulations: a title from govinfo's bulk data, or any part of one from ecfr.gov."""

import posixpath
import re

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import Document, Findings, Node
from lexweave.formats.codes.markup import Dialect, Element, Flow, enter_words, line_of, words_at
from lexweave.formats.codes.reader import LawFile, xml_reader
from lexweave.formats.codes.typography import enclose, mark_images, write_powers
from lexweave.formats.days import iso_day
from lexweave.ml.text.subsections import paragraphs

CODE = "CFR"
LEVELS = {
    **{"DIV1": "title", "DIV2": "subtitle", "DIV3": "chapter", "DIV4": "subchapter", "DIV5": "part"},
    **{"DIV6": "subpart", "DIV7": "division", "DIV8": "section", "DIV9": "appendix"},
}
WRAPPERS = ("TEXT", "BODY", "ECFRBRWS", "VOLUME")
BLOCKS = (
    *("P", "P-1", "P-2", "P-3", "P1", "P2", "P-DASH", "PSPACE", "FP", "FP-1", "FP-2", "FP-DASH", "FP1-2", "FP2"),
    *("FP2-2", "FP2-3", "FRP", "FRP0", "HEAD", "HD", "HD1", "HD2", "HD3", "HD4", "HD5", "HD6", "HED1", "LI", "APPRO"),
    *("EXTRACT", "EXAMPLE", "NOTE", "FTNT", "TTITLE", "TDESC", "TNOTE", "CAPTION", "TCAP", "BCAP", "MATH", "BR"),
    *("SUBJECT", "SUBJ1L", "SUBJ2L", "SUBJ3L", "ALPHHD", "SECHD", "CHAPNO", "RESERVED", "BOXTXT"),
)
INLINE = ("I", "E", "B", "SU", "FR", "AC", "FTREF", "PRTPAGE", "em", "strong", "span", "sup", "sub", "a")
EDITORIAL = {
    **dict.fromkeys(["HEADER", "AMDDATE"], "publication details"),
    **dict.fromkeys(["CITA", "SOURCE"], "source credits"),
    **dict.fromkeys(["AUTH", "SECAUTH", "PARAUTH"], "citations of authority"),
    **dict.fromkeys(["EDNOTE", "CROSSREF"], "notes"),
    **dict.fromkeys(["EFFDNOT", "XREF"], "notes on amendments and their dates"),
    "CFRTOC": "tables of contents",
}
# An accent follows its letter, as a digit.
_ACCENTS = dict(zip("12346789", "\u0301\u0300\u0302\u0308\u0303\u030a\u0304\u0327", strict=True))
_HEADS = {
    "section": re.compile(r"(?:§+|Sec(?:tion|\.))?\s*(?P<number>\d\S*(?:\s?[-–—]\s?§?\s?\d\S*)?)\s*"),
    "appendix": re.compile(r"(?P<number>[^—]{1,150}?)\s*(?:—|--|\s-\s|(?=\[Reserved)|$)"),
    "": re.compile(r"(?:Sub)?(?:title|chapter|part)s?\s+(?P<number>[^\s—]+?)(?:\s*(?:—|--)|\s|$)\s*", re.IGNORECASE),
}
_OF_A_VOLUME = re.compile(r"\s*(?:(?:--|—)Volume \d+|[-—]*\(?continued\)?)$", re.IGNORECASE)


def _history(element: Element) -> list[str]:
    return [line_of(element, DIALECT, Findings())] if element.tag in ("CITA", "SOURCE") else []


DIALECT = Dialect(
    (),
    BLOCKS,
    lambda element: EDITORIAL.get(str(element.tag)),
    history=_history,
    numbers=["HED"],
    rows=("TR", "ROW", "BOXHD", "LDRWK"),
    inline=INLINE,
    has_bare_paragraphs=False,
)


def read_ecfr(source: str, root: Element, findings: Findings) -> Document:
    for fraction in root.iter("FR"):
        enclose(fraction, " ", "")
    for accent in root.iter("AC"):
        accent.text = accent.text or _ACCENTS.get(accent.get("T", ""))
    write_powers(element for element in root.iter("SU", "sup", "E") if element.get("T", "51") == "51")
    mark_images(source, root.iter("img"), findings)
    enter_words(root, DIALECT, findings)
    tree = _Tree(_title_number(source, root), findings)
    if root.tag in LEVELS:
        tree.add(root, tree.title)
    else:
        tree.fill(tree.title, root)
    if root.tag in LEVELS and root.tag != "DIV1":
        # An excerpt says neither what its title is called nor in which chapter it stands.
        tree.title.absent = frozenset(["heading", "text"])
        tree.title.children[0].absent = frozenset(["parent"])
    day = _day(root)
    return Document(source, [tree.title], "us", CODE, day, order=tree.title.number, effective=day)


def _title_number(source: str, root: Element) -> str:
    """In the bulk files, a title's N is the number of its volume."""
    top = next(root.iter(*LEVELS))
    clues = [
        (r"^Title (\d+)", words_at(top, "HEAD") if top.tag == "DIV1" else ""),
        (r"^(\d+):", top.get("NODE", "")),
        (r"/title-(\d+)", top.get("hierarchy_metadata", "")),
        (r"^(\d+)$", words_at(root, "HEADER//IDNO")),
        (r"^(\d+)$", top.get("N", "") if top.tag == "DIV1" else ""),
        (r"(?i)title[-_ ]?0*(\d+)", posixpath.basename(source)),
    ]
    for pattern, text in clues:
        if number := re.search(pattern, text):
            return number[1]
    raise InvalidInput(f"{source}: it does not say which title of the CFR it is from; name it as in title-3.xml.")


def _part_number(subpart: Element) -> str:
    """Every part has a subpart A, so one that comes alone is told by its sections: § 322.1 is in part 322."""
    section = next(subpart.iter("DIV8"), None)
    return "" if section is None else section.get("N", "").lstrip("§ ").partition(".")[0]


def _day(root: Element) -> str:
    """Each volume gives the day of its last amendment. A part gives at most the day that it was asked for."""
    written = [date.text or "" for date in root.iter("AMDDATE")]
    written += [volume.get("AMDDATE", "") for volume in root.iter("VOLUME")]
    written += re.findall(r"/on/([\d-]{10})/", next(root.iter(*LEVELS)).get("hierarchy_metadata", ""))
    return max((iso_day(day.partition("(")[0]) for day in written), default="")


class _Tree:
    def __init__(self, title: str, findings: Findings) -> None:
        self.title, self.findings = Node("title", title, id=f"{CODE}/title-{title}"), findings
        # By id, since the next volume may go on with them.
        self._divisions = {self.title.id: self.title}

    def add(self, element: Element, parent: Node) -> None:
        node = self._headed(element)
        if node.level == "title":
            node.id = self.title.id
        elif node.number:
            # Parts and sections are numbered through the whole title, so they have the same ids when read alone.
            scope = self.title.id if node.level in ("part", "section") else parent.id
            if node.level == "subpart" and parent is self.title and (part := _part_number(element)):
                scope = f"{scope}/part-{part}"
            node.id = scope and f"{scope}/{node.level}-{node.number}"
        if node.id in self._divisions:
            heading, node = node.heading, self._divisions[node.id]
            if node.heading:
                self.findings.words.leave_out("repeated headings", heading)
            node.heading = node.heading or heading
        else:
            parent.children.append(node)
            if node.id and node.level not in ("section", "appendix"):
                self._divisions[node.id] = node
        self.fill(node, element)

    def fill(self, node: Node, element: Element) -> None:
        flow, head = Flow(DIALECT, self.findings), element.find("HEAD") if element.tag in LEVELS else None
        flow.add_text(element.text)
        for child in element:
            if child.tag in LEVELS:
                self.add(child, node)
            elif child.tag in WRAPPERS:
                self.fill(node, child)
            elif child is not head:
                flow.add(child)
            flow.add_text(child.tail)
        # The XML has only flat paragraphs, so their levels come from their numbers.
        node.lines += ["\t" * indent + text for indent, text in paragraphs("\n".join(flow.lines()))]
        node.history += flow.history

    def _headed(self, element: Element) -> Node:
        node = Node(LEVELS[str(element.tag)])
        head = line_of(element.find("HEAD"), DIALECT, self.findings, node.history)
        # A group of subjects has a key for a number.
        if node.level == "division":
            node.heading = head
            return node
        label = _HEADS.get(node.level, _HEADS[""]).match(head)
        node.number = label["number"].rstrip(".") if label else element.get("N", "").lstrip("§ ")
        node.heading = _OF_A_VOLUME.sub("", head[label.end() :] if label else head)
        self.findings.words.designate(head.replace(node.heading, " ", 1))
        return node


def _recognises(file: LawFile) -> bool:
    if file.root_tag not in ("ECFR", "DLPSTEXTCLASS", *LEVELS):
        return False
    # Libraries use the same wrapper for books, whose divisions have other types.
    top = next(file.xml.iter(*LEVELS), None)
    return top is not None and top.get("TYPE", "").isupper()


READER = xml_reader("eCFR", _recognises, read_ecfr)

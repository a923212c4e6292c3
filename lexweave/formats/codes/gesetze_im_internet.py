"""German federal law from gesetze-im-internet.de: a flat list of norms, of which the first describes the law."""

import re
from dataclasses import replace

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import UNITS, Document, Findings, Node, code_name
from lexweave.formats.codes.markup import Dialect, Element, Flow, all_words, enter_words, line_of, words_at
from lexweave.formats.codes.reader import xml_reader
from lexweave.formats.codes.typography import mark_images, write_powers
from lexweave.formats.codes.xml_labels import designation
from lexweave.formats.days import iso_day

BLOCKS = ("DT", "LA", "BR", "Title", "Subtitle", "Ident", "Footnote", "Revision")
INLINE = ("B", "I", "U", "F", "SP", "SUP", "SUB", "NB", "small", "noindex", "Citation", "FnR", "QuoteL", "QuoteR")
EDITORIAL = {"fussnoten": "notes", "kommentar": "notes", "TOC": "tables of contents"}
# What a norm is, where its label has no number.
UNNUMBERED = {
    **dict.fromkeys(["eingangsformel", "präambel"], "preamble"),
    **dict.fromkeys(["schlussformel", "schlußformel"], "conclusions"),
}
_LABELS = ("enbez", "titel", "kurzue", "langue")
_CONTENTS = re.compile("inhalts(?:übersicht|verzeichnis|angabe)|inhalt$|übersicht$|gliederung$", re.IGNORECASE)
# Each level adds three digits to a division's key.
DIGITS_PER_LEVEL = 3


def _editorial(element: Element) -> str | None:
    if element.tag == "SUP" and element.get("class") == "Rec":
        return "numbers of sentences"
    return EDITORIAL.get(str(element.tag))


_PLAIN = Dialect(
    ["P", "DL"], BLOCKS, _editorial, numbers=["DT"], rows=["row"], inline=INLINE, has_bare_paragraphs=False
)


def _history(element: Element) -> list[str]:
    """The footnotes say what was amended or struck down, and from when a wording applies."""
    if element.tag != "fussnoten":
        return []
    flow = Flow(_PLAIN, Findings())
    flow.add_content(element)
    return [line.strip() for line in flow.lines()] or [""]


DIALECT = replace(_PLAIN, history=_history)


def read_gesetze_im_internet(source: str, root: Element, findings: Findings) -> Document:
    work = words_at(root, "norm/metadaten/jurabk")
    if not work:
        raise InvalidInput(f"{source}: no <norm> has the law's abbreviation in <jurabk>.")
    for mark in root.iter("QuoteL", "QuoteR"):
        mark.text = ("„" if mark.tag == "QuoteL" else "“") + (mark.text or "")
    write_powers(root.iter("SUP"))
    mark_images(source, root.iter("IMG", "FILE"), findings)
    enter_words(root, DIALECT, findings)
    tree = _Tree(work, findings)
    for norm in root:
        tree.add(norm)
    name = words_at(root, "norm/metadaten/amtabk") or work
    # The file says which amendment it includes, but not from when that applies.
    built = iso_day(root.get("builddate", "")[:8])
    return Document(source, [tree.whole], "de", code_name(name), built, is_edition_a_timestamp=True)


class _Tree:
    def __init__(self, work: str, findings: Findings) -> None:
        self.whole, self.findings = Node("code", id=work), findings
        # The divisions around the next norm, each with its key and label.
        self._open: list[tuple[str, str, Node]] = []

    def add(self, norm: Element) -> None:
        label, division = words_at(norm, "metadaten/enbez"), norm.find("metadaten/gliederungseinheit")
        if _CONTENTS.match(label):
            self.findings.leave_out("tables of contents", all_words(norm, DIALECT))
            return
        node = self.whole if division is None else self._division(division)
        heading = self._words(norm, "metadaten/titel")
        if label or heading:
            node = self._provision(label, heading, is_placed=division is not None)
        elif division is None:
            self._describe(norm)
        flow = Flow(DIALECT, self.findings)
        for detail in norm.iterfind("metadaten/*"):
            if detail.tag not in _LABELS:
                self.findings.words.leave_out("publication details", all_words(detail, DIALECT))
        for child in norm:
            if child.tag != "metadaten":
                flow.add(child)
        node.lines += flow.lines()
        node.history += flow.history

    def _words(self, element: Element, path: str) -> str:
        return line_of(element.find(path), DIALECT, self.findings)

    def _describe(self, norm: Element) -> None:
        short_title, long_title = self._words(norm, "metadaten/kurzue"), self._words(norm, "metadaten/langue")
        self.whole.heading = self.whole.heading or short_title or long_title
        if short_title:
            self.whole.lines.append(long_title)
        self.whole.history += [words_at(note, ".") for note in norm.iterfind("metadaten/standangabe/standkommentar")]

    def _division(self, element: Element) -> Node:
        key, label = words_at(element, "gliederungskennzahl"), self._words(element, "gliederungsbez")
        heading = self._words(element, "gliederungstitel")
        # Some laws name the division again in each of its norms.
        if self._open and self._open[-1][:2] == (key, label) and heading in ("", self._open[-1][2].heading):
            return self._open[-1][2]
        while self._open and len(self._open[-1][0]) // DIGITS_PER_LEVEL >= len(key) // DIGITS_PER_LEVEL:
            self._open.pop()
        node = self._attach(*designation(label, "division"), heading, label)
        self._open.append((key, label, node))
        return node

    def _provision(self, label: str, heading: str, is_placed: bool) -> Node:
        # Repealed sections are run together as "(XXXX) §§ 70 bis 72".
        level, number = designation(label.removeprefix("(XXXX)"), "division")
        if label.lower() in UNNUMBERED:
            level = UNNUMBERED[label.lower()]
            number = ""
            heading = f"{label} {heading}".strip()
        if level in ("annex", "conclusions") and not is_placed:
            self._open.clear()
        return self._attach(level, number, heading, label)

    def _attach(self, level: str, number: str, heading: str, label: str) -> Node:
        self.findings.words.designate(label)
        node = Node(level, number, heading)
        above = [self.whole, *(division for _, _, division in self._open)]
        if level in UNITS and number:
            # Sections are counted anew in each article and annex, and otherwise through the whole law.
            scope = next(outer for outer in reversed(above) if outer.id)
            node.id = f"{scope.id}/{level}-{number}"
        elif level == "annex":
            node.id = f"{self.whole.id}/annex-{number}".removesuffix("-")
        above[-1].children.append(node)
        return node


READER = xml_reader("gesetze-im-internet", lambda file: file.root_tag == "dokumente", read_gesetze_im_internet)

"""The XML of Canada's Department of Justice: consolidated acts and regulations, in English and in French."""

import re
from dataclasses import dataclass

from lexweave.formats.codes.documents import Document, Findings, Node, code_name
from lexweave.formats.codes.markup import Dialect, Element, Flow, enter_words, line_of, name_of, words_at
from lexweave.formats.codes.reader import LawFile, xml_reader
from lexweave.formats.codes.typography import NOT_YET_IN_FORCE, enclose, mark_images, write_formulas, write_powers
from lexweave.formats.codes.xml_labels import designation
from lexweave.formats.days import iso_day

LIMS, XML = "{http://justice.gc.ca/lims}", "{http://www.w3.org/XML/1998/namespace}"
SUBSECTIONS = (
    *("Subsection", "Paragraph", "Subparagraph", "Clause", "Subclause", "Subsubclause", "Definition", "Provision"),
    *("Item", "FormulaDefinition", "FormulaParagraph", "AmendedText", "ReadAsText"),
)
BLOCKS = (
    *("Text", "Section", "Heading", "GroupHeading", "TitleText", "OriginatingRef", "LongTitle", "Note", "Footnote"),
    *("Formula", "FormulaConnector", "Caption", "Oath", "SignatureName", "SignatureTitle", "LineBreak", "title"),
)
INLINE = (
    *("Emphasis", "Sup", "Sub", "Language", "XRefExternal", "XRefInternal", "DefinedTermEn", "DefinedTermFr"),
    *("DefinitionRef", "Repealed", "Ins", "FootnoteRef"),
)
WRAPPERS = ("Body", "DocumentInternal", "BillPiece", "RegulationPiece", "ConventionAgreementTreaty", "Group")
HEADINGS = ("Heading", "GroupHeading")
EDITORIAL = {
    **dict.fromkeys(["Identification", "RecentAmendments"], "publication details"),
    **{"HistoricalNote": "source credits", "TableOfProvisions": "tables of contents", "Del": "deleted words"},
}
# The consolidation prints these as schedules, although they are no part of the act.
NOT_SCHEDULES = {"RelatedProvs": "related provisions of other laws", "NifProvs": "amendments that are not in force"}


def read_justice_canada(source: str, root: Element, findings: Findings) -> Document:
    titles = (root.find(f"Identification/{name}") for name in ("ShortTitle", "LongTitle"))
    short_title, long_title = (line_of(title, DIALECT, Findings()) for title in titles)
    title = short_title or long_title
    work = words_at(root, "Identification/InstrumentNumber") or words_at(root, "Identification//ConsolidatedNumber")
    # Both languages are law, and an act has the same number in each.
    work = (work or code_name(title)) + ("/fr" if _is_french(root) else "")
    _spell_out(source, root, findings)
    enter_words(root, DIALECT, findings)
    whole = Node("code", heading=title, id=work, lines=[long_title] if short_title else [])
    _Tree(whole, findings).read(root)
    days = (root.get(name, "") for name in (f"{LIMS}pit-date", f"{LIMS}lastAmendedDate", "startdate"))
    day = next(filter(None, map(iso_day, days)), "")
    consolidated = day or _consolidation_day(root)
    return Document(
        source, [whole], "ca", code_name(title), consolidated, effective=day, is_edition_a_timestamp=not day
    )


def _is_french(element: Element) -> bool:
    return element.getroottree().getroot().get(f"{XML}lang", "").startswith("fr")


def _consolidation_day(root: Element) -> str:
    for path in ("Identification/ConsolidationDate/Date", "Identification//Stages[@stage='consolidation']/Date"):
        if (date := root.find(path)) is not None:
            return iso_day("-".join(words_at(date, part) for part in ("YYYY", "MM", "DD")))
    return ""


def _spell_out(source: str, root: Element, findings: Findings) -> None:
    for note in list(root.iter("MarginalNote")):
        holder, label = note.getparent(), note.getnext()
        if holder is not None and holder.tag in SUBSECTIONS:
            enclose(note, "", " — ")
            # A subsection is found by the number that opens its line.
            if label is not None and label.tag == "Label":
                label.addnext(note)
    for mark in root.iter("FootnoteRef"):
        enclose(mark, " [", "]")
    for blank in root.iter("Leader", "LeaderRightJustified", "FormBlank"):
        blank.text = f" {blank.text or '___'} "
    for denominator in root.iter("Denominator"):
        enclose(denominator, "/", "")
    for fraction in root.iter("Fraction"):
        enclose(fraction, " ", "")
    write_formulas(root)
    write_powers(root.iter("Sup"))
    mark_images(source, root.iter("Image"), findings)


def _editorial(element: Element) -> str | None:
    if element.tag == "Schedule":
        return NOT_SCHEDULES.get(element.get("id", ""))
    # The footnotes of a table or a form are a part of it.
    if (
        element.tag in ("Footnote", "FootnoteRef")
        and next(element.iterancestors("TableGroup", "Schedule"), None) is None
    ):
        return "notes" if element.tag == "Footnote" else "marks of footnotes"
    return EDITORIAL.get(name_of(element))


def _history(element: Element) -> list[str]:
    if element.tag == "HistoricalNote":
        notes = element.findall("HistoricalNoteSubItem") or element.findall("ul/li") or [element]
    else:
        notes = element.findall("Text") if element.tag == "Footnote" and _editorial(element) else []
    return [line_of(note, DIALECT, Findings()) for note in notes]


DIALECT = Dialect(
    SUBSECTIONS,
    BLOCKS,
    _editorial,
    history=_history,
    numbers=("Label", "FormulaTerm", "MarginalNote"),
    rows=["row"],
    inline=INLINE,
    has_bare_paragraphs=False,
)


@dataclass
class _Open:
    node: Node
    flow: Flow
    # Of its heading. The largest is 1.
    rank: int = 0


class _Tree:
    """Of an act or a schedule. A heading does not hold its sections, but stands before them."""

    def __init__(self, top: Node, findings: Findings) -> None:
        self.top, self.findings = top, findings
        self._open = [_Open(top, Flow(DIALECT, findings))]

    def read(self, element: Element) -> Node:
        self._add_content(element)
        self._close(rank=0)
        return self.top

    def _close(self, rank: int) -> None:
        while self._open and self._open[-1].rank >= rank:
            closed = self._open.pop()
            closed.node.lines += closed.flow.lines()
            closed.node.history += closed.flow.history

    def _add_content(self, element: Element) -> None:
        self._open[-1].flow.add_text(element.text)
        for child in element:
            self._add(child)
            self._open[-1].flow.add_text(child.tail)

    def _add(self, element: Element) -> None:
        if _editorial(element):
            # A schedule's history follows its last heading, but is that of the whole.
            self._open[0 if self.top.level != "code" else -1].flow.add(element)
        elif element.tag in WRAPPERS:
            self._add_content(element)
        elif element.tag == "ScheduleFormHeading" and not (self.top.number or self.top.heading):
            self._label(self.top, element, self._open[0].flow)
        elif element.tag in HEADINGS:
            self._open_heading(element)
        elif element.tag == "Section":
            self._open[-1].node.children.append(self._section(element))
        elif element.tag in ("Schedule", "Introduction", "Order"):
            self._close(rank=1)
            level = "schedule" if element.tag == "Schedule" else "preamble"
            self.top.children.append(_Tree(Node(level), self.findings).read(element))
        else:
            self._open[-1].flow.add(element)

    def _open_heading(self, element: Element) -> None:
        stated = re.search("[1-9]", element.get("level") or element.get("format-ref", ""))
        opened = _Open(Node("division"), Flow(DIALECT, self.findings), int(stated[0]) if stated else 1)
        self._label(opened.node, element, opened.flow)
        # In French a division is a "section".
        if opened.node.level == "section":
            opened.node.level = "division"
        self._close(opened.rank)
        self._open[-1].node.children.append(opened.node)
        self._open.append(opened)

    def _section(self, element: Element) -> Node:
        level = "article" if _is_french(element) else "section"
        node, flow = Node(level if self.top.level == "code" else "item"), Flow(DIALECT, self.findings)
        self._label(node, element, flow)
        if self.top.level == "code" and node.number:
            node.id = f"{self.top.id}/section-{node.number}"
        node.lines = flow.lines()
        node.history += flow.history
        if any(holder.get("in-force") == "no" for holder in (element, *element.iterancestors())):
            node.lines.insert(0, NOT_YET_IN_FORCE)
        return node

    def _label(self, node: Node, element: Element, flow: Flow) -> None:
        """Gives the node its number and heading, and the flow all else."""
        flow.add_text(element.text)
        for child in element:
            if child.tag == "Label" and not node.number:
                label = line_of(child, DIALECT, self.findings, node.history)
                self.findings.words.designate(label)
                node.level, node.number = designation(label, node.level)
            elif child.tag in ("TitleText", "MarginalNote") and not node.heading:
                node.heading = line_of(child, DIALECT, self.findings, node.history)
            else:
                flow.add(child)
            flow.add_text(child.tail)


def _recognises(file: LawFile) -> bool:
    return file.root_tag in ("Statute", "Regulation") and file.xml.find("Identification") is not None


READER = xml_reader("Justice Canada", _recognises, read_justice_canada)

"""Crown Legislation Markup Language: the acts, instruments and retained EU law of legislation.gov.uk."""

import re

from lexweave.formats.codes.clml_text import dialect_of, spell_out, standing
from lexweave.formats.codes.documents import UNITS, Document, Findings, Node, code_name
from lexweave.formats.codes.markup import Element, Flow, enter_words, line_of, name_of, words_at
from lexweave.formats.codes.reader import NotLaw, xml_reader
from lexweave.formats.codes.xml_labels import designation
from lexweave.formats.days import iso_day

LEVELS = {
    **dict.fromkeys(["Group", "Pblock", "PsubBlock", "P1group", "EUSubsection", "Attachment"], "division"),
    **{"Part": "part", "EUPart": "part", "EUTitle": "title", "Chapter": "chapter", "EUChapter": "chapter"},
    **{"EUSection": "division", "Schedule": "schedule", "Appendix": "appendix", "SignedSection": "conclusions"},
    "P1": "section",
}
WRAPPERS = (
    *("Primary", "Secondary", "EURetained", "PrimaryPrelims", "SecondaryPrelims", "EUPrelims", "Body", "EUBody"),
    *("Schedules", "ScheduleBody", "AppendixBody", "TitleBlock", "Attachments", "AttachmentGroup"),
)
# Acts before 1963 have a regnal year of two steps, as in ukpga/Geo6/12-13-14/88.
_WORK = re.compile(r"legislation\.gov\.uk/(?:id/)?([a-z]+/(?:\d{4}|[A-Z]\w+/[\d-]+)/\w+)")
_KIND_IN_ID = re.compile(r"(section|regulation|article|rule|paragraph)-[^-]+$")


def read_clml(source: str, root: Element, findings: Findings) -> Document:
    if not any(name_of(child) in WRAPPERS for child in root):
        raise NotLaw(f"{source}: it has only metadata or a table of contents; download the whole act's data.xml.")
    title = words_at(root, "Metadata/title") or words_at(root, ".//Title")
    address = _WORK.search(f"{root.get('IdURI')} {root.get('DocumentURI')} {words_at(root, 'Metadata/identifier')}")
    work = address[1] if address else code_name(title)
    if words_at(root, "Metadata/language") == "cy":
        work += "/cy"
    spell_out(source, root, findings)
    whole = _Tree(root, work, findings).whole(title)
    day = _day(root)
    return Document(source, [whole], "uk", code_name(title), day, effective=day)


def _day(root: Element) -> str:
    """A revised text says from when it is valid. Any other is as it was enacted or made."""
    made = (root.find(f"{{*}}Metadata/*/{{*}}{name}") for name in ("EnactmentDate", "Made"))
    days = [words_at(root, "Metadata/valid"), root.get("RestrictStartDate", "")]
    days += [date.get("Date", "") for date in made if date is not None]
    return next(filter(None, map(iso_day, days)), "")


class _Tree:
    def __init__(self, root: Element, work: str, findings: Findings) -> None:
        self.root = root
        self.work = work
        self.findings = findings
        self.dialect = dialect_of(root)
        # A provision may have another wording for a part of the kingdom. Each is taken out when it is read.
        self._versions = {version.get("id"): version for version in root.iterfind("{*}Versions/{*}Version")}
        self._other_wordings: set[Element] = set()

    def whole(self, title: str) -> Node:
        enter_words(self.root, self.dialect, self.findings)
        node = self._read(Node("code", id=self.work), self.root)
        node.heading = node.heading or title
        return node

    def _read(self, node: Node, element: Element) -> Node:
        flow = Flow(self.dialect, self.findings)
        self._fill(node, element, flow)
        node.lines = flow.lines()
        node.history += flow.history
        if (node.lines or not node.children) and (mark := standing(element)):
            node.lines.insert(0, mark)
        return node

    def _fill(self, node: Node, element: Element, flow: Flow) -> None:
        flow.add_text(element.text)
        for child in element:
            name = name_of(child)
            if name in ("Number", "Pnumber") and node.level != "code" and not node.number:
                label = line_of(child, self.dialect, self.findings, node.history)
                self.findings.words.designate(label)
                level, node.number = designation(label, node.level)
                # The "Section 2" of an EU regulation is a division.
                node.level = node.level if level == "section" else level
            elif name == "Title" and name_of(element) == "Schedules":
                self.findings.words.designate(line_of(child, self.dialect, self.findings, node.history))
            elif name == "Title":
                words = line_of(child, self.dialect, self.findings, node.history)
                node.heading = f"{node.heading} {words}".strip()
            elif name in LEVELS and node.level not in UNITS and name_of(element) != "P1":
                node.children += self._wordings(child)
            elif name in WRAPPERS or name in ("Versions", "Version"):
                if child not in self._other_wordings:
                    self._fill(node, child, flow)
            else:
                flow.add(child)
            flow.add_text(child.tail)

    def _wordings(self, element: Element) -> list[Node]:
        first = self._provision(element)
        nodes = [first]
        references = [element, *(element.findall("{*}P1") if name_of(element) == "P1group" else [])]
        for reference in " ".join(holder.get("AltVersionRefs", "") for holder in references).split():
            version = self._versions.pop(reference, None)
            if version is None or len(version) != 1 or name_of(version[0]) not in LEVELS:
                continue
            self._other_wordings.add(version)
            other, extent = self._provision(version[0]), _extent(version[0]) or version.get("Description", reference)
            other.level = first.level
            _set_apart(other, extent, first.id)
            other.heading = f"{other.heading or first.heading} [{extent}]".strip()
            nodes.append(other)
        if nodes[1:] and (extent := _extent(element)):
            first.heading = f"{first.heading} [{extent}]".strip()
        return nodes

    def _provision(self, element: Element) -> Node:
        sections = element.findall("{*}P1")
        if name_of(element) == "P1group" and len(sections) == 1:
            return self._headed_section(element, sections[0])
        return self._read(self._empty(element), element)

    def _headed_section(self, group: Element, section: Element) -> Node:
        """The heading of a section stands in a group around it."""
        node = self._read(self._empty(section), section)
        around, flow = Node(), Flow(self.dialect, self.findings)
        for child in group:
            if name_of(child) == "Title":
                around.heading += " " + line_of(child, self.dialect, self.findings, around.history)
            elif child is not section:
                flow.add(child)
        node.heading = f"{around.heading} {node.heading}".strip()
        node.lines += flow.lines()
        node.history = [*around.history, *node.history, *flow.history]
        return node

    def _empty(self, element: Element) -> Node:
        identifier, level = element.get("id", ""), LEVELS[name_of(element)]
        if name_of(element) == "P1":
            is_in_schedule = next(element.iterancestors("{*}Schedule"), None) is not None
            kind = _KIND_IN_ID.search(identifier)
            level = kind[1] if kind else "paragraph" if is_in_schedule else level
        return Node(level, id=f"{self.work}/{identifier}" if identifier else "")


def _extent(element: Element) -> str:
    holders = (element, *element.iterancestors())
    return next((extent for holder in holders if (extent := holder.get("RestrictExtent"))), "")


def _set_apart(node: Node, extent: str, identifier: str = "") -> None:
    identifier = identifier or node.id
    node.id = f"{identifier}@{extent}" if identifier else ""
    for child in node.children:
        _set_apart(child, extent)


READER = xml_reader("CLML", lambda file: file.root_name == "Legislation" and "gov.uk" in file.root_tag, read_clml)

"""The name of the law on a page, and the heading tags that head something else than a part of it."""

import re
from collections.abc import Sequence

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.layout import MARKER
from lexweave.formats.codes.markup import Element, tidy
from lexweave.formats.codes.web.paragraphs import Paragraph

_NAME_OF_A_LAW = re.compile(
    r"""
    [^\d§]{3,100} \b(?:Act|Code|Statutes|Ordinances?|Regulations|Rules|Constitution) (?:,?\ \d{4})?
    | (?:Code|Constitution|Constitución|Código)\ [^\d§]{3,80}
    | [^\d§]{2,100} gesetz(?:buch)?
    | \w{2,40} (?:法|法典|条例)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_YEARLY_EDITION = re.compile(
    r"(?P<opening>(?:The )?(?P<year>(?:19|20)\d\d)) (?P<name>[^\d§]{3,60} (?:Statutes|Code|Laws))"
)
# The legal information institutes head a section with its act: "BEES ACT 1980 - SECT 5".
_ACT_AND_SECTION = re.compile(r"(?P<name>.{3,200}) - (?P<level>SECT|REG|RULE) (?P<number>\d\S{0,12})")
_LEVELS = {"SECT": "Section", "REG": "Regulation", "RULE": "Rule"}
_LABEL_OF_NOTES = re.compile(r"(notes?|footnotes?|history|fußnoten?|notas?)\W{0,2}", re.IGNORECASE)
_SUBSECTION = re.compile(r"(Subd(ivision|\.)|Subp(art|\.)|Subsection) \d")


def name_of_law(root: Element, paragraphs: list[Paragraph], findings: Findings) -> tuple[str, list[Paragraph]]:
    """And the paragraphs without it. It is empty where the first line will serve."""
    first = paragraphs[0].text if paragraphs else ""
    # With its year in brackets, the next year's page is an edition of the same code.
    if yearly := _YEARLY_EDITION.fullmatch(first):
        findings.words.designate(yearly["opening"])
        return f"{yearly['name']} ({yearly['year']})", paragraphs[1:]
    if both := _ACT_AND_SECTION.fullmatch(first):
        findings.words.designate(both["level"])
        paragraphs[0].line.text = f"{_LEVELS[both['level']]} {both['number']}"
        paragraphs[0].line.bold = ""
        return both["name"], paragraphs
    # A title such as "Beekeeping Act 1999 | Laws of the North" has the name as one of its parts.
    parts = re.split(r" [-–—|] |: ", tidy(root.findtext(".//title") or "")[:500])
    name = next((part for part in parts if _NAME_OF_A_LAW.fullmatch(part)), "")
    if paragraphs and not paragraphs[0].is_numbered and name.casefold() in first.casefold():
        return "", paragraphs
    return name, paragraphs


def settle_headings(paragraphs: Sequence[Paragraph]) -> None:
    """Below a section's heading, another may head only its notes or one of its subsections."""
    section_rank = 0
    is_in_notes = False
    for paragraph in paragraphs:
        line = paragraph.line
        if line.rank and not line.is_note:
            is_in_notes = bool(section_rank and _LABEL_OF_NOTES.fullmatch(line.text))
            is_subsection = _SUBSECTION.match(line.text) or MARKER.fullmatch(line.text.partition(" ")[0])
            if paragraph.opens_provision:
                section_rank = line.rank
            elif is_in_notes or (is_subsection and line.rank > section_rank > 0):
                line.rank = 0
            elif paragraph.is_numbered:
                section_rank = 0
        line.is_note |= is_in_notes

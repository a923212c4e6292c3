"""United States Legislative Markup: the US Code, statute compilations and public laws."""

import re

from lexweave.formats.codes.documents import Document, Findings
from lexweave.formats.codes.hierarchy import Hierarchy
from lexweave.formats.codes.markup import Dialect, Element, enter_words, first_at, name_of, plain_words, words_at
from lexweave.formats.codes.reader import xml_reader

US_CODE = "USC"
LEVELS = frozenset(
    [
        "preliminary",
        "title",
        "subtitle",
        "division",
        "subdivision",
        "chapter",
        "subchapter",
        "part",
        "subpart",
        "article",
        "subarticle",
        "section",
        "level",
        "appendix",
        "schedule",
        "compiledAct",
        "courtRules",
        "courtRule",
        "reorganizationPlans",
        "reorganizationPlan",
    ]
)
SUBSECTIONS = frozenset(
    ["subsection", "paragraph", "subparagraph", "clause", "subclause", "item", "subitem", "subsubitem"]
)
EDITORIAL = {
    "meta": "publication details",
    "preface": "publication details",
    "toc": "tables of contents",
    "sourceCredit": "source credits",
    **dict.fromkeys(["note", "notes", "editorialNote", "statutoryNote", "changeNote", "footnote", "sidenote"], "notes"),
}
BLOCKS = ("continuation", "longTitle", "officialTitle", "enactingFormula", "recital", "row", "header", "listItem")
INLINE = ("inline", "span", "b", "i", "sub", "sup", "ins", "del", "ref", "date", "term", "shortTitle", "quotedText")


def read_uslm(source: str, root: Element, findings: Findings) -> Document:
    dialect = Dialect(SUBSECTIONS, BLOCKS, _editorial, history=_history, inline=INLINE)
    enter_words(root, dialect, findings)
    hierarchy = Hierarchy(dialect, findings, LEVELS, ["main", "preamble"], lambda level: level.get("identifier", ""))
    edition = (words_at(root, "meta/created") or words_at(root, "meta/processedDate"))[:10]
    title, is_us_code = words_at(root, "meta/title"), name_of(root) == "uscDoc"
    whole = hierarchy.whole(root, title)
    nodes = whole.children if is_us_code and not whole.lines else [whole]
    code = US_CODE if is_us_code else words_at(root, "meta/citableAsShortTitle") or title
    return Document(source, nodes, "us", code, edition, effective=_stated_day(root), is_edition_a_timestamp=True)


def _stated_day(root: Element) -> str:
    """A compilation dates the last law that it includes. The US Code gives only that law's number."""
    if name_of(root) == "pLaw":
        return words_at(root, "meta/approvedDate")[:10]
    amended_through = first_at(root, "preface/editionNote/date")
    return "" if amended_through is None else amended_through.get("date", "")[:10]


def _history(element: Element) -> list[str]:
    if name_of(element) == "sourceCredit" or element.get("topic") == "enacting":
        return [plain_words(element)]
    if element.get("topic") != "amendments":
        return []
    # A year's first paragraph begins with it, and the following ones belong to it.
    years: list[str] = []
    for words in (plain_words(child) for child in element if name_of(child) != "heading"):
        if years and not re.match(r"\d{4}—", words):
            years[-1] += f" {words}"
        else:
            years.append(words)
    return years


def _editorial(element: Element) -> str | None:
    return "marks of footnotes" if "footnoteRef" in element.get("class", "") else EDITORIAL.get(name_of(element))


READER = xml_reader("USLM", lambda file: "/uslm" in file.root_tag, read_uslm)

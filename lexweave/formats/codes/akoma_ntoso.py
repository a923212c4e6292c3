"""Akoma Ntoso 2 and 3."""

import re

from lexweave.errors import InvalidInput
from lexweave.formats.codes.akoma_ntoso_history import Notes, expression_date, is_day_of_conversion
from lexweave.formats.codes.akoma_ntoso_names import act_name
from lexweave.formats.codes.documents import UNITS, Document, Findings, code_name
from lexweave.formats.codes.hierarchy import Hierarchy
from lexweave.formats.codes.markup import Dialect, Element, enter_words, first_at, name_of
from lexweave.formats.codes.reader import xml_reader
from lexweave.formats.codes.typography import enclose, warn_of_images, write_formulas

LEVELS = frozenset(
    [
        "tome",
        "book",
        "title",
        "subtitle",
        "part",
        "subpart",
        "division",
        "subdivision",
        "chapter",
        "subchapter",
        "section",
        "article",
        "rule",
        "transitional",
        "hcontainer",
        "preamble",
        "conclusions",
        "attachment",
        "component",
    ]
)
SUBSECTIONS = frozenset(
    [
        "subsection",
        "paragraph",
        "subparagraph",
        "clause",
        "subclause",
        "point",
        "indent",
        "alinea",
        "subrule",
        "proviso",
        "level",
        "item",
        "li",
    ]
)
DOCUMENTS = (
    *("act", "bill", "doc", "portion", "fragment", "statement", "judgment", "judgement", "amendment", "amendmentList"),
    *("debate", "debateRecord", "debateReport", "report", "officialGazette", "documentCollection"),
)
WRAPPERS = (
    *DOCUMENTS,
    *("body", "mainBody", "portionBody", "fragmentBody", "collectionBody", "amendmentBody", "debateBody"),
    *("judgmentBody", "judgementBody", "attachments", "components"),
)
BLOCKS = (
    *LEVELS,
    *("block", "intro", "wrapUp", "wrap", "listIntroduction", "listWrapUp", "listWrap", "crossHeading", "subheading"),
    *("list", "sublist", "blockList", "blockContainer", "tblock", "container", "longTitle", "formula", "recital"),
    *("citation", "quotedStructure", "embeddedStructure", "speech", "question", "answer", "from", "narrative"),
)
INLINE = (
    *("inline", "span", "b", "i", "u", "a", "abbr", "sub", "sup", "ins", "ref", "mref", "rref", "term", "def", "date"),
    *("mod", "quotedText", "embeddedText", "noteRef", "marker", "eol", "eop"),
)
EDITORIAL = {
    "meta": "publication details",
    "coverPage": "publication details",
    "toc": "tables of contents",
    **dict.fromkeys(["note", "notes", "authorialNote", "remark"], "notes"),
    "del": "deleted words",
}
# Some publishers make a work of each title, or even of each section.
_PORTION = re.compile(r"/(title|section|sec)[-_]([^/]+)$")


def read_akoma_ntoso(source: str, root: Element, findings: Findings) -> Document:
    if len(root) == 0:
        raise InvalidInput(f"{source}: there is no document inside <akomaNtoso>.")
    act = root[0]
    # The parts of a collection follow it, outside its element.
    act.extend(root[1:])
    work = re.sub(r"^(?:/akn)?/[^/]+/(?:act/)?", "", _attribute(act, "FRBRWork/FRBRuri", "value")).strip("/")
    day = expression_date(act)
    # A European Legislation Identifier may end in the version's day, and the versions of one act must share their ids.
    if day and "eli/" in _attribute(act, "FRBRWork/FRBRuri", "value"):
        work = work.removesuffix(f"/{day.replace('-', '')}")
    portion, code = _PORTION.search(work), _PORTION.sub("", work)
    is_title = portion is not None and portion[1] == "title"
    work = work if is_title else code

    def id_of(element: Element) -> str:
        written_id = element.get("wId") or element.get("eId") or element.get("id")
        return f"{work}/{written_id}" if written_id and work else ""

    dialect = Dialect(SUBSECTIONS, BLOCKS, _editorial, history=Notes(act).history, rows=["tr"], inline=INLINE)
    _spell_out(source, act, findings)
    enter_words(root, dialect, findings)
    # Some laws are made of numbered paragraphs or clauses alone.
    has_units = any(act.find(f".//{{*}}{unit}") is not None for unit in UNITS)
    hierarchy = Hierarchy(dialect, findings, LEVELS, WRAPPERS, id_of, ["level"] if has_units else SUBSECTIONS)
    name = act_name(act, dialect)
    whole = hierarchy.whole(act, name or code.upper())
    whole.id = work
    if portion and is_title:
        whole.level = "title"
        whole.number = portion[2]
        whole.heading = name
    jurisdiction = _attribute(act, "FRBRWork/FRBRcountry", "value")
    document = Document(source, [whole], jurisdiction, code_name((name if not portion else "") or code.upper()), day)
    if is_day_of_conversion(act, day):
        document.is_edition_a_timestamp = True
    else:
        document.effective = day
    return document


def _attribute(act: Element, path: str, name: str) -> str:
    found = first_at(act, f"meta/identification/{path}")
    return "" if found is None else found.get(name, "")


def _spell_out(source: str, act: Element, findings: Findings) -> None:
    """What the markup says without words."""
    write_formulas(act)
    for quotation in act.iter("{*}quotedStructure", "{*}quotedText", "{*}embeddedStructure", "{*}embeddedText"):
        enclose(quotation, quotation.get("startQuote", ""), quotation.get("endQuote", ""))
    for end in act.iter("{*}eol", "{*}eop"):
        if not end.text and not {"breakAt", "breakWith", "breakWord"} & set(end.attrib):
            end.text = " "
    warn_of_images(source, len(act.findall(".//{*}img")), findings)
    for part in act.iter("{*}componentRef", "{*}documentRef"):
        address = part.get("src") or part.get("href", "")
        if not address.startswith("#"):
            findings.skipped.append(f"{source}, line {part.sourceline}: the part {address} is in another file")


def _editorial(element: Element) -> str | None:
    # Luxembourg puts metadata into each article.
    if name_of(element).startswith("JOLUX"):
        return "publication details"
    return "source credits" if element.get("name") == "sourceCredit" else EDITORIAL.get(name_of(element))


READER = xml_reader("Akoma Ntoso", lambda file: file.root_name == "akomaNtoso", read_akoma_ntoso)

"""Akoma Ntoso 2 and 3."""

import re

from lexweave.errors import InvalidInput
from lexweave.formats.codes.akoma_ntoso_history import Notes, expression_date, is_day_of_conversion
from lexweave.formats.codes.documents import Document, Findings
from lexweave.formats.codes.hierarchy import Hierarchy
from lexweave.formats.codes.markup import Dialect, Element, first_at, name_of, words_at
from lexweave.formats.codes.reader import xml_reader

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
WRAPPERS = ("body", "mainBody", "portionBody", "collectionBody", "attachments", "components", "doc", "act")
BLOCKS = ("block", "intro", "wrapUp", "listIntroduction", "listWrapUp", "crossHeading", "subheading", "hcontainer")
EDITORIAL = {
    "meta": "publication details",
    "coverPage": "publication details",
    "toc": "tables of contents",
    **dict.fromkeys(["note", "notes", "authorialNote", "remark"], "notes"),
}
# Some publishers make a work of each title, or even of each section.
_PORTION = re.compile(r"/(title|section|sec)[-_]([^/]+)$")


def read_akoma_ntoso(source: str, root: Element, findings: Findings) -> Document:
    if len(root) == 0:
        raise InvalidInput(f"{source}: there is no document inside <akomaNtoso>.")
    act = root[0]
    work = re.sub(r"^(?:/akn)?/[^/]+/(?:act/)?", "", _attribute(act, "FRBRWork/FRBRuri", "value")).strip("/")
    day = expression_date(act)
    # A European Legislation Identifier may end in the version's day, and the versions of one act must share their ids.
    if day and "eli/" in _attribute(act, "FRBRWork/FRBRuri", "value"):
        work = work.removesuffix(f"/{day.replace('-', '')}")
    portion, code = _PORTION.search(work), _PORTION.sub("", work)
    is_title = portion is not None and portion[1] == "title"
    work = work if is_title else code

    def id_of(element: Element) -> str:
        own = element.get("wId") or element.get("eId") or element.get("id")
        return f"{work}/{own}" if own and work else ""

    dialect = Dialect(SUBSECTIONS, BLOCKS, _editorial, history=Notes(act).history)
    whole = Hierarchy(dialect, findings, LEVELS, WRAPPERS, id_of).node(act)
    name = (
        _attribute(act, "FRBRWork/FRBRalias", "value") or words_at(act, ".//shortTitle") or words_at(act, ".//docTitle")
    )
    whole.id, whole.level, whole.heading = work, "code", name or code.upper()
    if portion and is_title:
        whole.level, whole.number, whole.heading = "title", portion[2], name
    jurisdiction = _attribute(act, "FRBRWork/FRBRcountry", "value")
    document = Document(source, [whole], jurisdiction, (name if not portion else "") or code.upper(), day)
    if is_day_of_conversion(act, day):
        document.is_edition_a_timestamp = True
    else:
        document.effective = day
    return document


def _attribute(act: Element, path: str, name: str) -> str:
    found = first_at(act, f"meta/identification/{path}")
    return "" if found is None else found.get(name, "")


def _editorial(element: Element) -> str | None:
    return "source credits" if element.get("name") == "sourceCredit" else EDITORIAL.get(name_of(element))


READER = xml_reader("Akoma Ntoso", lambda file: file.root_name == "akomaNtoso", read_akoma_ntoso)

"""The text of a provision in CLML: its subsections, lists, quotations and notes."""

import re
from dataclasses import replace

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markup import Dialect, Element, line_of, name_of
from lexweave.formats.codes.numerals import numeral
from lexweave.formats.codes.typography import (
    NO_LONGER_IN_FORCE,
    NOT_YET_IN_FORCE,
    enclose,
    mark_images,
    text_of,
    write_formulas,
    write_powers,
)

SUBSECTIONS = ("P2", "P3", "P4", "P5", "P6", "P7")
BLOCKS = (
    *("Text", "Para", "P", "P1", "Title", "Subtitle", "Number", "Reference", "LongTitle", "DateOfEnactment", "Subject"),
    *("MadeDate", "LaidDate", "ComingIntoForce", "Signee", "PersonName", "JobTitle", "Department", "AddressLine"),
    *("DateSigned", "Formula", "Where", "Figure", "Footnote", "Key"),
)
INLINE = (
    *("Addition", "Substitution", "Repeal", "Emphasis", "Strong", "SmallCaps", "Underline", "Uppercase", "Superior"),
    *("Inferior", "Span", "Term", "Abbreviation", "Acronym", "Citation", "CitationSubRef", "InternalLink"),
    *("ExternalLink", "InlineAmendment", "Definition", "CommentaryRef", "FootnoteRef", "Character", "Proviso"),
)
EDITORIAL = {
    **dict.fromkeys(["Metadata", "BinaryContent"], "publication details"),
    **dict.fromkeys(["Commentaries", "Footnotes", "MarginNotes"], "notes"),
    **dict.fromkeys(["ExplanatoryNotes", "EarlierOrders"], "explanatory notes"),
    "Contents": "tables of contents",
}
# Of the kinds of commentary, those on amendments to the text and on commencement.
HISTORY_TYPES = ("F", "I")
_CHARACTERS = {"Minus": "−", "DotPadding": " … ", "LinePadding": " ___ ", "BoxPadding": " ☐ "}
_FIRST_NUMERALS = {"alpha": "a", "alphaUpper": "A", "roman": "i", "romanUpper": "I"}
_DECORATIONS = {"parens": "({})", "parenRight": "{})", "brackets": "[{}]", "bracketRight": "{}]", "period": "{}."}
_DIALECT = Dialect(
    (*SUBSECTIONS, "ListItem", "Division", "BlockAmendment", "BlockExtract"),
    BLOCKS,
    lambda element: EDITORIAL.get(name_of(element)),
    lambda element: element.get("marker", ""),
    numbers=["Pnumber"],
    rows=["tr"],
    inline=INLINE,
    has_bare_paragraphs=False,
)


def dialect_of(root: Element) -> Dialect:
    commentaries = {
        commentary.get("id"): line_of(commentary, _DIALECT, Findings())
        for commentary in root.iterfind("{*}Commentaries/{*}Commentary")
        if commentary.get("Type") in HISTORY_TYPES
    }

    def history(element: Element) -> list[str]:
        reference = element.get("Ref" if name_of(element) == "CommentaryRef" else "CommentaryRef")
        return [commentaries[reference]] if reference and reference in commentaries else []

    return replace(_DIALECT, history=history)


def standing(element: Element) -> str:
    """A revised act also prints provisions that are not law on its day. Empty for those that are."""
    return next(filter(None, map(_stated_standing, (element, *element.iterancestors()))), "")


def _stated_standing(element: Element) -> str:
    status, is_of_other_days = element.get("Status"), element.get("Match") == "false"
    if status == "Prospective":
        return NOT_YET_IN_FORCE
    if status in ("Repealed", "Dead", "Discarded"):
        return NO_LONGER_IN_FORCE
    if not is_of_other_days:
        return ""
    end, day = element.get("RestrictEndDate"), element.getroottree().getroot().get("RestrictStartDate", "9999")
    return NO_LONGER_IN_FORCE if end and end <= day else NOT_YET_IN_FORCE


def spell_out(source: str, root: Element, findings: Findings) -> None:
    """Writes into the tree what the style sheets of legislation.gov.uk add to it."""
    for character in root.iter("{*}Character"):
        character.text = character.text or _CHARACTERS.get(character.get("Name", ""), " ")
    for number in root.iter("{*}Pnumber"):
        _punctuate(number)
    for items in root.iter("{*}OrderedList"):
        _number_items(items)
    for repeal in root.iterfind(".//{*}Text//{*}Repeal"):
        if re.search(r"\w", text_of(repeal)):
            enclose(repeal, "[repealed for some purposes: " if repeal.get("RetainText") else "[repealed: ", "]")
    for subsection in root.iter(*(f"{{*}}{name}" for name in SUBSECTIONS)):
        if mark := _stated_standing(subsection):
            enclose(subsection, "", f" {mark}")
    write_formulas(root)
    write_powers(root.iter("{*}Superior"))
    for quotation in root.iter("{*}BlockAmendment", "{*}BlockExtract"):
        if quotation.get("Format") != "none":
            enclose(quotation, "“", "”")
    # An image among the versions only shows a formula that is also written out.
    images = (image for image in root.iter("{*}Image") if next(image.iterancestors("{*}Version"), None) is None)
    mark_images(source, images, findings)


def _punctuate(number: Element) -> None:
    holder = number.getparent()
    if holder is not None and name_of(holder) in SUBSECTIONS and text_of(number).isalnum():
        enclose(number, number.get("PuncBefore", "("), number.get("PuncAfter", ")"))


def _number_items(items: Element) -> None:
    first, start = _FIRST_NUMERALS.get(items.get("Type", ""), "1"), items.get("Start", "")
    form = _DECORATIONS.get(items.get("Decoration", ""), "{}")
    for value, item in enumerate(items.iterfind("{*}ListItem"), int(start) if re.fullmatch(r"\d{1,9}", start) else 1):
        number = item.get("NumberOverride") or numeral(value, first)
        item.set("marker", form.format(number) if number.isalnum() else number)

"""What kinds of elements there are, and which of them say that they belong to the site and not to the law."""

import re
from collections.abc import Container
from itertools import pairwise

from lxml import etree

from lexweave.formats.codes.markup import Element, tidy
from lexweave.formats.codes.web.styles import Styles, name_words

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CELLS = ("td", "th")
BLOCKS = frozenset(
    [
        *HEADINGS,
        *CELLS,
        *("html", "head", "title", "body", "main", "article", "section", "nav", "aside", "header", "footer", "hgroup"),
        *("p", "div", "center", "blockquote", "pre", "address", "hr", "figure", "figcaption", "details", "summary"),
        *("ol", "ul", "menu", "dir", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr"),
        *("form", "fieldset", "legend", "dialog", "option"),
    ]
)
# Their content is code, not words.
CODE = ("script", "style", "svg", "xml", "iframe", "noframes", "noembed")

NAVIGATION = "pieces of the site's navigation"
FURNITURE = "pieces of the site's banners and footers"
CONTROLS = "buttons, forms and dialogs"
HIDDEN = "hidden passages"
CONTENTS = "lines of tables of contents"
DETAILS = "publication details"
SYMBOLS = "editorial symbols"
NOTE = "note"

_BY_TAG = {"nav": NAVIGATION, "title": DETAILS, "noscript": HIDDEN, "template": HIDDEN} | dict.fromkeys(
    ["button", "select", "textarea", "label", "dialog"], CONTROLS
)
_BY_ROLE = {
    **dict.fromkeys(["navigation", "menu", "menubar", "tablist", "toolbar", "search"], NAVIGATION),
    **dict.fromkeys(["banner", "contentinfo", "complementary"], FURNITURE),
    **dict.fromkeys(["dialog", "alertdialog", "button", "tooltip"], CONTROLS),
    **dict.fromkeys(["doc-footnote", "doc-endnote", "doc-endnotes"], NOTE),
    "doc-toc": CONTENTS,
}
# The words by which web designers everywhere name these parts, in a class or an id.
_BY_NAME = {
    **dict.fromkeys(["nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "toolbar"], NAVIGATION),
    **dict.fromkeys(["pagination", "pager", "skip", "skiplink", "skiplinks", "sidebar"], NAVIGATION),
    **dict.fromkeys(["footer", "masthead", "siteheader", "banner", "disclaimer", "copyright"], FURNITURE),
    **dict.fromkeys(["socialmedia", "sociallinks", "socialshare"], FURNITURE),
    **dict.fromkeys(["printdate", "printtime", "dateprinted"], DETAILS),
    **dict.fromkeys(["cookie", "cookies", "modal", "popup", "btn", "feedback"], CONTROLS),
    **dict.fromkeys(["sronly", "visuallyhidden", "invisible", "screenreader"], HIDDEN),
    **dict.fromkeys(["footnote", "footnotes", "endnote", "endnotes", "annotations", "sourcenote"], NOTE),
    **dict.fromkeys(["sourcecredit", "history", "historynote", "historicalnote", "notapie"], NOTE),
}
# Consolidations mark where an amendment begins and ends: ▼M1, ►C2, ◄.
AMENDMENT_MARK = re.compile(r"[▼►][A-Z]\d{0,3}|◄")
# British headings end in the countries to which they extend.
_EXTENT = re.compile(r"U\.K\.|N\.I\.|[EWS](\+(W|S|N\.I\.))+")
_PERMALINKS = ("§", "¶", "#", "🔗")
# In characters. A longer form wraps the page.
LONGEST_FORM = 500
# In pixels.
LARGEST_ICON = 32


def text_of(element: Element, apart: Container[Element] = ()) -> str:
    """All its words, with a space around blocks and around the elements that stand `apart`."""
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag in BLOCKS or inner.tag == "br" or inner in apart:
            pieces.append(" ")
        if event == "start":
            pieces.append(inner.text or "")
        elif inner is not element:
            pieces.append(inner.tail or "")
    return tidy("".join(pieces))


def block_around(element: Element) -> Element:
    return next((outer for outer in (element, *element.iterancestors()) if outer.tag in BLOCKS), element)


def fragment_of(link: Element) -> str:
    """A browser that saves a page writes its whole address before each #."""
    return link.get("href", "").partition("#")[2]


def anchors_of(element: Element) -> list[str]:
    return [name for name in (element.get("id"), element.get("name") if element.tag == "a" else "") if name]


def is_picture(element: Element) -> bool:
    sizes = re.findall(r"\b[0-9]{1,5}\b", f"{element.get('width', '')} {element.get('height', '')}")
    return element.tag in ("img", "object", "embed") and not (sizes and max(map(int, sizes)) <= LARGEST_ICON)


def apparent_kind(element: Element, styles: Styles) -> str:
    """NOTE, a reason to leave it out, or nothing. Markup can mislead, so a large part is checked for law later."""
    tag = str(element.tag)
    if tag in ("html", "body", "main"):
        return ""
    if kind := _BY_TAG.get(tag) or _BY_ROLE.get(element.get("role", "")):
        return kind
    if styles.is_hidden(element):
        return HIDDEN
    if tag in ("header", "footer", "aside"):
        if next(element.iterancestors("article", "section", "main"), None) is None:
            return FURNITURE
        if tag == "footer":
            return NOTE
    if tag in ("form", "fieldset") and _is_small_form(element):
        return CONTROLS
    if tag not in BLOCKS and _is_symbol(element, styles):
        return SYMBOLS
    return _kind_by_name(element)


def _is_small_form(element: Element) -> bool:
    return next(element.iter("input", "select", "legend"), None) is not None and len(text_of(element)) <= LONGEST_FORM


def _is_symbol(element: Element, styles: Styles) -> bool:
    font = styles.of(element).get("font-family", "") + element.get("face", "").lower()
    if "wingdings" in font or "webdings" in font:
        return True
    if element.tag not in ("a", "span"):
        return False
    words = text_of(element)
    if words in _PERMALINKS:
        return bool(fragment_of(element))
    return bool(AMENDMENT_MARK.fullmatch(words) or (_EXTENT.fullmatch(words) and block_around(element).tag in HEADINGS))


def _kind_by_name(element: Element) -> str:
    words, id_words = name_words(element.get("class", "")), name_words(element.get("id", ""))
    # An id is often made from the words of a heading, as in "copyright-in-maps".
    if len(id_words) <= 2 and element.tag not in (*HEADINGS, "a", "section", "article"):
        words += id_words
    kind = next((_BY_NAME[word] for word in (*words, *map("".join, pairwise(words))) if word in _BY_NAME), "")
    # Within a sentence, a class such as "popup" dresses a term or a citation of the law.
    return kind if element.tag in BLOCKS or kind == HIDDEN or "btn" in words else ""

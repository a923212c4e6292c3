"""Which paragraphs of a page are the site's: its menus, banners and footers, and a linked table of contents."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.elements import CELLS, CONTENTS, DETAILS, FURNITURE, HIDDEN, NAVIGATION, NOTE, SYMBOLS
from lexweave.formats.codes.web.links import SHORTEST_MENU, linked_contents, menus
from lexweave.formats.codes.web.paragraphs import (
    LONGEST_LABEL,
    REACH,
    Paragraph,
    Reasons,
    prose_length,
    provisions_among,
)

# In words of sentences. A site's own notices seldom have more.
LONGEST_NOTICES = 150
# A block's label with its anchor, which only a style sheet hides: "[Block 2: #a2]".
_ANCHOR_LABEL = re.compile(r"\[[^\]]{0,30} #[\w-]+\]")
_LABEL_OF_CONTENTS = re.compile(r"((table of )?contents|sections?|secs?)\W?", re.IGNORECASE)
_BORDERING = (NAVIGATION, FURNITURE)
_COPYRIGHT = re.compile(r"^(?:copyright )?©|©\s?\d{4}|^copyright (?:\(c\) )?\d{4}|all rights reserved", re.IGNORECASE)


def find_chrome(paragraphs: Sequence[Paragraph]) -> Reasons:
    """Also marks the paragraphs that the markup calls notes."""
    reasons = _by_markup(paragraphs)
    reasons |= {paragraph: SYMBOLS for paragraph in paragraphs if _ANCHOR_LABEL.fullmatch(paragraph.text)}
    for find in (linked_contents, menus):
        reasons |= find([paragraph for paragraph in paragraphs if paragraph not in reasons])
    for label, entry in pairwise(paragraphs):
        if reasons.get(entry) == CONTENTS and _LABEL_OF_CONTENTS.fullmatch(label.text):
            reasons[label] = CONTENTS
    return _around_the_law(paragraphs, reasons) | reasons


def _by_markup(paragraphs: Sequence[Paragraph]) -> Reasons:
    regions: dict[tuple[Element, str], list[Paragraph]] = defaultdict(list)
    for paragraph in paragraphs:
        for region in paragraph.regions:
            regions[region].append(paragraph)
    shown = [paragraph for paragraph in paragraphs if not paragraph.regions]
    hidden = [paragraph for paragraph in paragraphs if any(kind == HIDDEN for _, kind in paragraph.regions)]
    shows_law = bool(provisions_among(shown))
    # A page may fold every section away until it is clicked.
    is_folded = prose_length(hidden) > prose_length(shown) and not shows_law
    total = sum(paragraph.unlinked_words for paragraph in paragraphs)
    reasons: dict[Paragraph, str] = {}
    for (element, kind), inside in regions.items():
        # A wrapper of the whole page may have a class such as "with-sidebar".
        share = 0 if shows_law else sum(paragraph.unlinked_words for paragraph in inside) / max(total, 1)
        if kind == NOTE:
            has_headings = any(opening.line.rank for opening, _ in provisions_among(inside))
            for paragraph in inside:
                paragraph.line.is_note |= not (has_headings or share > 0.9)
        elif kind == HIDDEN:
            if not (is_folded and prose_length(inside)):
                reasons |= dict.fromkeys(inside, kind)
        elif kind == DETAILS or not (share > 0.5 or _holds_law(element, kind, inside)):
            is_header = element.tag == "header"
            reasons |= {near: kind for near in inside if not (is_header and near.line.rank and near.is_numbered)}
    return reasons


def _holds_law(element: Element, kind: str, inside: Sequence[Paragraph]) -> bool:
    """An entry of contents may be as long as a sentence, and a menu may have numbered entries."""
    if element.tag == "nav" or kind == CONTENTS:
        return False
    return bool(provisions_among(inside)) or any(paragraph.reads_like_law for paragraph in inside)


def _around_the_law(paragraphs: Sequence[Paragraph], reasons: Reasons) -> Reasons:
    """What lies outside the page's main content, or else beyond the menus that enclose the law."""
    kept = [paragraph for paragraph in paragraphs if paragraph not in reasons]
    edges = [*kept[:REACH], *kept[-2 * REACH :]]
    found = {paragraph: FURNITURE for paragraph in edges if _is_imprint(paragraph)}
    law = [paragraph for pair in provisions_among(kept) for paragraph in pair]
    if not law:
        return found
    around = [law[0].block, *law[0].block.iterancestors()]
    shared = {law[-1].block, *law[-1].block.iterancestors()}
    around = [element for element in around if element in shared]
    landmark = next(filter(_is_main_content, around), None)
    inside = set((around[0] if landmark is None else landmark).iter())
    indexes = [index for index, paragraph in enumerate(paragraphs) if paragraph.block in inside]
    before, after = paragraphs[: indexes[0]], paragraphs[indexes[-1] + 1 :]
    if landmark is None:
        borders = _borders(paragraphs, reasons)
        before = paragraphs[: max((index for index in borders if index < indexes[0]), default=0)]
        after = paragraphs[min((index for index in borders if index > indexes[-1]), default=len(paragraphs)) :]
    # A preamble or a schedule may stand beside the element that holds the sections.
    for outside in (before, after):
        rest = [paragraph for paragraph in outside if paragraph not in reasons]
        may_be_law = any(paragraph.is_numbered or paragraph.reads_like_law for paragraph in rest)
        if prose_length(rest) <= (0 if may_be_law else LONGEST_NOTICES):
            found |= {near: FURNITURE for near in rest if not (near.is_numbered or _is_dated_note(near))}
    return found


def _is_imprint(paragraph: Paragraph) -> bool:
    """A copyright line, or such as "Our site: Privacy | Contact | Help"."""
    is_link_bar = paragraph.links >= SHORTEST_MENU > paragraph.unlinked_words and " | " in paragraph.text
    is_copyright = paragraph.unlinked_words < 2 * LONGEST_LABEL and _COPYRIGHT.search(paragraph.text)
    return bool(is_copyright) or (is_link_bar and paragraph.block.tag not in CELLS)


def _is_dated_note(paragraph: Paragraph) -> bool:
    """A provision's history may follow the element that holds its text."""
    return paragraph.line.is_note and bool(re.search(r"\d", paragraph.text))


def _is_main_content(element: Element) -> bool:
    if element.tag == "article":
        # Some sites give each section, and each schedule, an <article>.
        return not any(True for way in (True, False) for _ in element.itersiblings("article", preceding=way))
    return element.tag == "main" or element.get("role") == "main"


def _borders(paragraphs: Sequence[Paragraph], reasons: Reasons) -> list[int]:
    """The indexes of menus, banners and footers. A lone link such as "Top" also stands within the law."""
    borders = []
    for is_chrome, group in groupby(range(len(paragraphs)), lambda i: reasons.get(paragraphs[i]) in _BORDERING):
        run = list(group)
        is_menu = sum(paragraphs[index].links for index in run) >= SHORTEST_MENU
        if is_chrome and (is_menu or any(paragraphs[index].regions for index in run)):
            borders += run
    return borders

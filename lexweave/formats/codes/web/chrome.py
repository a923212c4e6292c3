"""Which paragraphs of a page are the site's: its menus, banners and footers, and a linked table of contents."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.elements import CONTENTS, DETAILS, FURNITURE, HIDDEN, NAVIGATION, NOTE
from lexweave.formats.codes.web.paragraphs import LONGEST_LABEL, Paragraph

SHORTEST_MENU = 3
# How many paragraphs may lie between a provision's number and its first sentence, or between entries of contents.
REACH = 3
_TRAIL = re.compile(r" [»›>→] ")
_COPYRIGHT = re.compile(r"^(?:copyright )?©|©\s?\d{4}|^copyright (?:\(c\) )?\d{4}|all rights reserved", re.IGNORECASE)

Reasons = dict[Paragraph, str]


def find_chrome(paragraphs: Sequence[Paragraph]) -> Reasons:
    """Also marks the paragraphs that the markup calls notes."""
    reasons = _by_markup(paragraphs)
    for find in (_linked_contents, _menus):
        reasons |= find([paragraph for paragraph in paragraphs if paragraph not in reasons])
    return _around_the_law(paragraphs, reasons) | reasons


def provisions_among(paragraphs: Sequence[Paragraph]) -> list[tuple[Paragraph, Paragraph]]:
    """Each paragraph that opens a provision, with the first sentence of that provision."""
    found = []
    for index, paragraph in enumerate(paragraphs):
        if paragraph.opens_provision and not (paragraph.is_link and not paragraph.line.rank):
            below = [near for near in paragraphs[index : index + REACH + 1] if near.is_sentence and not near.line.rank]
            found += [(paragraph, sentence) for sentence in below[:1]]
    return found


def _prose_length(paragraphs: Sequence[Paragraph]) -> int:
    return sum(paragraph.unlinked_words for paragraph in paragraphs if paragraph.is_sentence)


def _by_markup(paragraphs: Sequence[Paragraph]) -> Reasons:
    regions: dict[tuple[Element, str], list[Paragraph]] = defaultdict(list)
    for paragraph in paragraphs:
        for region in paragraph.regions:
            regions[region].append(paragraph)
    half = _prose_length(paragraphs) / 2
    # A page may fold every section away until it is clicked.
    hidden = [paragraph for paragraph in paragraphs if any(kind == HIDDEN for _, kind in paragraph.regions)]
    shown = [paragraph for paragraph in paragraphs if not paragraph.regions]
    is_folded = _prose_length(hidden) > _prose_length(shown) and len(provisions_among(shown)) <= len(hidden) / 2
    shows_law = bool(provisions_among(shown))
    reasons = {}
    for (element, kind), inside in regions.items():
        # A wrapper of the whole page may have a class such as "with-sidebar".
        is_most = _prose_length(inside) > half and not shows_law
        holds_law = any(opening is not sentence or kind != CONTENTS for opening, sentence in provisions_among(inside))
        if kind == HIDDEN:
            is_mistaken = is_folded and _prose_length(inside) > 0
        else:
            is_mistaken = kind != DETAILS and (is_most or (holds_law and element.tag != "nav"))
        for paragraph in () if is_mistaken else inside:
            if kind == NOTE:
                paragraph.line.is_note = True
            elif not (element.tag == "header" and paragraph.line.rank and paragraph.is_numbered):
                reasons[paragraph] = kind
    return reasons


def _linked_contents(paragraphs: Sequence[Paragraph]) -> Reasons:
    """Runs of lines that each link to a later place, at which their words come again."""
    targets = {anchor: index for index, paragraph in enumerate(paragraphs) for anchor in paragraph.anchors}
    runs: list[list[int]] = []
    for index, paragraph in enumerate(paragraphs):
        target = targets.get(paragraph.leads_to, 0)
        if target <= index:
            continue
        words = words_in(paragraph.text)
        there = set(words_in(" ".join(near.text[:500] for near in paragraphs[target : target + 2 * REACH])))
        if sum(word in there for word in words) < 0.7 * len(words):
            continue
        between = paragraphs[runs[-1][-1] + 1 : index] if runs else []
        if runs and len(between) <= REACH and all(near.leads_to or not near.is_sentence for near in between):
            runs[-1].append(index)
        else:
            runs.append([index])
    last_seen = {paragraph.text.casefold(): index for index, paragraph in enumerate(paragraphs)}
    reasons = {}
    for run in runs:
        start, end = run[0], run[-1]
        # Headings that link to the text just below them are no contents.
        if len(run) > 1 and all(targets[paragraphs[index].leads_to] > end for index in run):
            while start and last_seen[paragraphs[start - 1].text.casefold()] > end:
                start -= 1
            reasons |= dict.fromkeys(paragraphs[start : end + 1], CONTENTS)
    return reasons


def _menus(paragraphs: Sequence[Paragraph]) -> Reasons:
    """Lines of nothing but links, unless they are headings or the items of a provision."""
    reasons = {
        paragraph: NAVIGATION
        for paragraph in paragraphs
        if paragraph.links > 1 and len(_TRAIL.findall(paragraph.text)) > 1 and paragraph.unlinked_words < LONGEST_LABEL
    }
    runs = [list(run) for _, run in groupby(paragraphs, key=lambda paragraph: paragraph.is_link)]
    for index, run in enumerate(runs):
        before = runs[index - 1][-1] if index else None
        after = runs[index + 1][0] if index + 1 < len(runs) else None
        is_announced = before is not None and before.is_sentence and before.text.endswith((":", "—", "："))
        if not run[0].is_link or is_announced:
            continue
        is_menu = sum(paragraph.links for paragraph in run) >= SHORTEST_MENU
        for paragraph in run:
            heads_text = paragraph is run[-1] and after is not None and not after.opens_provision
            if paragraph.is_numbered:
                is_law = paragraph.line.rank or paragraph.line.bold or heads_text or not is_menu
            else:
                is_heading = paragraph.line.rank > 1 and paragraph is run[-1] and after is not None
                is_law = is_heading or paragraph.line.is_note or paragraph.text.endswith((".", ";", "]", ")", "。"))
            if not is_law:
                reasons[paragraph] = CONTENTS if paragraph.is_numbered else NAVIGATION
    return reasons


def _around_the_law(paragraphs: Sequence[Paragraph], reasons: Reasons) -> Reasons:
    """What lies outside the page's main content, or else beyond the menus that enclose the law."""
    kept = [paragraph for paragraph in paragraphs if paragraph not in reasons]
    edges = [*kept[:REACH], *kept[-2 * REACH :]]
    found = {
        near: FURNITURE for near in edges if near.unlinked_words < 2 * LONGEST_LABEL and _COPYRIGHT.search(near.text)
    }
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
        menus = {index for index, near in enumerate(paragraphs) if _is_border(near, reasons)}
        before = paragraphs[: max((index for index in menus if index < indexes[0]), default=0)]
        after = paragraphs[min((index for index in menus if index > indexes[-1]), default=len(paragraphs)) :]
    # A preamble or a schedule may stand beside the element that holds the sections.
    for outside in (before, after):
        rest = [paragraph for paragraph in outside if paragraph not in reasons]
        if not any(paragraph.is_numbered for paragraph in rest) or not _prose_length(rest):
            found |= {near: FURNITURE for near in rest if not (near.is_numbered or near.line.is_note)}
    return found


def _is_main_content(element: Element) -> bool:
    if element.tag == "article":
        # Some sites give each section, and each schedule, an <article>.
        return not any(True for way in (True, False) for _ in element.itersiblings("article", preceding=way))
    return element.tag == "main" or element.get("role") == "main"


def _is_border(paragraph: Paragraph, reasons: Reasons) -> bool:
    """A lone link such as "Top" also stands within the law."""
    return reasons.get(paragraph) in (NAVIGATION, FURNITURE) and (
        bool(paragraph.regions) or paragraph.links >= SHORTEST_MENU
    )

"""The paragraphs that their links give away: menus, and a table of contents."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.web.elements import CONTENTS, NAVIGATION
from lexweave.formats.codes.web.paragraphs import LONGEST_LABEL, REACH, Paragraph, Reasons

SHORTEST_MENU = 3
LONGEST_HISTORY = 12
_TRAIL = re.compile(r" [»›>→] ")


def linked_contents(paragraphs: Sequence[Paragraph]) -> Reasons:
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
    reasons: dict[Paragraph, str] = {}
    for run in runs:
        start, end = run[0], run[-1]
        # Headings that link to the text just below them are no contents.
        if len(run) > 1 and all(targets[paragraphs[index].leads_to] > end for index in run):
            while start and last_seen[paragraphs[start - 1].text.casefold()] > end:
                start -= 1
            reasons |= dict.fromkeys(paragraphs[start : end + 1], CONTENTS)
    return reasons


def menus(paragraphs: Sequence[Paragraph]) -> Reasons:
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
        # Publishers link each entry of a provision's history to the amending act.
        credits = (
            list(takewhile(_is_credit, reversed(run))) if after is not None and len(run) <= LONGEST_HISTORY else []
        )
        others = run[: len(run) - len(credits)]
        if others and others[-1].opens_provision:
            for credit in credits:
                credit.line.is_note = True
        else:
            others = run
        reasons |= _links_alone(others, after)
    return reasons


def _is_credit(paragraph: Paragraph) -> bool:
    return not paragraph.is_numbered and bool(re.search(r"\b(1[789]|20)\d\d\b", paragraph.text))


def _links_alone(run: Sequence[Paragraph], after: Paragraph | None) -> Reasons:
    is_menu = sum(paragraph.links for paragraph in run) >= SHORTEST_MENU
    reasons = {}
    for paragraph in run:
        line, heads_text = paragraph.line, paragraph is run[-1] and after is not None
        if paragraph.is_numbered:
            is_like_others = len(run) > 1 and run[-2].is_numbered and run[-2].line.style == line.style
            is_over_text = heads_text and after is not None and not (after.opens_provision or is_like_others)
            is_law = line.rank or is_over_text or not is_menu
        else:
            is_law = (heads_text and line.rank > 1) or line.is_note or line.text.endswith((".", ";", "]", ")", "。"))
        if not is_law:
            reasons[paragraph] = CONTENTS if paragraph.is_numbered else NAVIGATION
    return reasons

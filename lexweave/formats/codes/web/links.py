"""The paragraphs that their links give away: menus, and a table of contents."""

import re
from collections.abc import Sequence
from itertools import groupby

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.web.elements import CONTENTS, NAVIGATION
from lexweave.formats.codes.web.paragraphs import LONGEST_LABEL, REACH, Paragraph, Reasons

SHORTEST_MENU = 3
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
    reasons = {}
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

"""A web page to its title and its lines, with every word entered in the ledger."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from lxml import etree

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.layout import attach_captions, clear_body_style
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.chrome import LONGEST_NOTICES, find_chrome
from lexweave.formats.codes.web.elements import CODE, CONTENTS, DETAILS, HIDDEN, NAVIGATION, text_of
from lexweave.formats.codes.web.flow import PageFlow
from lexweave.formats.codes.web.footnotes import drop_brackets, find_footnotes
from lexweave.formats.codes.web.paragraphs import Paragraph, Reasons, joined
from lexweave.formats.codes.web.styles import Styles
from lexweave.formats.codes.web.titles import name_of_law, settle_headings
from lexweave.formats.codes.web.typography import write_out_type


def page_lines(name: str, root: Element, findings: Findings) -> tuple[str, list[Line]]:
    """The name of the law, if only the page's title gives it, and the lines. It changes `root`."""
    styles = Styles(root)
    etree.strip_elements(root, *CODE, with_tail=False)
    footnotes = find_footnotes(root, styles)
    for mark in footnotes:
        drop_brackets(mark)
    write_out_type(root, styles, footnotes)
    flow = PageFlow(root, styles, footnotes, findings)
    findings.words.enter(text_of(root, flow.apart))
    paragraphs = joined(flow.paragraphs)
    reasons = find_chrome(paragraphs)
    for paragraph, reason in reasons.items():
        findings.leave_out(reason, f"{paragraph.line.caption} {paragraph.text}")
    kept = [paragraph for paragraph in paragraphs if paragraph not in reasons]
    notes = {note for paragraph in kept for note in paragraph.notes}
    for note in dict.fromkeys(footnotes.values()):
        if (words := text_of(note)) not in notes:
            findings.leave_out("footnotes of what was left out", words)
    _warn(name, kept, reasons, findings)
    title, kept = name_of_law(root, kept, findings)
    settle_headings(kept)
    lines = list(_lines(kept))
    clear_body_style(lines)
    attach_captions(lines)
    return title, lines


def _lines(paragraphs: Sequence[Paragraph]) -> Iterator[Line]:
    notes: list[str] = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        yield paragraph.line
        notes += paragraph.notes
        # Such lines may have been broken only to fit the page, which `prose` can tell.
        if following and following.follows_break and (following.is_preformatted or following.text[0].islower()):
            continue
        yield Line("")
        for note in dict.fromkeys(notes):
            yield Line(note, is_note=True)
            yield Line("")
        notes = []


def _warn(name: str, kept: Sequence[Paragraph], reasons: Reasons, findings: Findings) -> None:
    sentences = [paragraph for paragraph, reason in reasons.items() if paragraph.is_sentence and reason != CONTENTS]
    count = sum(paragraph.unlinked_words for paragraph in sentences)
    doubtful = [
        paragraph
        for paragraph in sentences
        if paragraph.reads_like_law and reasons[paragraph] not in (DETAILS, NAVIGATION)
    ]
    if doubtful or count > LONGEST_NOTICES:
        example = max(doubtful or sentences, key=lambda paragraph: paragraph.unlinked_words)
        findings.warnings.append(
            f"{name}: {count:,} words in sentences were left out as hidden or as the site's own. "
            f"Check that they are not law, such as “{example.text[:150]}”."
        )
    below_first = list(dropwhile(lambda paragraph: not paragraph.opens_provision, kept))[1:]
    if pictured := [paragraph for paragraph in below_first if paragraph.pictures]:
        findings.warnings.append(
            f"{name}: pictures are not read, and may hold a formula or a form. "
            f"The first is near “{pictured[0].text[:80]}”."
        )
    if any(kind == HIDDEN for paragraph in kept for _, kind in paragraph.regions):
        findings.warnings.append(
            f"{name}: most of the page's text is hidden until it is clicked, and all of it was read."
        )

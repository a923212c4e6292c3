"""What stands among a provision's lines but is not its text: footnotes, source credits and an editor's notes."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from lexweave.formats.codes.documents import UNITS, Findings
from lexweave.formats.codes.headings import Heading, is_note_label
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.paragraphs import VERB
from lexweave.formats.source_credits import is_credit

# A credit is broken into paragraphs where one of its lines ends in a semicolon or a full stop.
LONGEST_CREDIT_PARAGRAPHS = 8
# Légifrance prints a credit between an article's number and its text, and Mexico one under each amended paragraph.
_CREDIT_AMONG_TEXT = re.compile(
    r"""(?:Création|(?:Créé|Modifié|Abrogé|Transféré)\spar)\s
    (?i:loi|ordonnance|décret|arrêté)\s (?:organique\s)? (?:n°\s?|du\s)?\d.{0,200}
    | \w+\s(?:reformad|adicionad|derogad|recorrid)[oa]s?\sDOF\s\d\d-\d\d-\d{4}\b.{0,200}""",
    re.VERBOSE,
)


def without_notes(lines: Sequence[Line]) -> tuple[list[Line], list[tuple[int, str]]]:
    """A footnote may stand in the middle of a sentence. Each comes with the index of the line above it."""
    kept: list[Line] = []
    notes = []
    for line in lines:
        if not (line.is_note or _CREDIT_AMONG_TEXT.fullmatch(line.text)):
            kept.append(line)
        elif line.text:
            notes.append((len(kept) - 1, line.text))
    return kept, notes


def attach_notes(notes: Sequence[tuple[int, str]], headings: dict[int, Heading]) -> list[str]:
    """Returns those that have no heading above them."""
    starts = list(headings)
    opening: list[str] = []
    for index, note in notes:
        position = bisect_right(starts, index)
        (headings[starts[position - 1]].history if position else opening).append(note)
    return opening


def law_only(paragraphs: list[str], heading: Heading | None, where: str, findings: Findings) -> list[str]:
    """Credits go to the heading's history. The rest of what follows a line such as "Case Notes" is left out."""
    first = heading is not None and heading.level in UNITS
    labels = (index for index, line in enumerate(paragraphs) if index >= first and is_note_label(line))
    end = next(labels, len(paragraphs))
    law, left_out = paragraphs[:end], paragraphs[end:]
    if heading:
        # Files without pages have always kept a closing credit in the text, and people's tags rest on that text.
        if heading.page and (start := _closing_credit(law, heading)):
            heading.history.append(" ".join(law[start:]))
            law = law[:start]
        heading.history += [line for line in left_out if is_credit(line)]
        left_out = [line for line in left_out if not is_credit(line)]
    for paragraph in left_out:
        findings.leave_out("paragraphs of notes", paragraph)
    if left_out:
        findings.quoted.append(f"{where}: {' / '.join(left_out)[:300]}")
    return law


def _closing_credit(paragraphs: Sequence[str], heading: Heading) -> int | None:
    """Where it starts. It is never all of the text."""
    if len(paragraphs) > 1 and is_credit(paragraphs[-1]):
        return len(paragraphs) - 1
    for start in reversed(range(max(1, len(paragraphs) - LONGEST_CREDIT_PARAGRAPHS), len(paragraphs))):
        if paragraphs[start].startswith("["):
            credit = " ".join(paragraphs[start:])
            # Brackets also enclose amended words of the law, which seldom open with a number.
            opens_with_number = re.match(r"\[\W?(?:[A-Z][A-Za-z.]*,? ){0,3}(?:§ ?|sec\. )?\d+[-.:, ]\S*\s", credit)
            cites = re.search(r"\b(?:1[6-9]|20)\d\d\b", credit) or (heading.number and heading.number in credit)
            is_whole = credit.rstrip(".").endswith("]") and not VERB.search(credit)
            return start if is_whole and cites and (opens_with_number or is_credit(credit)) else None
    return None

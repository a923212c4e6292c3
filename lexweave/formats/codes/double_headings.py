"""Sections whose number is printed twice: once with the publisher's heading, and again where the text begins."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lexweave.formats.codes.candidates import PLAIN, Candidate
from lexweave.formats.codes.captions import opens_text
from lexweave.formats.codes.designations import CITATION
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markdown import Line

# The share of sections that makes something the rule in a file.
MOST = 0.8


def join_double_headings(candidates: Sequence[Candidate], lines: list[Line], findings: Findings) -> bool:
    """Takes one of the two numbers out of the lines. Returns whether there were any."""
    changed: set[Candidate] = set()
    compiled = _compiled_sections(candidates)
    for first, second in pairwise(candidates):
        if first in changed or first.is_container or second.is_container:
            continue
        is_cited = first.designation.label == CITATION and first.number == second.number and not first.words
        if is_cited and not first.below:
            # "(35 ILCS 155/2)" and then "Sec. 2. Definitions."
            findings.words.designate(first.line.text)
            lines[first.index] = Line("")
        elif is_cited or second in compiled or _repeats(first, second):
            findings.words.designate(second.line.text.removesuffix(second.words))
            lines[second.index] = replace(second.line, text=second.words, bold="", rank=0)
        else:
            continue
        changed.add(second)
    return bool(changed)


def _compiled_sections(candidates: Sequence[Candidate]) -> set[Candidate]:
    """An act's sections, if each stands under a compiler's number: "286.801 Definitions." and then "Sec. 1." """
    enacted = {
        found for found in candidates if found.level == "section" and found.form == "1" and found.weight >= PLAIN
    }
    compiled = {
        second
        for first, second in pairwise(candidates)
        if second in enacted and first.is_bare and first.form == "1-1" and _is_heading_alone(first)
    }
    return compiled if len(compiled) > MOST * len(enacted) else set()


def _is_heading_alone(candidate: Candidate) -> bool:
    return bool(candidate.words) and len(candidate.below) <= 2 and all(line[0].islower() for line in candidate.below)


def _repeats(first: Candidate, second: Candidate) -> bool:
    """ "552.6 Complaint for divorce." and then "Sec. 6. A complaint may be filed." """
    if not _is_heading_alone(first) or (second.is_bare and second.form == "1"):
        return False
    if first.level and first.level != second.level:
        return False
    # A table of contents with one entry repeats the heading too.
    if second.words.startswith(first.words[:30].rstrip(".")):
        return False
    begins_text = not second.words or opens_text(second.words) or second.words.endswith(":")
    if first.designation.number == second.designation.number:
        return begins_text and first.level != "条" and not (first.is_bare and first.form == "1")
    ending = first.number.values[-len(second.number.values) :]
    is_last_part = first.form == "1-1" and not first.level and ending == second.number.values
    return is_last_part and second.level == "section"

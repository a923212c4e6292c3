"""The steps from a file's lines to its headings: candidates, contents, runs of numbers, and the lines above them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from lexweave.formats.codes import false_headings
from lexweave.formats.codes.candidates import MARKED, PLAIN, Candidate, candidates_in, shape_of
from lexweave.formats.codes.contents import contents_lines
from lexweave.formats.codes.designations import is_code_name
from lexweave.formats.codes.documents import UNITS, Findings
from lexweave.formats.codes.double_headings import join_double_headings
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label
from lexweave.formats.codes.labels import ATTACHMENTS, PREAMBLES
from lexweave.formats.codes.lines_above import captions_above, cross_headings
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.outline import UNNAMED
from lexweave.formats.codes.scheme import choose_headings, inner_levels

CONTENTS = "lines of tables of contents"


def find_headings(
    source: str,
    lines: list[Line],
    findings: Findings,
    stated: Heading | None,
    section_shapes: Collection[str],
    text_shapes: Collection[str],
) -> dict[int, Heading]:
    """By line. It empties the lines that are neither headings nor text."""
    shapes = [shape_of(line) for line in lines] if section_shapes or text_shapes else []
    marked = {index for index, shape in enumerate(shapes) if shape and shape in section_shapes}
    barred = {index for index, shape in enumerate(shapes) if shape and shape in text_shapes} - marked
    candidates = _outside_contents(lines, findings)
    for candidate in candidates:
        is_stated = stated and candidate.is_bare and candidate.designation.number == stated.number
        if is_stated or (candidate.index in marked and candidate.level not in UNITS):
            candidate.designation, candidate.weight = candidate.designation._replace(level="section"), MARKED
    candidates = [candidate for candidate in candidates if candidate.index not in barred]
    chosen = choose_headings(candidates, lines)
    chosen |= {candidate: candidate.level for candidate in candidates if candidate.index in marked}
    inside = inner_levels(chosen)
    code_names = {candidate.designation.label for candidate in chosen if is_code_name(candidate.designation.label)}
    found = {}
    for candidate, level in chosen.items():
        # In "Chapter 15.60 RCW" the code's name is the end of a citation, and the heading is on the next line.
        words = "" if candidate.words in code_names else candidate.words
        heading = Heading(level, candidate.designation.number, words)
        heading.inner_levels = inside.get(level, frozenset())
        found[candidate.index] = heading
    for index, line in enumerate(lines):
        if index in found or index in barred or not line.text:
            continue
        if unnumbered := _marked_heading(line) if index in marked else _unnumbered_heading(line):
            found[index] = unnumbered
    for index, heading in found.items():
        heading.rank, heading.page = lines[index].rank, lines[index].page
    found = _sifted(dict(sorted(found.items())), lines, findings, marked)
    _warn_of_passed_over(source, candidates, found, lines, findings)
    return found


def _warn_of_passed_over(
    source: str, candidates: Sequence[Candidate], found: dict[int, Heading], lines: Sequence[Line], findings: Findings
) -> None:
    """Lists are numbered everywhere, so plain numbers do not count."""
    patterns = {candidate.pattern for candidate in candidates if candidate.index in found and candidate.form == "1-1"}
    passed = [
        candidate.line.text
        for candidate in candidates
        if candidate.index not in found and lines[candidate.index].text and candidate.weight >= PLAIN
        if candidate.level in UNITS or candidate.pattern in patterns
    ]
    if passed:
        findings.warnings.append(
            f"{source}: lines that look like headings were read as quotations or references ({len(passed):,} in all)."
            f" The first is “{passed[0][:60]}”."
        )


def _outside_contents(lines: list[Line], findings: Findings) -> list[Candidate]:
    candidates = candidates_in(lines)
    if join_double_headings(candidates, lines, findings):
        candidates = candidates_in(lines)
    if not (contents := contents_lines(candidates, lines)):
        return candidates
    for index in contents:
        if lines[index].text:
            findings.leave_out(CONTENTS, f"{lines[index].caption} {lines[index].text}")
            lines[index] = Line("")
    return candidates_in(lines)


def _unnumbered_heading(line: Line) -> Heading | None:
    if line.text.casefold() in PREAMBLES:
        return Heading("preamble", "", line.text)
    if line.rank and len(line.text) <= LONGEST_HEADING and not is_note_label(line.text):
        return Heading(UNNAMED, "", line.text)
    return None


def _marked_heading(line: Line) -> Heading:
    marker = re.match(r"\(?(\w{1,6})[.)](?:\s+|$)", line.text)
    return Heading("section", marker[1], line.text[marker.end() :]) if marker else Heading("section", "", line.text)


def _sifted(found: dict[int, Heading], lines: list[Line], findings: Findings, marked: set[int]) -> dict[int, Heading]:
    wrong = (false_headings.quoted_articles(found, lines) | false_headings.captions(found, lines)) - marked
    found = {index: heading for index, heading in found.items() if index not in wrong}
    contents, listed = false_headings.named_ahead(found, lines)
    for index in contents:
        findings.leave_out(CONTENTS, f"{lines[index].caption} {lines[index].text}")
        lines[index] = Line("")
    found = {index: heading for index, heading in found.items() if index not in contents and index not in listed}
    for index in [index for index, heading in found.items() if heading.level in ATTACHMENTS][:1]:
        for above in range(max(0, index - 2), index):
            if above not in found and lines[above].text in ("SCHEDULES", "ANNEXES", "APPENDICES", "ANEXOS"):
                findings.words.designate(lines[above].text)
                lines[above] = Line("")
    for index, above in captions_above(found, lines).items():
        lines[index], lines[above] = replace(lines[index], caption=lines[above].text), Line("")
        found.pop(above, None)
    return dict(sorted((found | cross_headings(found, lines)).items()))

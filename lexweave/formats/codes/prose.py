"""The lines of a text, Markdown, HTML, Word or PDF file, sorted into its title, its headings and its paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lexweave.formats.codes import sifting
from lexweave.formats.codes.candidates import MARKED, Candidate, candidates_in, measure, shape_of
from lexweave.formats.codes.captions import habit_of, part
from lexweave.formats.codes.contents import contents_lines
from lexweave.formats.codes.designations import CITATION
from lexweave.formats.codes.documents import UNITS, Findings
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label, named_heading, numbered_heading
from lexweave.formats.codes.labels import PREAMBLES
from lexweave.formats.codes.lines_above import captions_above, cross_headings
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.outline import UNNAMED
from lexweave.formats.codes.paragraphs import ENDED, LONGEST_TITLE, VERB, unwrapped
from lexweave.formats.codes.scheme import choose_headings, inner_levels
from lexweave.formats.source_credits import is_credit

CONTENTS = "lines of tables of contents"
Piece = Heading | str


@dataclass
class Prose:
    source: str
    title: str
    pieces: list[Piece]
    # Those above its first heading.
    notes: list[str] = field(default_factory=list)

    @property
    def headings(self) -> list[Heading]:
        return [piece for piece in self.pieces if isinstance(piece, Heading)]


def read_prose(
    source: str,
    lines: Sequence[Line],
    findings: Findings,
    about: str = "",
    is_index: bool = False,
    section_shapes: Collection[str] = (),
    text_shapes: Collection[str] = (),
) -> Prose:
    """`about` is the title that the file gives itself apart from its text. An index stands for its folder.

    Lines with one of the `section_shapes` (see `shape_of`) head sections, and those with `text_shapes` head nothing.
    """
    stated = named_heading(about) or numbered_heading(about)
    findings.words.designate(about)
    if stated and is_index:
        return Prose(source, "", [stated, *_unless_contents([line.text for line in lines if line.text], findings)])
    lines, notes = _without_notes(lines)
    headings = _headings(lines, findings, stated, section_shapes, text_shapes)
    opening_notes = _attach_notes(notes, headings)
    pieces = list(_pieces(source, lines, headings, findings))
    if stated and not any(isinstance(piece, Heading) and piece.number == stated.number for piece in pieces):
        pieces.insert(0, stated)
    if about and not stated:
        return Prose(source, about, pieces, opening_notes)
    title = _title(pieces[0]) if pieces else ""
    findings.words.designate(title)
    if title and isinstance(pieces[0], Heading):
        opening_notes += pieces[0].history
    return Prose(source, title, pieces[bool(title) :], opening_notes)


def _title(first: Piece) -> str:
    if isinstance(first, Heading):
        return "" if first.number or first.level == "preamble" or first.is_cross_heading else first.words
    return first if len(first) <= LONGEST_TITLE and not ENDED.search(first) and first != "目录" else ""


def _unless_contents(paragraphs: list[str], findings: Findings) -> list[str]:
    if 3 * sum(bool(numbered_heading(line)) and not ENDED.search(line) for line in paragraphs) > len(paragraphs):
        findings.leave_out("tables of contents", "\n".join(paragraphs))
        return []
    return paragraphs


def _without_notes(lines: Sequence[Line]) -> tuple[list[Line], list[tuple[int, str]]]:
    """A footnote may stand in the middle of a sentence. Each comes with the index of the line above it."""
    kept: list[Line] = []
    notes = []
    for line in lines:
        if not line.is_note:
            kept.append(line)
        elif line.text:
            notes.append((len(kept) - 1, line.text))
    return kept, notes


def _attach_notes(notes: Sequence[tuple[int, str]], headings: dict[int, Heading]) -> list[str]:
    """Returns those that have no heading above them."""
    starts = list(headings)
    opening: list[str] = []
    for index, note in notes:
        position = bisect_right(starts, index)
        (headings[starts[position - 1]].history if position else opening).append(note)
    return opening


def _headings(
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
    candidates = _without_citations([found for found in candidates if found.index not in barred], lines, findings)
    chosen = choose_headings(candidates, lines)
    chosen |= {candidate: candidate.level for candidate in candidates if candidate.index in marked}
    inside = inner_levels(chosen)
    found = {}
    for candidate, level in chosen.items():
        heading = Heading(level, candidate.designation.number, candidate.words)
        heading.inner_levels = inside.get(level, frozenset())
        found[candidate.index] = heading
    for index, line in enumerate(lines):
        if index in found or index in barred or not line.text:
            continue
        if unnumbered := _marked_heading(line) if index in marked else _unnumbered_heading(line):
            found[index] = unnumbered
    for index, heading in found.items():
        heading.rank, heading.page = lines[index].rank, lines[index].page
    return _sifted(dict(sorted(found.items())), lines, findings, marked)


def _outside_contents(lines: list[Line], findings: Findings) -> list[Candidate]:
    candidates = candidates_in(lines)
    if not (contents := contents_lines(candidates, lines)):
        return candidates
    for index in contents:
        if lines[index].text:
            findings.leave_out(CONTENTS, f"{lines[index].caption} {lines[index].text}")
            lines[index] = Line("")
    return candidates_in(lines)


def _without_citations(candidates: list[Candidate], lines: list[Line], findings: Findings) -> list[Candidate]:
    """Illinois prints "(35 ILCS 155/2)" and then "Sec. 2.", which are one heading."""
    doubled = set()
    for citation, section in pairwise(candidates):
        if citation.designation.label == CITATION and citation.number == section.number and not citation.words:
            # A remark such as "(Text of Section before amendment)" between them belongs to this section.
            doubled.add(section if citation.below else citation)
            if not citation.below:
                findings.words.designate(citation.line.text)
                lines[citation.index] = Line("")
    kept = [candidate for candidate in candidates if candidate not in doubled]
    measure(kept, lines)
    return kept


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
    wrong = (sifting.quoted_articles(found, lines) | sifting.captions(found, lines)) - marked
    found = {index: heading for index, heading in found.items() if index not in wrong}
    contents, listed = sifting.named_ahead(found, lines)
    for index in contents:
        findings.leave_out(CONTENTS, f"{lines[index].caption} {lines[index].text}")
        lines[index] = Line("")
    found = {index: heading for index, heading in found.items() if index not in contents and index not in listed}
    for index, above in captions_above(found, lines).items():
        lines[index], lines[above] = replace(lines[index], caption=lines[above].text), Line("")
        found.pop(above, None)
    return dict(sorted((found | cross_headings(found, lines)).items()))


def _pieces(source: str, lines: Sequence[Line], headings: dict[int, Heading], findings: Findings) -> Iterator[Piece]:
    habit = habit_of(headings, lines)
    for start, end in pairwise([*sorted({0, *headings}), len(lines)]):
        heading = headings.get(start)
        below = [text for line in lines[start + bool(heading) : end] for text in _texts(line)]
        if heading:
            yield heading
            findings.words.designate(_designation(lines[start].text, heading))
            below = part(heading, lines[start], below, habit)
        paragraphs, first = unwrapped(below), heading is not None and heading.level in UNITS
        labels = (index for index, line in enumerate(paragraphs) if index >= first and is_note_label(line))
        notes = next(labels, len(paragraphs))
        left_out = paragraphs[notes:]
        if heading:
            heading.history += [line for line in left_out if is_credit(line)]
            left_out = [line for line in left_out if not is_credit(line)]
        for paragraph in left_out:
            findings.leave_out("paragraphs of notes", paragraph)
        if left_out:
            findings.quoted.append(f"{source}, after “{lines[start].text[:40]}”: {' / '.join(left_out)[:300]}")
        # Files without pages have always kept such a credit in the text, and people's tags rest on that text.
        if heading and heading.page and notes > 1 and _is_closing_credit(paragraphs[notes - 1], heading):
            notes -= 1
            heading.history.append(paragraphs[notes])
        yield from paragraphs[:notes]


def _is_closing_credit(paragraph: str, heading: Heading) -> bool:
    is_bracketed = paragraph.startswith("[") and paragraph.rstrip(".").endswith("]") and not VERB.search(paragraph)
    cites = re.search(r"\b(?:1[6-9]|20)\d\d\b", paragraph) or (heading.number and heading.number in paragraph)
    return is_credit(paragraph) or bool(is_bracketed and cites)


def _texts(line: Line) -> list[str]:
    """A marginal heading beside a subsection or a quoted section stays in the text, above it."""
    return ["", line.caption, "", line.text] if line.caption else [line.text]


def _designation(text: str, heading: Heading) -> str:
    """All of its line but the words. Chinese headings lose their spaces, so those words are not found as they are."""
    if heading.words in text:
        return " ".join(text.rsplit(heading.words, 1)) if heading.words else text
    return "".join(text.split()).removesuffix(heading.words)

"""The lines of a text, Markdown, HTML, Word or PDF file, sorted into its title, its headings and its paragraphs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from lexweave.formats.codes.captions import habit_of, part
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.gazettes import is_masthead, name_of_act
from lexweave.formats.codes.heading_lines import find_headings
from lexweave.formats.codes.headings import Heading, named_heading, numbered_heading
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.notes import attach_notes, law_only, without_notes
from lexweave.formats.codes.paragraphs import ENDED, LONGEST_TITLE, unwrapped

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
    lines, notes = without_notes([_with_number_from_margin(line) for line in lines])
    headings = find_headings(source, lines, findings, stated, section_shapes, text_shapes)
    opening_notes = attach_notes(notes, headings)
    pieces = list(_pieces(source, lines, headings, findings))
    if stated and not any(isinstance(piece, Heading) and piece.number == stated.number for piece in pieces):
        pieces.insert(0, stated)
    if not stated and pieces and is_masthead(masthead := about or _title(pieces[0])):
        opening = takewhile(lambda piece: isinstance(piece, str) or not piece.number, pieces)
        about = name_of_act([piece if isinstance(piece, str) else piece.words for piece in opening]) or about
        if about in ("", masthead):
            findings.warnings.append(f"{source}: “{masthead}” names a gazette and no law; give the code's name.")
    if about and not stated:
        return Prose(source, about, pieces, opening_notes)
    title = _title(pieces[0]) if pieces else ""
    findings.words.designate(title)
    if title and isinstance(pieces[0], Heading):
        opening_notes += pieces[0].history
    return Prose(source, title, pieces[bool(title) :], opening_notes)


def _with_number_from_margin(line: Line) -> Line:
    is_number = line.caption and re.fullmatch(r"\d{1,4}[A-Z]{0,2}\.", line.caption)
    return replace(line, text=f"{line.caption} {line.text}", caption="") if is_number else line


def _title(first: Piece) -> str:
    if isinstance(first, Heading):
        return "" if first.number or first.level == "preamble" or first.is_cross_heading else first.words
    return first if len(first) <= LONGEST_TITLE and not ENDED.search(first) and first != "目录" else ""


def _unless_contents(paragraphs: list[str], findings: Findings) -> list[str]:
    if 3 * sum(bool(numbered_heading(line)) and not ENDED.search(line) for line in paragraphs) > len(paragraphs):
        findings.leave_out("tables of contents", "\n".join(paragraphs))
        return []
    return paragraphs


def _pieces(source: str, lines: Sequence[Line], headings: dict[int, Heading], findings: Findings) -> Iterator[Piece]:
    habit = habit_of(headings, lines)
    for start, end in pairwise([*sorted({0, *headings}), len(lines)] if lines else []):
        heading = headings.get(start)
        below = [text for line in lines[start + bool(heading) : end] for text in _texts(line)]
        if heading:
            yield heading
            findings.words.designate(_designation(lines[start].text, heading))
            below = part(heading, lines[start], below, habit)
        yield from law_only(unwrapped(below), heading, f"{source}, after “{lines[start].text[:40]}”", findings)


def _texts(line: Line) -> list[str]:
    """A marginal heading beside a subsection or a quoted section stays in the text, above it."""
    return ["", line.caption, "", line.text] if line.caption else [line.text]


def _designation(text: str, heading: Heading) -> str:
    """All of its line but the words. Chinese headings lose their spaces, so those words are not found as they are."""
    if heading.words in text:
        return " ".join(text.rsplit(heading.words, 1)) if heading.words else text
    return "".join(text.split()).removesuffix(heading.words)

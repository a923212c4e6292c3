"""The lines of a text, Markdown or Word file, sorted into its title, its headings and its paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lexweave.formats.codes import sifting
from lexweave.formats.codes.documents import UNITS, Findings
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label, named_heading, numbered_heading
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.outline import UNNAMED
from lexweave.formats.source_credits import is_credit
from lexweave.ml.text.tokens import is_chinese

LONGEST_TITLE = 150
# The lengths of lines that were broken only to fit a page.
WRAPPED = range(55, 101)
_ENDED = re.compile(r"([.:;!?。：；！？—\]][)”\"’]?|[;,] (and|or))$")
_MARKER = re.compile(r"[(（]\w{1,5}[)）]|\w{1,3}[.)] |[-*•|] ")
_VERB = re.compile(r"\b(shall|must|means|is|are|has|have|applies|may (?!marry))\b")
_FIRST_SENTENCE = re.compile(r"(.{3,120}?[a-z)”\]]{2}\.)(?:\s+|\s*[—–]\s*)(?=[A-Z(“\"])(.+)")

Piece = Heading | str


@dataclass
class Prose:
    source: str
    title: str
    pieces: list[Piece]

    @property
    def headings(self) -> list[Heading]:
        return [piece for piece in self.pieces if isinstance(piece, Heading)]


def read_prose(
    source: str, lines: Sequence[Line], findings: Findings, about: str = "", is_index: bool = False
) -> Prose:
    """`about` is the title that the file gives itself apart from its text. An index stands for its folder."""
    own = named_heading(about) or numbered_heading(about)
    if own and is_index:
        return Prose(source, "", [own, *_unless_contents([line.text for line in lines if line.text], findings)])
    pieces = list(_pieces(source, lines, _headings(lines, own), findings))
    if own and not any(isinstance(piece, Heading) and piece.number == own.number for piece in pieces):
        pieces.insert(0, own)
    if about and not own:
        return Prose(source, about, pieces)
    first = pieces[0] if pieces else ""
    if isinstance(first, Heading):
        title = "" if first.number else first.words
    else:
        title = first if len(first) <= LONGEST_TITLE and not _ENDED.search(first) and first != "目录" else ""
    return Prose(source, title, pieces[bool(title) :])


def _unless_contents(paragraphs: list[str], findings: Findings) -> list[str]:
    if 3 * sum(bool(numbered_heading(line)) and not _ENDED.search(line) for line in paragraphs) > len(paragraphs):
        findings.left_out["tables of contents"] += 1
        return []
    return paragraphs


def _headings(lines: Sequence[Line], own: Heading | None) -> dict[int, Heading]:
    """By line."""
    found = {}
    for at, line in enumerate(lines):
        before = lines[at - 1].text if at else ""
        continues = len(before) in WRAPPED and at - 1 not in found and (before[-1].islower() or before[-1] == ",")
        may_head = line.rank or not (continues or " | " in line.text)
        heading = (named_heading(line.text) or numbered_heading(line.text)) if may_head else None
        if heading is None and line.rank and line.text and not is_note_label(line.text):
            heading = Heading(UNNAMED, "", line.text)
        if heading and (heading.level in UNITS or len(line.text) <= LONGEST_HEADING):
            heading.rank, heading.page = line.rank, line.page
            heading.is_bare &= not (line.rank or (own and own.number == heading.number))
            found[at] = heading
    found = _without(found, sifting.list_numbers(found))
    return _without(found, sifting.quoted_articles(found, lines) | sifting.captions(found, lines))


def _without(found: dict[int, Heading], wrong: set[int]) -> dict[int, Heading]:
    return {at: heading for at, heading in found.items() if at not in wrong}


def _pieces(source: str, lines: Sequence[Line], headings: dict[int, Heading], findings: Findings) -> Iterator[Piece]:
    contents, listed = sifting.named_ahead(headings, lines)
    findings.left_out.update("lines of tables of contents" for _ in contents)
    headings = _without(headings, listed)
    for start, end in pairwise([*sorted({0, *headings}), len(lines)]):
        if start in contents:
            continue
        heading = headings.get(start)
        below = [line.text for line in lines[start + bool(heading) : end]]
        if heading:
            yield heading
            below = _parted(heading, lines[start], below)
        paragraphs, first = _unwrapped(below), heading is not None and heading.level in UNITS
        notes = next((at for at, line in enumerate(paragraphs) if at >= first and is_note_label(line)), len(paragraphs))
        left_out = paragraphs[notes:]
        if heading:
            heading.history = [line for line in left_out if is_credit(line)]
            left_out = [line for line in left_out if not is_credit(line)]
        if left_out:
            findings.left_out["paragraphs of notes"] += len(left_out)
            findings.quoted.append(f"{source}, after “{lines[start].text[:40]}”: {' / '.join(left_out)[:300]}")
        yield from paragraphs[:notes]


def _parted(heading: Heading, line: Line, below: list[str]) -> list[str]:
    """Leaves the heading only its own words, and returns the lines of its text."""
    words, first = heading.words, next((at for at, text in enumerate(below) if text), None)
    if heading.level == "条":
        caption = re.fullmatch(r"【(.{1,80}?)】\s*(.*)", words)
        heading.words, rest = caption.groups() if caption else ("", words)
        return [rest, "", *below]
    if not words and first is not None and _is_caption(below[first]):
        heading.words = below[first]
        return below[first + 1 :]
    if heading.level not in UNITS or line.rank:
        return below
    if line.bold and heading.number in line.bold:
        rest = line.text.removeprefix(line.bold).strip()
        heading.words = words.removesuffix(rest).strip()
        return [rest, *below]
    is_sentence = _VERB.search(words) and (
        first is None or words.endswith(":") or (first == 0 and below[0][0].islower())
    )
    if (
        (parts := _FIRST_SENTENCE.fullmatch(words))
        and not _VERB.search(parts[1])
        and (first is None or _VERB.search(parts[2]))
    ):
        heading.words = parts[1]
        return [parts[2], *below]
    if is_sentence or len(words) > LONGEST_HEADING or _MARKER.match(words) or (first is None and words.endswith(".")):
        heading.words = ""
        return [words, *below]
    return below


def _is_caption(line: str) -> bool:
    if len(line) > LONGEST_TITLE or _MARKER.match(line) or is_note_label(line):
        return False
    return line.isupper() or not (_ENDED.search(line) or _VERB.search(line) or line[0].islower() or "," in line[-1])


def _unwrapped(lines: Sequence[str]) -> list[str]:
    paragraphs: list[list[str]] = []
    before = ""
    for line in lines:
        is_open = before and line and not _ENDED.search(before) and not is_chinese(before)
        if is_open and (line[0].islower() or (len(before) in WRAPPED and not _MARKER.match(line))):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        before = line
    return [" ".join(paragraph) for paragraph in paragraphs]

"""A paragraph of a page, with the evidence that tells law from the site around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.headings import named_heading, numbered_heading
from lexweave.formats.codes.layout import DESIGNATION, LONGEST_MARGINAL_HEADING, MARKER
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.markup import Element

SHORTEST_SENTENCE, LONGEST_LABEL = 6, 25
# How many paragraphs may lie between a provision's number and its first sentence, or between entries of contents.
REACH = 3


@dataclass(eq=False)
class Paragraph:
    line: Line
    block: Element
    # The elements around it whose markup says that they are not the law's text, each with its kind.
    regions: tuple[tuple[Element, str], ...] = ()
    unlinked_words: int = 0
    links: int = 0
    # Within it or just before it.
    pictures: int = 0
    # The anchor to which its first words link.
    leads_to: str = ""
    anchors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The number that a browser would print before it.
    list_marker: str = ""
    # Only a <br> or a line break in a <pre> parts it from the paragraph before.
    follows_break: bool = False
    is_preformatted: bool = False
    # It is the number of what follows, in a cell of its own.
    is_number: bool = False

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def is_link(self) -> bool:
        return self.links > 0 and not self.unlinked_words

    @property
    def is_sentence(self) -> bool:
        is_closed = re.search(r"[.;:。；：][)”\"\]]?$", self.text[-2:])
        return self.unlinked_words >= (SHORTEST_SENTENCE if is_closed else LONGEST_LABEL)

    @cached_property
    def opens_provision(self) -> bool:
        is_marked = self.line.rank or self.line.bold
        return bool(DESIGNATION.match(self.text) or (is_marked and re.match(r"\d{1,5}[A-Z]{0,3}\b", self.text)))

    @property
    def reads_like_law(self) -> bool:
        return self.is_sentence and (self.opens_provision or bool(re.match(r"(\(\w{1,4}\)|\d{1,4}\.) ", self.text)))

    @cached_property
    def is_numbered(self) -> bool:
        """It may head a provision, or a part or a chapter."""
        return self.opens_provision or bool(named_heading(self.text[:200]))


# Why each is left out.
Reasons = dict[Paragraph, str]


def provisions_among(paragraphs: Sequence[Paragraph]) -> list[tuple[Paragraph, Paragraph]]:
    """Each paragraph that opens a provision, with the first sentence of that provision."""
    found = []
    for index, paragraph in enumerate(paragraphs):
        if paragraph.opens_provision and not (paragraph.is_link and not paragraph.line.rank):
            below = [near for near in paragraphs[index : index + REACH + 1] if near.is_sentence and not near.line.rank]
            found += [(paragraph, sentence) for sentence in below[:1]]
    return found


def prose_length(paragraphs: Sequence[Paragraph]) -> int:
    return sum(paragraph.unlinked_words for paragraph in paragraphs if paragraph.is_sentence)


def joined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Puts numbers before their words, and the lines of one heading together."""
    whole: list[Paragraph] = []
    for paragraph in paragraphs:
        line = paragraph.line
        # Such a list only arranges items that have their own numbers.
        if paragraph.list_marker and not (paragraph.is_numbered or _has_marker(line.text) or paragraph.is_link):
            # Items with headings are sections, whose numbers have no brackets.
            marker = re.sub(r"^\((\d+)\)$", r"\1.", paragraph.list_marker) if line.rank else paragraph.list_marker
            line.text = f"{marker} {line.text}"
            line.bold = line.bold and f"{marker} {line.bold}"
        if whole and whole[-1].regions == paragraph.regions and _runs_on(whole[-1], paragraph):
            whole[-1] = _join(whole[-1], paragraph)
        elif whole and paragraph.opens_provision and _is_marginal_heading(whole[-1]) and not line.caption:
            above = whole.pop()
            line.caption = above.text
            paragraph.anchors += above.anchors
            paragraph.notes += above.notes
            whole.append(paragraph)
        else:
            whole.append(paragraph)
    return whole


def _has_marker(text: str) -> bool:
    return bool(MARKER.fullmatch(text.partition(" ")[0]))


def _runs_on(first: Paragraph, second: Paragraph) -> bool:
    if first.is_number:
        return True
    if first.line.rank:
        # A section's number and its catchline may each have a heading tag.
        is_catchline = second.line.rank >= first.line.rank and DESIGNATION.fullmatch(first.text)
        is_one_heading = bool(is_catchline) or (second.follows_break and len(words_in(first.text)) < LONGEST_LABEL)
        return is_one_heading and not (second.is_numbered or numbered_heading(second.text[:200]))
    return bool(MARKER.fullmatch(first.text)) and not (second.line.rank or second.is_numbered or first.is_preformatted)


def _is_marginal_heading(paragraph: Paragraph) -> bool:
    is_named_so = re.search(r"margin(al)?[-_]?(note|heading)|side[-_]?(note|heading)", paragraph.line.style.lower())
    is_label = len(paragraph.text) <= LONGEST_MARGINAL_HEADING and not paragraph.is_numbered
    return bool(is_named_so) and is_label and not (paragraph.regions or paragraph.line.caption)


def _join(first: Paragraph, second: Paragraph) -> Paragraph:
    bold = first.line.bold
    if second.line.bold and (bold == first.text or first.is_number):
        bold = f"{first.text} {second.line.bold}"
    line = replace(first.line, text=f"{first.text} {second.text}", bold=bold, rank=first.line.rank or second.line.rank)
    return replace(
        first,
        line=line,
        unlinked_words=first.unlinked_words + second.unlinked_words,
        links=first.links + second.links,
        pictures=first.pictures + second.pictures,
        anchors=first.anchors + second.anchors,
        notes=first.notes + second.notes,
        is_number=second.is_number,
    )

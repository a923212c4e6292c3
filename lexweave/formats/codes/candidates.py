"""Every line that could be a numbered heading, with its shape and what speaks for or against it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lexweave.formats.codes.designations import Designation, designation_of, form_of
from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.headings import LONGEST_HEADING
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.numbering import Number, parse_number
from lexweave.formats.codes.paragraphs import ENDED, MARKER, VERB, WRAPPED, breaks_off
from lexweave.ml.text.tokens import is_chinese

# What a line adds to a run of numbers. A doubtful one is taken only as the next number, and an unlikely one only
# where it fills a gap.
MARKED = 2.0
PLAIN = 1.0
DOUBTFUL = 0.1
UNLIKELY = -0.1
# As in "Title 18 United States Code is amended".
_STATEMENT = re.compile(r"\b(?:shall|must|means|(?:is|are) \w+ed)\b.*[.:;]$")
# As in the reference "25.24.010 — 25.24.180".
_SECOND_NUMBER = re.compile(r"\d+[-.:]\d\S*(?:$|\s[a-z\d])")


@dataclass(eq=False)
class Candidate:
    # Of its line.
    index: int
    line: Line
    designation: Designation
    number: Number
    form: str
    weight: float = PLAIN
    # The last line with words above it.
    above: str = ""
    # The lines with words down to the next candidate.
    below: list[str] = field(default_factory=list)
    # A chapter or the like opened since the last candidate of its kind, so its numbers may start again.
    may_restart: bool = False

    @property
    def level(self) -> str:
        return self.designation.level

    @property
    def words(self) -> str:
        return self.designation.words

    @property
    def is_bare(self) -> bool:
        return not self.designation.label

    @property
    def is_marked(self) -> bool:
        return bool(self.line.rank or self.line.bold or self.line.caption)

    @property
    def is_container(self) -> bool:
        return bool(self.level) and self.level not in UNITS

    @property
    def pattern(self) -> tuple[str, str, bool]:
        """Its shape without the type in which it is set."""
        return self.designation.label, self.form, self.designation.has_stop

    @property
    def size(self) -> int:
        return len(self.words) + sum(map(len, self.below))


def shape_of(line: Line) -> str:
    """The same for lines that open alike and are set alike, such as "Sec. 1-1. bold". Empty for ordinary text."""
    designation = designation_of(line.text)
    marks = [f"heading {line.rank}" if line.rank else "", "bold" if line.bold else "", line.style]
    if designation:
        opening = f"{designation.label} {form_of(designation.number)}{'.' if designation.has_stop else ''}"
    elif marker := re.match(r"\(?(?:\d{1,4}|[IVX]{1,6}|[A-Z]|[a-z])[.)](?=\s|$)", line.text):
        opening = re.sub(r"\d+", "1", re.sub(r"[a-z]", "a", re.sub(r"[A-Z]+", "A", marker[0])))
    else:
        opening = "CAPITALS" if line.text.isupper() else ""
        marks.append("centred" if line.is_centred else "")
    return " ".join(filter(None, [opening.strip(), *marks])) if line.text else ""


def candidates_in(lines: Sequence[Line]) -> list[Candidate]:
    found: list[Candidate] = []
    above = ""
    # Minnesota's "Subdivision 1." goes on with "Subd. 2.", and is a part of a section.
    has_subdivided_sections = any(line.text.startswith("Subd. ") for line in lines)
    for index, line in enumerate(lines):
        designation = None if _is_table_row(lines, index) else _designation(line)
        if designation and not (has_subdivided_sections and designation.level == "subdivision"):
            number = designation.number
            candidate = Candidate(index, line, designation, parse_number(number), form_of(number), above=above)
            follows_heading = bool(found) and found[-1].index == index - 1 and found[-1].weight >= PLAIN
            candidate.weight = _weight(candidate, lines[index - 1].text if index else "", follows_heading)
            found.append(candidate)
        above = line.text or above
    # In Minnesota a section's first subsection is "Subdivision 1." and its second "Subd. 2."
    if any(line.text.startswith("Subd. ") for line in lines):
        found = [candidate for candidate in found if candidate.level != "subdivision"]
    measure(found, lines)
    return found


def measure(candidates: Sequence[Candidate], lines: Sequence[Line]) -> None:
    """Gives each the lines down to the next of these."""
    ends = pairwise([*(candidate.index for candidate in candidates), len(lines)])
    for candidate, (start, end) in zip(candidates, ends, strict=True):
        candidate.below = [line.text for line in lines[start + 1 : end] if line.text]


def _is_table_row(lines: Sequence[Line], index: int) -> bool:
    """Ohio's "Section 3101.01 | Marriage" has a bar too, but the lines around it have none."""
    text = lines[index].text
    if " | " not in text or lines[index].rank:
        return False
    bars = sum(line.text.count(" | ") for line in lines[max(0, index - 2) : index + 3])
    return bars > 1 or not re.match(r"\D+\d[\w.-]* \| [A-Z]", text)


def _designation(line: Line) -> Designation | None:
    if not (designation := designation_of(line.text)):
        return None
    if designation.level and designation.level not in UNITS:
        is_provision = designation.level.startswith("disposición")
        return designation if is_provision or len(line.text) <= LONGEST_HEADING else None
    is_page_number = not (designation.label or designation.has_stop or designation.words)
    return None if is_page_number and not (line.rank or line.bold or line.caption) else designation


def _weight(candidate: Candidate, before: str, follows_heading: bool) -> float:
    words = candidate.words
    if words[:1].islower() and not MARKER.match(words):
        return PLAIN if candidate.line.rank else UNLIKELY
    if candidate.is_marked:
        return MARKED
    is_year = candidate.level == "amendment" and candidate.number.values > (999,)
    if candidate.is_container and (is_year or _STATEMENT.search(words)) and not candidate.level.startswith("disp"):
        return UNLIKELY
    if (breaks_off(before) and not candidate.line.is_centred) or _SECOND_NUMBER.match(words):
        return UNLIKELY
    fills_its_line = len(before) in WRAPPED and not (
        ENDED.search(before[-8:]) or before.isupper() or is_chinese(before)
    )
    if fills_its_line and not before.endswith(")") and not (follows_heading and not VERB.search(before)):
        return DOUBTFUL
    # "Article 3 (commencing with Section 10)" and "Section 5 (2) applies"
    if words.startswith("(") and not candidate.designation.has_stop and not candidate.is_bare:
        is_heading = candidate.level == "条" or re.fullmatch(r"\(\D*\)|\((?:1|[^()]{3,80})\) [A-Z].*", words)
        is_annex = candidate.level == "annex" and words.startswith("(zu ")
        return PLAIN if is_heading or is_annex else UNLIKELY
    return PLAIN

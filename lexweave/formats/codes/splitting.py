"""Cutting a provision in two at the words where a heading was missed."""

import re
from collections.abc import Sequence

from lexweave.formats.codes.corrections import Correction
from lexweave.formats.codes.designations import designation_of
from lexweave.formats.codes.documents import Findings, Node
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.paragraphs import MARKER, VERB

LONGEST_HEADING = 150
# Few enough characters to lie in one line of a page.
SOUGHT_ON_PAGE = 20


def starts_of(words: str, text: str) -> list[int]:
    """Where these words stand in the text, however they are spaced. The start of a line goes before any other place."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    at_line_starts = [match.start() for match in re.finditer(rf"^[^\S\n]*{pattern}", text, re.MULTILINE)]
    return at_line_starts or [match.start() for match in re.finditer(pattern, text)]


def split_off(node: Node, correction: Correction, findings: Findings) -> Node | None:
    """Returns the second half, which has no level yet. None unless the words stand in the text exactly once."""
    text = "\n".join(filter(None, node.lines))
    if len(starts := starts_of(correction.line, text)) != 1:
        return None
    first_line, *lines = text[starts[0] :].strip().split("\n")
    designation = designation_of(first_line)
    number, rest = (designation.number, designation.words) if designation else ("", first_line)
    if correction.number and correction.number != number:
        number, rest = correction.number, first_line
    findings.words.designate(first_line.removesuffix(rest))
    heading = correction.heading
    if heading:
        rest = rest.removeprefix(heading).lstrip(" .:—–") if rest.startswith(heading) else rest
    elif lines and _could_head(rest):
        heading, rest = rest, ""
    node.lines = text[: starts[0]].rstrip().split("\n")
    # Source credits close a section, so those that were found belong to the second half.
    second = Node("", number, heading, [rest, *lines], history=node.history)
    node.history = []
    return second


def _could_head(words: str) -> bool:
    is_text = VERB.search(words) or MARKER.match(words) or words.endswith((":", "：", "。", ";", ",", "—"))
    return len(words) <= LONGEST_HEADING and not is_text


def page_of(words: str, lines: Sequence[Line], first_page: int) -> int:
    """The first from `first_page` on which a line has them, or 0."""
    sought = words[:SOUGHT_ON_PAGE]
    return next((line.page for line in lines if line.page >= first_page and sought in line.text), 0)

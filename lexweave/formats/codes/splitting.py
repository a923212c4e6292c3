"""Cutting a provision in two at the words where a heading was missed."""

import re

from lexweave.formats.citations import CHINESE_NUMBER, article_number
from lexweave.formats.codes.corrections import Correction
from lexweave.formats.codes.documents import Findings, Node

LONGEST_HEADING = 150
_CHINESE = re.compile(rf"第\s*({CHINESE_NUMBER})\s*(?:分编|编|章|节|条)(?:之({CHINESE_NUMBER}))?\s*")
_DESIGNATION = re.compile(
    r"""[\[(]?(?:(?:§|[^\W\d]{1,12}\.?)\s*)??
    (?P<number>\d+[A-Za-z]{0,3}(?:[-–.:]\d+[A-Za-z]{0,3})*|\b[IVXLC]+(?=[.:]|\s+[-–—A-Z]|$))
    [\])]?(?:\s*[-–—.:]+\s*|\s+|$)""",
    re.VERBOSE,
)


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
    number, rest = _numbered(first_line)
    if correction.number and correction.number != number:
        number, rest = correction.number, first_line
    findings.words.designate(first_line.removesuffix(rest))
    heading = correction.heading
    if heading:
        rest = rest.removeprefix(heading).lstrip(" .:—–") if rest.startswith(heading) else rest
    elif lines and len(rest) <= LONGEST_HEADING and not rest.endswith((":", "：", "。", ";", ",")):
        heading, rest = rest, ""
    node.lines = text[: starts[0]].rstrip().split("\n")
    # Source credits close a section, so those that were found belong to the second half.
    second = Node("", number, heading, [rest, *lines], history=node.history)
    node.history = []
    return second


def _numbered(line: str) -> tuple[str, str]:
    """The number with which it begins, and the rest."""
    if chinese := _CHINESE.match(line):
        return article_number(*chinese.groups()) or "", line[chinese.end() :]
    match = _DESIGNATION.match(line)
    return (match["number"], line[match.end() :]) if match else ("", line)

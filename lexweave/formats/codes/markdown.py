"""Markdown and plain text as lines without their markup."""

import re
from dataclasses import dataclass
from functools import cache

import yaml
from markdown_it import MarkdownIt

from lexweave.formats.codes.documents import Findings

# Parsing inline markup can be quadratic, and no heading is this long.
LONGEST_MARKED_UP = 20_000
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_RULE = re.compile(r"[-=_*\s]{3,}")
_BOLD_OPENING = re.compile(r"(\*\*|__)(.{1,300}?)\1")


@dataclass
class Line:
    """An empty one ends a paragraph."""

    text: str
    # Of a marked heading: 1 for the largest.
    rank: int = 0
    # The words in bold with which it opens.
    bold: str = ""
    # In a file that has pages. The first is 1.
    page: int = 0
    # How the file sets it, where that differs from its body text: a size, a font, a style or a class. Lines of one
    # style tend to be of one kind.
    style: str = ""
    is_centred: bool = False
    # A heading that the file prints beside this line, in the margin.
    caption: str = ""
    # A footnote or a source credit, which belongs to the provision above it but not to its text.
    is_note: bool = False


def plain_lines(text: str) -> list[Line]:
    return [Line("" if _RULE.fullmatch(line) else " ".join(line.split())) for line in text.splitlines()]


def markdown_lines(text: str, findings: Findings | None = None) -> tuple[str, list[Line]]:
    """The title in the front matter, and the rest. It goes line by line, so that a list keeps the source's numbers."""
    findings = findings or Findings()
    text, title = "\n".join(text.splitlines()), ""
    if (front := _FRONT_MATTER.match(text)) and (about := _mapping(front[1])):
        titles = (about.get(key) for key in ("full_title", "title"))
        text, title = text[front.end() :], next((title for title in titles if isinstance(title, str)), "")
        findings.words.enter(front[1])
        findings.words.leave_out("front matter", front[1])
    for comment in _COMMENT.findall(text):
        findings.words.enter(comment)
        findings.words.leave_out("comments", comment)
    lines: list[Line] = []
    for raw in map(str.strip, _COMMENT.sub("", text).split("\n")):
        if _RULE.fullmatch(raw):
            stands_alone = len(lines) == 1 or (len(lines) > 1 and not lines[-2].text)
            if stands_alone and raw[0] in "=-" and not lines[-1].text.endswith((".", "。")):
                lines[-1].rank = 1 if raw[0] == "=" else 2
            raw = ""
        marks = re.match(r"(?:>\s*)*(?:(#{1,6})(?:\s+|$))?", raw)
        rank, raw = (len(marks[1] or ""), raw[marks.end() :]) if marks else (0, raw)
        bold = _BOLD_OPENING.match(raw)
        lines.append(Line(_unmarked(raw.rstrip("#") if rank else raw), rank, _unmarked(bold[2]) if bold else ""))
    # A link's address and an entity's name are markup, as tags are in HTML, and no words of the file.
    findings.words.enter("\n".join(line.text for line in lines))
    return " ".join(title.split()), lines


def _mapping(front_matter: str) -> dict | None:
    try:
        about = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return about if isinstance(about, dict) else None


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "link", "escape", "entity", "backticks"])


def _unmarked(line: str) -> str:
    if len(line) < LONGEST_MARKED_UP and re.search(r"[*_\[\\&`]", line):
        # CommonMark would not close bold between Chinese words, or between punctuation and a letter.
        line = _BOLD_OPENING.sub(r"\2", line)
        # In 2*3*4 it would see emphasis.
        tokens = _parser().parseInline(re.sub(r"(?<=\w)\*(?=\w)", r"\\*", line))[0].children or []
        line = "".join(token.content for token in tokens)
    return " ".join(line.split())

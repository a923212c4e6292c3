"""Breaks the long lines of Django templates, at points where a browser takes a line break for nothing or for a space.

Usage: format_templates.py [--check] FOLDER
"""

import argparse
import re
import sys
from pathlib import Path

WIDTH = 120
INDENT = "  "
# A break inside one of these would change a message's id, a value, or text whose spacing is shown.
UNBREAKABLE = re.compile(
    r"""
    \{%\s*blocktranslate\b.*?\{%\s*endblocktranslate\s*%\}
    | \{%\s*block\ title\s*%\}.*?\{%\s*endblock\s*%\}
    | <(?P<verbatim>pre|textarea|title|script|style|blockquote)\b.*?</(?P=verbatim)>
    | <(?P<spaced>\w+)\b[^<>]*\bclass="[^"]*\b(?:verbatim|redline|lines)\b.*?</(?P=spaced)>
    | \{%.*?%\} | \{\{.*?\}\} | \{\#.*?\#\}
    | ="(?:\{%.*?%\}|\{\{.*?\}\}|[^"])*" | ='[^']*'
    """,
    re.VERBOSE | re.DOTALL,
)
BLOCKS = "div|p|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|th|td|h[1-6]|section|header|fieldset|details|select|option"
# Spacing is ignored before a block's opening tag, and before the end of one that holds only blocks.
BEFORE_BLOCK = re.compile(rf"(?=<(?:(?!select\b)(?:{BLOCKS})\b|/(?:ul|ol|dl|table|thead|tbody|tr|select)>))")
# So it is after a block's end.
AFTER_BLOCK = re.compile(rf"</(?!select>)(?:{BLOCKS})>")


def formatted(source: str) -> str:
    protected = [False] * (len(source) + 1)
    for found in UNBREAKABLE.finditer(source):
        protected[found.start() + 1 : found.end()] = [True] * (len(found[0]) - 1)
    between_blocks = {found.start() for found in BEFORE_BLOCK.finditer(source)}
    between_blocks |= {found.end() for found in AFTER_BLOCK.finditer(source)}
    spaces = {found.start() for found in re.finditer(" ", source)}
    lines = []
    start = 0
    for line in source.split("\n"):
        free = [offset for offset in range(len(line)) if not protected[start + offset]]
        best = [offset for offset in free if start + offset in between_blocks]
        others = [offset for offset in free if start + offset in spaces]
        lines += _broken(line, best, others)
        start += len(line) + 1
    return "\n".join(lines)


def _broken(line: str, best: list[int], others: list[int]) -> list[str]:
    margin = line[: len(line) - len(line.lstrip())]
    pieces: list[str] = []
    start = len(margin)
    indent = margin
    while len(indent) + len(line) - start > WIDTH:
        end = _break_after(start, start + WIDTH - len(indent), best, others)
        if end is None:
            break
        pieces.append(indent + line[start:end].rstrip())
        start = len(line) - len(line[end:].lstrip())
        indent = margin + INDENT
    return [*pieces, indent + line[start:]] if pieces else [line]


def _break_after(start: int, limit: int, best: list[int], others: list[int]) -> int | None:
    """The last point that fits or, if none does, the first that there is."""
    for points in (best, others):
        if fitting := [point for point in points if start < point <= limit]:
            return fitting[-1]
    return min((point for point in best + others if point > start), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    unformatted = []
    for path in sorted(options.folder.rglob("*.html")):
        source = path.read_text(encoding="utf-8")
        if (result := formatted(source)) == source:
            continue
        unformatted.append(str(path))
        if not options.check:
            path.write_text(result, encoding="utf-8")
    if options.check and unformatted:
        sys.exit(f"Run tools/format_templates.py {options.folder} for: {', '.join(unformatted)}")


if __name__ == "__main__":
    main()

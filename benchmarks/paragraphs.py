"""The recogniser of subsections, on XML files with their markup and tabs removed, against the XML's own structure.

A subsection is right if one with its path is found in the line where the XML starts it. The sections that a note quotes
are left out, as the readers leave them out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.common import DATA, report
from lexweave.formats.codes import akoma_ntoso, dc_library, uslm
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markup import Dialect, Element, Flow, name_of, parse_xml, words_at
from lexweave.ml.text.subsections import subsections

DIALECTS = {
    "uslm": Dialect(uslm.SUBSECTIONS, uslm.BLOCKS, lambda element: uslm.EDITORIAL.get(name_of(element))),
    "akn": Dialect(
        akoma_ntoso.SUBSECTIONS, akoma_ntoso.BLOCKS, lambda element: akoma_ntoso.EDITORIAL.get(name_of(element))
    ),
    "dc-library": dc_library.DIALECT,
}
# Put before each number in the XML, so that its line can be told afterwards. The recogniser never sees it.
TRACER = "\ue000"
# The rules were chosen with these files in view.
DEVELOPMENT = ("usc01.xml", "46-503.xml", "us-ga-title-39.akn.xml")
# Where the XML makes a subsection of the "(a)" in "subsection (a) of this section", its own structure is wrong.
SPLIT_REFERENCE = re.compile(rf"(?:subsection|paragraph)\n{TRACER}\(\w+\) (?:of|hereof)\b")


class Comparison(NamedTuple):
    # Paths, each with its line.
    true: set[tuple[int, str]]
    found: set[tuple[int, str]]
    is_mismarked: bool


def sections(element: Element, dialect: Dialect) -> Iterator[Element]:
    if name_of(element) == "section":
        yield element
    elif not dialect.editorial(element):
        for child in element:
            yield from sections(child, dialect)


def trace(element: Element, dialect: Dialect, path: str) -> Iterator[str]:
    """The true paths, in the order of the text. Each number gets its tracer."""
    for child in element:
        if dialect.editorial(child) or name_of(child) in ("quotedContent", "quotedStructure"):
            continue
        inner = path
        number = child.find("{*}num")
        if (
            name_of(child) in dialect.nested
            and number is not None
            and (label := words_at(child, "num").strip("[()]. "))
        ):
            inner = f"{path}({label})"
            number.text = TRACER + (number.text or "")
            yield inner
        yield from trace(child, dialect, inner)


def compare(section: Element, dialect: Dialect) -> Comparison:
    paths = list(trace(section, dialect, ""))
    flow = Flow(dialect, Findings())
    for child in section:
        if name_of(child) not in ("num", "heading"):
            flow.add(child)
    traced = "\n".join(line.lstrip("\t") for line in flow.lines())
    lines = [traced.count("\n", 0, tracer.start()) for tracer in re.finditer(TRACER, traced)]
    text = traced.replace(TRACER, "")
    found = {(text.count("\n", 0, subsection.start), subsection.path) for subsection in subsections(text)}
    return Comparison(set(zip(lines, paths, strict=True)), found, bool(SPLIT_REFERENCE.search(traced)))


def main() -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for folder, dialect in DIALECTS.items():
        for path in sorted((DATA / "formats" / folder).rglob("*.xml")):
            for section in sections(parse_xml(path.name, path.read_bytes()), dialect):
                true, found, is_mismarked = compare(section, dialect)
                groups = [path.name, "all", "development" if path.name in DEVELOPMENT else "held out"]
                if not is_mismarked:
                    groups.append("all but mismarked sections")
                for group in groups:
                    totals[group].update(true=len(true), found=len(found), right=len(true & found))
                if true != found:
                    number = words_at(section, "num")
                    report(
                        section=number, mismarked=is_mismarked, missed=sorted(true - found), extra=sorted(found - true)
                    )
    for group, counts in totals.items():
        if counts["true"]:
            report(files=group, **counts, paths_right=counts["right"] / counts["true"])


if __name__ == "__main__":
    main()

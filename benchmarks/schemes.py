"""Codes whose sections are known, printed as plain text in several publishers' manners and read back.

The rules for headings were set on the `development` codes, which are family codes and constitutions. The `held-out`
ones are other titles of four of those jurisdictions, and were only measured.

    python -m benchmarks.schemes [development|held-out] [--show]
    python -m benchmarks.schemes scale
"""

import argparse
import gzip
import re
import tempfile
import textwrap
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import DATA, code_files, report
from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.reading import Reading, read_code
from lexweave.formats.sources import Source
from tests.samples import read_jsonl

Row = dict[str, Any]
SECTIONS_OF_A_CODE = 400
FLOOR = 0.97


class Manner(NamedTuple):
    # From a section's number, heading and text.
    section: Callable[[str, str, str], str]
    # Of its lines, which are then not set apart by empty ones.
    width: int = 0
    has_contents: bool = False


def stopped(heading: str) -> str:
    return f"{heading.removesuffix('.')}." if heading else ""


MANNERS = {
    "section sign": Manner(lambda number, heading, text: f"§ {number}. {heading}\n{text}"),
    "city code": Manner(lambda number, heading, text: f"Sec. {number}. - {stopped(heading)}\n{text}", 0, True),
    "code's prefix": Manner(lambda number, heading, text: f"RSX {number} {stopped(heading)}\n{text}", 0, True),
    "capitals, wrapped": Manner(lambda number, heading, text: f"{number}. {stopped(heading).upper()} {text}", 72),
    "dash, wrapped": Manner(
        lambda number, heading, text: f"{number}. {stopped(heading)}{'—' if heading else ''}{text}", 90, True
    ),
    "number and heading": Manner(
        lambda number, heading, text: f"{number} {heading}\n{text}" if heading else f"{number} {text}"
    ),
    "heading above": Manner(lambda number, heading, text: f"{heading}\n{number}. {text}"),
    "heading below, wrapped": Manner(lambda number, heading, text: f"Article {number}\n{heading}\n{text}", 80),
}


def codes(split: str) -> Iterator[tuple[str, list[Row]]]:
    if split == "held-out":
        yield from other_titles()
        return
    for path in code_files("family"):
        yield path.name.split(".")[0], opening(rows_in(path))
    constitutions = defaultdict(list)
    for row in rows_in(DATA / "codes" / "constitutions.jsonl.gz"):
        constitutions[row["jurisdiction"]].append(row)
    for name, rows in sorted(constitutions.items()):
        yield name, opening([relabelled(row) for row in rows])


def other_titles() -> Iterator[tuple[str, list[Row]]]:
    """Of each whole code, five that are evenly spaced among its large titles, other than its family law."""
    for path in code_files("whole"):
        family = {row["id"] for row in rows_in(DATA / "codes" / "family" / path.name) if is_section(row)}
        titles: list[list[Row]] = [[]]
        for row in rows_in(path):
            if row["level"] == "title":
                titles.append([])
            if row["id"] not in family:
                titles[-1].append(row)
        large = [rows for rows in titles if sum(map(is_section, rows)) >= 100]
        for rows in large[:: len(large) // 5][:5]:
            yield f"{path.name.split('.')[0]} {rows[0]['number']}", opening(rows)


def rows_in(path: Path) -> list[Row]:
    # Hawaii's rows write 571-8.5 as 571-8_5.
    rows = read_jsonl(gzip.decompress(path.read_bytes()))
    return [row | {"number": row["number"].replace("_", ".")} for row in rows]


def relabelled(row: Row) -> Row:
    """The constitutions have the label in the number, as in "CHAPTER II"."""
    label, _, number = row["number"].rpartition(" ")
    return row | {"level": row["level"] if row["level"] in UNITS else label.lower(), "number": number}


def is_section(row: Row) -> bool:
    return row["level"] in UNITS and bool(row["text"]) and row["number"][:1].isdigit()


def opening(rows: Sequence[Row]) -> list[Row]:
    sections = [index for index, row in enumerate(rows) if is_section(row)][:SECTIONS_OF_A_CODE]
    return [row for row in rows[: sections[-1] + 1] if row["number"] and row["level"] not in ("", "code")]


def printed(rows: Sequence[Row], manner: Manner) -> str:
    contents, body = ["Contents"], []
    for row in rows:
        if is_section(row):
            contents.append(manner.section(row["number"], row["heading"], "").strip().removesuffix("—"))
            body += manner.section(row["number"], row["heading"], row["text"]).splitlines()
        elif not row["text"]:
            contents.append(f"{row['level'].upper()} {row['number']} - {row['heading']}".removesuffix(" - "))
            body.append(contents[-1])
    paragraphs = [" ".join(line.split()) for line in ["THE CODE", *(contents if manner.has_contents else []), *body]]
    if not manner.width:
        return "\n\n".join(filter(None, paragraphs))
    lines = (textwrap.wrap(line, manner.width, break_on_hyphens=False, break_long_words=False) for line in paragraphs)
    return "\n".join(line for wrapped in lines for line in wrapped)


def read(text: str) -> Reading:
    with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        return read_code([Source.at(Path(file.name))], "xx", "code", "2025")


def measure(rows: Sequence[Row], manner: Manner, name: str, show: bool) -> Counter[str]:
    """A section is found if it has its number and begins with its words, and exact if all its words are in place."""
    reading = read(printed(rows, manner))
    parents = {row.parent for row in reading.rows}
    got = [row for row in reading.rows if row.level in UNITS and (row.text or row.id not in parents)]
    wanted = [row for row in rows if is_section(row)]

    def openings(number: str, heading: str, text: str) -> tuple[str, ...]:
        return (re.sub(r"\W", "", number), *words_in(f"{heading} {text}")[:5])

    def whole(number: str, heading: str, text: str) -> tuple[str, ...]:
        return (re.sub(r"\W", "", number), *words_in(heading), "|", *words_in(text))

    counts = Counter(sections=len(wanted), lost_words=reading.findings.words.shares(reading.rows).lost.total())
    for figure, key in (("found", openings), ("exact", whole)):
        expected = Counter(key(row["number"], row["heading"], row["text"]) for row in wanted)
        counts[figure] = (expected & Counter(key(row.number, row.heading, row.text) for row in got)).total()
    listed = Counter(row["number"] for row in rows if row["level"] in UNITS)
    false = Counter(row.number for row in got) - listed
    counts["false"], counts["at_floor"] = false.total(), counts["found"] >= FLOOR * len(wanted)
    if show and (not counts["at_floor"] or false.total() > 3):
        missing = Counter(row["number"] for row in wanted) - Counter(row.number for row in got)
        report(code=name, **counts, missing=list(missing)[:6], false_numbers=list(false)[:6])
    return counts


def scale() -> None:
    for sections in (2_500, 25_000):
        text = "\n".join(
            f"{number}. Heading {number}\nThe board shall:\n1. Meet; and\n2. Vote." for number in range(1, sections + 1)
        )
        started = time.perf_counter()
        found = sum(row.level in UNITS for row in read(text).rows)
        report(lines=4 * sections, sections=sections, found=found, seconds=time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="held-out", choices=["development", "held-out", "scale"])
    parser.add_argument("--show", action="store_true", help="name the codes that came back badly")
    options = parser.parse_args()
    if options.split == "scale":
        scale()
        return
    laws, overall = list(codes(options.split)), Counter[str]()

    def summarise(manner: str, counts: Counter[str], files: int) -> None:
        shares = {figure: counts[figure] / counts["sections"] for figure in ("found", "exact")}
        totals = {figure: counts[figure] for figure in ("at_floor", "sections", "false", "lost_words")}
        report(manner=manner, files=files, **totals, **shares)

    for title, manner in MANNERS.items():
        counts = sum((measure(rows, manner, name, options.show) for name, rows in laws), Counter[str]())
        summarise(title, counts, len(laws))
        overall += counts
    summarise("all", overall, len(laws) * len(MANNERS))


if __name__ == "__main__":
    main()

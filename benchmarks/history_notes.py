"""The share of sections that get history notes, and their years against a model-labelled sample.

history_notes.tsv names sections drawn at random, by `--draw`, after the rules were written. It gives
the years that each one's credit states for its enactment and for any later change.
"""

import csv
import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.common import DATA, report
from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.reading import read_code
from lexweave.formats.history_years import Event, years_in
from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.source_credits import credits_in
from lexweave.formats.sources import Source

FOLDERS = ("uslm", "akn", "dc-library/sections", "statedecoded", "cic-html", "editions", "markdown", "text")
SAMPLE_SIZES = {
    "formats/cic-html/gov.ar.code.title.01.html": 20,
    "formats/akn/us-ga-title-39.akn.xml": 10,
    "formats/uslm/usc09.xml": 10,
    "formats/publishers/us-nv-nrs-432B.html": 20,
    "codes/cn-national.jsonl.gz": 10,
}


@cache
def rows_of(path: Path) -> list[ProvisionRow]:
    return read_code([Source.at(path)], "sample").rows


def notes_of(row: ProvisionRow) -> list[str]:
    return row.history.splitlines() or credits_in(row.text)


def coverage() -> None:
    files = [path for folder in FOLDERS for path in sorted((DATA / "formats" / folder).rglob("*.*"))]
    for path in files:
        if sections := [row for row in rows_of(path) if row.level in UNITS and row.text]:
            report(
                file=path.name,
                sections=len(sections),
                with_notes=sum(bool(notes_of(row)) for row in sections),
                with_years=sum(bool(years_in(notes_of(row))) for row in sections),
            )


def draw() -> None:
    for name, count in SAMPLE_SIZES.items():
        noted = [row for row in rows_of(DATA / name) if notes_of(row)]
        for row in random.Random(0).sample(noted, min(count, len(noted))):
            print(name, row.id, " / ".join(notes_of(row)), sep="\t")


def accuracy() -> None:
    counts: Counter[str] = Counter()
    for label in csv.DictReader(Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        row = next(row for row in rows_of(DATA / label["file"]) if row.id == label["id"])
        years = years_in(notes_of(row))
        found = {(event == Event.ENACTED, year) for event in years for year in years[event]}
        true = {(kind == "enacted", int(year)) for kind in ("enacted", "changed") for year in label[kind].split()}
        counts.update(notes=1, wholly_right=found == true, years=len(true), found=len(found), right=len(found & true))
        if found != true:
            report(**label, read=years)
    report(**counts)


if __name__ == "__main__":
    if "--draw" in sys.argv:
        draw()
    else:
        coverage()
        accuracy()

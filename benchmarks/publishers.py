"""Official files of other publishers: the sections found, where the words went, speed and memory.

publishers.tsv is model-labelled. It lists the numbers of each file's sections outside its schedules, and says where
in the file they were taken from, which was never our reader. "4..6" stands for 4, 5 and 6. The held-out files were
not looked at, beyond those numbers, until the rules for PDF pages were set.

    python -m benchmarks.publishers [PART OF A FILE'S NAME ...]
    python -m benchmarks.publishers --converter pdf2txt.py   # its text of each PDF, through our reader of text
    python -m benchmarks.publishers --scale                  # memory, as one PDF is repeated
"""

import argparse
import csv
import os
import re
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from benchmarks.common import DATA, report
from lexweave.errors import InvalidInput
from lexweave.formats.codes.accounting import Shares
from lexweave.formats.codes.documents import UNITS, Findings
from lexweave.formats.codes.reading import Reading, read_code
from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.sources import Source
from tests.samples import read_jsonl

FOLDER = DATA / "formats" / "publishers"
SCHEDULES = ("schedule", "annex", "appendix")
SECTIONS_FLOOR, FILES_ALLOWED_BELOW = 0.97, 2
PAIRS_F1, IDAHO_FLOOR = 0.95, 0.85
PAGES_A_SECOND_FLOOR = 20


class Result(NamedTuple):
    rows: list[ProvisionRow]
    shares: Shares
    # The refusal, if there was one.
    warnings: list[str]
    seconds: float
    # With those of the processes that it started. Other work on the machine changes these less.
    cpu_seconds: float
    # What reading added to the peak of this process, and the peak of the largest process that it started.
    added_mb: int
    subprocess_mb: int


def expected_numbers(listed: str) -> list[str]:
    numbers = []
    for entry in listed.split():
        run = re.fullmatch(r"(.*?)([1-9]\d*)\.\.(\d+)", entry)
        numbers += [f"{run[1]}{number}" for number in range(int(run[2]), int(run[3]) + 1)] if run else [entry]
    return numbers


def peak_mb(who: int) -> int:
    return resource.getrusage(who).ru_maxrss // 1024


def cpu_time() -> float:
    return sum(os.times()[:4])


def read(path: Path, converter: str) -> Result:
    before, started = peak_mb(resource.RUSAGE_SELF), time.perf_counter()
    cpu_before = cpu_time()
    with tempfile.NamedTemporaryFile(suffix=".txt") as converted:
        if converter:
            subprocess.run([converter, path], stdout=converted, stderr=subprocess.DEVNULL, check=True)
        try:
            reading = read_code([Source.at(Path(converted.name) if converter else path)], "xx", "code", "2025")
        except InvalidInput as error:
            reading = Reading(findings=Findings(warnings=[str(error)]))
    seconds, cpu_seconds = time.perf_counter() - started, cpu_time() - cpu_before
    memory = peak_mb(resource.RUSAGE_SELF) - before, peak_mb(resource.RUSAGE_CHILDREN)
    shares = reading.findings.words.shares(reading.rows)
    return Result(reading.rows, shares, reading.findings.warnings, seconds, cpu_seconds, *memory)


def read_apart(path: Path, converter: str = "") -> Result:
    """In a new process, since a peak of memory cannot be reset."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(read, path, converter).result()


def sections_in(rows: Sequence[ProvisionRow]) -> list[ProvisionRow]:
    by_id = {row.id: row for row in rows}

    def is_scheduled(row: ProvisionRow) -> bool:
        return row.level in SCHEDULES or (row.parent in by_id and is_scheduled(by_id[row.parent]))

    # 附则 has the level of a schedule, but its articles are numbered with the rest.
    return [row for row in rows if row.level == "条" or (row.level in UNITS and not is_scheduled(row))]


def first_number(row: ProvisionRow) -> str:
    """Of "30 and 31", which are repealed together."""
    return re.split(r"[ ,–]", row.number)[0]


def word_pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(re.findall(r"[^\W_]+", text.casefold())))


def pairs_f1(expected: str, found: str) -> float:
    wanted, got = word_pairs(expected), word_pairs(found)
    return 2 * (wanted & got).total() / max(1, wanted.total() + got.total())


def measure(label: dict[str, str], result: Result) -> dict:
    path, expected = FOLDER / label["file"], Counter(expected_numbers(label["numbers"]))
    assert expected.total() == int(label["count"])
    sections = sections_in(result.rows)
    found = Counter(map(first_number, sections))
    shares, total = result.shares, max(1, result.shares.total)
    return {
        "file": path.name,
        "held_out": label["held_out"] == "yes",
        "expected": expected.total(),
        "found": (expected & found).total() / expected.total(),
        "false": (found - expected).total(),
        "without_text": sum(not row.text for row in sections),
        "law": shares.law / total,
        "notes": shares.notes / total,
        "left_out": sum(shares.left_out.values()) / total,
        "lost_words": shares.lost.total(),
        "warnings": len(result.warnings),
        "pages": len(pypdfium2.PdfDocument(path)) if path.suffix == ".pdf" else 0,
        "seconds": round(result.seconds, 2),
        "cpu_seconds": round(result.cpu_seconds, 2),
        "file_kb": path.stat().st_size // 1024,
        "added_mb": result.added_mb,
        "first_missing": list(expected - found)[:5],
        "first_false": list(found - expected)[:5],
    }


def report_totals(files: Sequence[dict], results: dict[str, Result]) -> bool:
    """Returns whether the floors are met."""
    scores = {}
    for gold in read_jsonl((DATA / "gold" / "idaho-sections.jsonl").read_bytes()):
        if gold["file"] in results:
            rows = [row for row in sections_in(results[gold["file"]].rows) if row.number == gold["number"]]
            found = f"{rows[0].heading} {rows[0].text}" if rows else ""
            scores[gold["file"], gold["number"]] = pairs_f1(gold["words"], found)
    pdfs = [file for file in files if file["pages"]]
    groups = {"held-out PDF": [file for file in pdfs if file["held_out"]], "PDF": pdfs, "all": files}
    for name, group in groups.items():
        if not group:
            continue
        names = {file["file"] for file in group}
        idaho = [score >= PAIRS_F1 for (file, _), score in scores.items() if file in names]
        expected = sum(file["expected"] for file in group)
        report(
            total=name,
            files=len(group),
            below_floor=[file["file"] for file in group if file["found"] < SECTIONS_FLOOR],
            expected=expected,
            found=sum(file["found"] * file["expected"] for file in group) / expected,
            false=sum(file["false"] for file in group),
            lost_words=sum(file["lost_words"] for file in group),
            idaho_sections=len(idaho),
            idaho_right=sum(idaho) / len(idaho) if idaho else None,
        )
    wrong = {number: round(score, 2) for (_, number), score in scores.items() if score < PAIRS_F1}
    pages = sum(file["pages"] for file in pdfs)
    speed, cpu_speed = (pages / max(1e-9, sum(file[clock] for file in pdfs)) for clock in ("seconds", "cpu_seconds"))
    report(pages=pages, pages_a_second=speed, pages_a_cpu_second=cpu_speed, idaho_wrong=dict(list(wrong.items())[:12]))
    return (
        sum(file["found"] < SECTIONS_FLOOR for file in files) <= FILES_ALLOWED_BELOW
        and len(wrong) <= (1 - IDAHO_FLOOR) * len(scores)
        and (speed >= PAGES_A_SECOND_FLOOR or not pdfs)
    )


def report_scale() -> None:
    original = pypdfium2.PdfDocument(FOLDER / "in-penal-code.pdf")
    for copies in (1, 4, 16):
        repeated = pypdfium2.PdfDocument.new()
        for _ in range(copies):
            repeated.import_pages(original)
        with tempfile.TemporaryDirectory() as folder:
            repeated.save(path := Path(folder) / "repeated.pdf")
            result = read_apart(path)
            report(
                pages=len(repeated),
                file_kb=path.stat().st_size // 1024,
                seconds=result.seconds,
                cpu_seconds=result.cpu_seconds,
                added_mb=result.added_mb,
                subprocess_mb=result.subprocess_mb,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--converter", default="", help="a program that prints the text of the PDF that it is given")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    if options.scale:
        report_scale()
        return
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as table:
        labels = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {label["file"] for label in labels} == {path.name for path in FOLDER.iterdir()}
    files, results = [], {}
    for label in labels:
        name = label["file"]
        if any(part in name for part in options.names) and (name.endswith(".pdf") or not options.converter):
            results[name] = read_apart(FOLDER / name, options.converter)
            files.append(measure(label, results[name]))
            report(**files[-1])
    report(floors_met=report_totals(files, results))


if __name__ == "__main__":
    main()

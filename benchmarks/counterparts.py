"""Counterparts on demand, from the indexes: `python -m benchmarks.counterparts [--words] [CODES…]`."""

import random
import sys
import time
from collections.abc import Sequence
from statistics import mean
from typing import Any

from benchmarks.alignment import SETS
from benchmarks.common import DATA, code_rows, milliseconds, report, scored
from lexweave.ml.retrieval.counterparts import Counterparts, counterparts_of
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import CodeIndex, build_index
from tests.samples import read_jsonl

# Most codes of `benchmarks.alignment` are at hand only as family law, so these stand in for its pairs.
WHOLE_PAIRS = ("us-ak:us-hi", "us-hi:us-ak")
# Sections of Utah's code outside family law, which have no counterpart in these family codes.
UNRELATED_SECTIONS = 100
UNRELATED_TITLES = ("title-4", "title-7", "title-41", "title-73")
UNRELATED_TO = ("us-hi", "us-ky")


class Library:
    """Codes from their files, each indexed when it is first asked for."""

    def __init__(self, rows: Sequence[dict[str, Any]], with_meaning: bool) -> None:
        self.rows, self.with_meaning = rows, with_meaning
        self.keys = {(row["jurisdiction"], row["id"]): key for key, row in enumerate(rows)}
        self.indexes: dict[str, CodeIndex] = {}
        self.seconds: list[float] = []

    def read(self, keys: Sequence[int]) -> dict[int, Document]:
        return {
            key: Document(key, self.rows[key].get("heading", ""), self.rows[key]["text"], self._context(key))
            for key in keys
        }

    def index(self, jurisdiction: str) -> CodeIndex:
        if jurisdiction not in self.indexes:
            keys = [key for key, row in enumerate(self.rows) if row["jurisdiction"] == jurisdiction and row.get("text")]
            self.indexes[jurisdiction] = build_index(list(self.read(keys).values()), self.with_meaning)
        return self.indexes[jurisdiction]

    def match(self, jurisdiction: str, id_: str, other: str) -> Counterparts:
        indexes = self.index(jurisdiction), self.index(other)
        started = time.perf_counter()
        result = counterparts_of(self.keys[jurisdiction, id_], *indexes, self.read)
        self.seconds.append(time.perf_counter() - started)
        return result

    def _context(self, key: int) -> str:
        row, headings = self.rows[key], []
        while row["parent"]:
            row = self.rows[self.keys[row["jurisdiction"], row["parent"]]]
            headings.append(row.get("heading", ""))
        return " > ".join(filter(None, reversed(headings)))


def measure(library: Library, codes: str, name: str, pairs: Sequence[str]) -> None:
    """`top1` passes over matches that nobody labelled, as the job's figure does. `first` does not."""
    path = DATA / "gold" / f"{name}.jsonl"
    gold = {(row["jurisdiction"], row["id"]): set(row["tags"]) for row in read_jsonl(path.read_text())}
    rows, first, found = [], [], []
    for home, other in (pair.split(":") for pair in pairs):
        for (jurisdiction, id_), tags in gold.items():
            wanted = {to for (code, to), its_tags in gold.items() if code == other and tags & its_tags}
            if jurisdiction != home or not wanted:
                continue
            result = library.match(home, id_, other)
            ids = [library.rows[key]["id"] for key, _ in result.matches]
            rows.append({"jurisdiction": home, "id": id_, "other": other, "matches": [{"id": to} for to in ids]})
            first.append(bool(wanted.intersection(ids[:1])))
            found.append(result.found)
    report(codes=codes, gold=name, **scored("counterparts", path, rows, *pairs), first=mean(first), found=mean(found))


def measure_unrelated(family: Sequence[dict[str, Any]], with_meaning: bool) -> None:
    utah = [row for row in code_rows("whole") if row["jurisdiction"] == "us-ut"]
    utah = [row for row in utah if row["id"].partition("/")[0] in UNRELATED_TITLES]
    library = Library([*utah, *(row for row in family if row["jurisdiction"] in UNRELATED_TO)], with_meaning)
    ids = [row["id"] for row in utah if row.get("text")]
    sample = random.Random(0).sample(ids, UNRELATED_SECTIONS)
    found = [library.match("us-ut", id_, other).found for id_ in sample for other in UNRELATED_TO]
    report(codes="unrelated", n=len(found), found=mean(found))


if __name__ == "__main__":
    with_meaning = "--words" not in sys.argv
    for codes in [name for name in sys.argv[1:] if name != "--words"] or ("family", "unrelated", "whole"):
        if codes == "unrelated":
            measure_unrelated(code_rows("family"), with_meaning)
            continue
        library = Library(code_rows(codes), with_meaning)
        for name in ("divorce", "uniform-acts"):
            measure(library, codes, name, WHOLE_PAIRS if codes == "whole" else SETS[name].pairs)
        report(codes=codes, **milliseconds(library.seconds))

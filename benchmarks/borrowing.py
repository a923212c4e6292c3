"""Borrowed text, through the command: `python -m benchmarks.borrowing [uniform] [planted] [whole]`."""

import random
import resource
import sys
from collections import defaultdict
from itertools import combinations

from benchmarks.common import DATA, code_files, code_rows, empty_site, report, timed, written
from lexweave.ml.borrowing.search import overlap_of
from lexweave.ml.borrowing.words import Code
from tests.samples import read_jsonl
from tests.site import wait_for

PLANTED, SENTENCE_WORDS = 200, 30


def uniform() -> None:
    """The sections of two uniform acts that have the same number, among all pairs of the states that have them."""
    numbered = defaultdict(list)
    for row in read_jsonl((DATA / "gold" / "uniform-acts.jsonl").read_text()):
        numbered[row["tags"][0]].append((row["jurisdiction"], row["id"]))
    wanted = [pair for same in numbered.values() for pair in combinations(sorted(same), 2) if pair[0][0] != pair[1][0]]
    states = sorted({state for same in numbered.values() for state, _ in same})
    with empty_site() as site:
        site.run("import", "code", *code_files("family"))
        with site.start().api("benchmark") as api:
            pk = api.post("borrowings/", json={"jurisdictions": states}).json()["pk"]
            wait_for(lambda: api.get(f"borrowings/{pk}/").json()["status"] == "done")
            rows = read_jsonl(api.get(f"borrowings/{pk}/export/").text)
    found = {frozenset([(row["jurisdiction"], row["id"]), (row["other"], row["counterpart"])]) for row in rows}
    share = sum(frozenset(pair) in found for pair in wanted) / len(wanted)
    report(states=len(states), same_numbered=len(wanted), found=share, all_pairs_found=len(found))


def planted() -> None:
    """Thirty words of a section of one family code are put into the middle of a random section of another."""
    rows, draw = code_rows("family"), random.Random(0)
    lender, borrower = ([row["text"] for row in rows if row["jurisdiction"] == key] for key in ("us-ca", "us-ga"))
    sources = draw.sample([index for index, text in enumerate(lender) if len(text.split()) > 100], PLANTED)
    targets = draw.sample([index for index, text in enumerate(borrower) if len(text.split()) > 100], PLANTED)
    for source, target in zip(sources, targets, strict=True):
        words, around = lender[source].split(), borrower[target].split()
        start = draw.randrange(len(words) - SENTENCE_WORDS)
        borrower[target] = " ".join([*around[:50], *words[start : start + SENTENCE_WORDS], *around[50:]])
    found = {pair[:2] for pair in overlap_of(Code.of(lender), Code.of(borrower)).pairs}
    report(planted=PLANTED, found=len(found.intersection(zip(sources, targets, strict=True))))


def whole() -> None:
    """The first search compiles the kernels, so it is on a small part and is not reported."""
    rows = [row for row in code_rows("whole") if row["jurisdiction"] in ("us-hi", "us-ut")]
    for share in (0.01, 0.25, 1):
        titles = sorted({row["id"].split("/")[0] for row in rows})
        kept = set(random.Random(0).sample(titles, max(round(share * len(titles)), 6)))
        part = [row for row in rows if row["id"].split("/")[0] in kept]
        with empty_site() as site:
            site.run("import", "code", written(site, part))
            seconds, pairs = timed(lambda: site.run("borrowing", "us-ut", "us-hi"))
        words = sum(len(row["text"].split()) for row in part)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
        if share > 0.01:
            report(million_words=words / 1e6, seconds=seconds, pairs=len(pairs), peak_gb_with_the_import=peak)


if __name__ == "__main__":
    parts = {"uniform": uniform, "planted": planted, "whole": whole}
    for name in sys.argv[1:] or parts:
        parts[name]()

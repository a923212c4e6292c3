"""Screening whole codes, by the independent scorer: `python -m benchmarks.screening [PART…] [--words]`.

The parts are `guided`, `reading` and `subjects`. Settings were chosen on Alaska and DC, so New Mexico is also reported
apart. `reading` runs ASReview's simulation too if ASREVIEW_PYTHON names the Python of an environment that has it:

    python -m venv asreview && asreview/bin/pip install asreview==3.0.8
    ASREVIEW_PYTHON=asreview/bin/python python -m benchmarks.screening reading
"""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.common import DATA, code_rows, report, scored, timed
from benchmarks.stopping import RECALLS, coverage
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import CodeIndex, build_index
from lexweave.ml.screening import stopping
from lexweave.ml.screening.ranking import Ranked, rank
from tests.samples import read_jsonl

GUIDES = ("us-hi", "us-ut")
TARGETS = ("us-ak", "us-dc", "us-nm")
GROUPS = {"all": TARGETS, "us-ak and us-dc": TARGETS[:2], "us-nm": TARGETS[2:]}
GOLD = DATA / "gold" / "consequences.jsonl"
BATCH = 25
BUDGET = 1000
WITH_MEANING = "--words" not in sys.argv

Tags = dict[int, list[str]]


@cache
def rows() -> list[dict[str, Any]]:
    """A row's position in this list is its key."""
    chinese = read_jsonl(gzip.decompress((DATA / "codes" / "cn-national.jsonl.gz").read_bytes()))
    return [*code_rows("whole"), *code_rows("recent"), *chinese]


@cache
def keys_by_id() -> dict[tuple[str, str], int]:
    return {(row["jurisdiction"], row["id"]): key for key, row in enumerate(rows())}


@cache
def document(key: int) -> Document:
    row = rows()[key]
    context = ""
    if row.get("parent"):
        parent = document(keys_by_id()[row["jurisdiction"], row["parent"]])
        context = " > ".join(filter(None, [parent.context, parent.heading]))
    return Document(key, row.get("heading") or "", row.get("text") or "", context)


def read(keys: Sequence[int]) -> dict[int, Document]:
    return {key: document(key) for key in keys}


@cache
def documents(code: str) -> list[Document]:
    return [document(key) for key, row in enumerate(rows()) if row["jurisdiction"] == code and row.get("text")]


@cache
def index(code: str) -> CodeIndex:
    return build_index(documents(code), WITH_MEANING)


def gold_tags(gold: Path, codes: Sequence[str]) -> Tags:
    wanted = [row for row in read_jsonl(gold.read_text()) if row["jurisdiction"] in codes]
    return {keys_by_id()[row["jurisdiction"], row["id"]]: row["tags"] for row in wanted}


def report_rankings(gold: Path, rankings: Mapping[str, Sequence[Ranked]], **labels: Any) -> None:
    output = [
        {"jurisdiction": code, "id": rows()[entry.key]["id"], "tags": entry.tags}
        for code, ranking in rankings.items()
        for entry in ranking[:BUDGET]
    ]
    for name, codes in GROUPS.items():
        if set(codes) <= rankings.keys():
            report(**labels, codes=name, **scored("screening", gold, output, *codes))


def report_stopping(rankings: Mapping[str, Sequence[Ranked]], part: str) -> None:
    relevant = gold_tags(GOLD, TARGETS)
    for code, ranking in rankings.items():
        finds = np.array([entry.key in relevant for entry in ranking])
        estimate = stopping.estimate(finds[:BUDGET], len(finds))
        missed = int(finds[BUDGET:].sum())
        report(part=part, code=code, missed=missed, likely=estimate.likely_missed, at_most=estimate.missed_at_most)
        for recall in RECALLS:
            report(part=part, code=code, target=recall, **coverage([finds], recall))


def tfidf_and_svm(judged: Tags) -> dict[str, list[Ranked]]:
    """Every other provision of the guides is a negative. Each tag has its own SVM, over the tagged provisions."""
    known = [entry for code in GUIDES for entry in documents(code)]
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, dtype=np.float32)
    features = vectorizer.fit_transform(f"{entry.heading}\n{entry.text}" for entry in known)
    is_tagged = np.array([entry.key in judged for entry in known])
    tags = [judged[entry.key] for entry in known if entry.key in judged]
    names = np.unique([tag for entry_tags in tags for tag in entry_tags])
    svm = LinearSVC(C=0.3, class_weight="balanced", random_state=0)
    taggers = [LinearSVC(random_state=0).fit(features[is_tagged], [name in row for row in tags]) for name in names]
    svm.fit(features, is_tagged)
    rankings = {}
    for code in TARGETS:
        unread = vectorizer.transform(f"{entry.heading}\n{entry.text}" for entry in documents(code))
        scores = svm.decision_function(unread)
        margins = np.column_stack([tagger.decision_function(unread) for tagger in taggers])
        chosen = (margins > 0) | (margins == margins.max(axis=1, keepdims=True))
        best = np.argsort(-scores)[:BUDGET]
        rankings[code] = [Ranked(documents(code)[row].key, scores[row], names[chosen[row]].tolist()) for row in best]
    return rankings


def guided() -> None:
    judged = gold_tags(GOLD, GUIDES)
    guides = [index(code) for code in GUIDES]
    rankings = {code: rank([index(code)], judged, {}, guides, read, len(documents(code))) for code in TARGETS}
    report_rankings(GOLD, rankings, part="guided", method="lexweave")
    report_rankings(GOLD, tfidf_and_svm(judged), part="guided", method="TF-IDF and an SVM")
    for code, ranking in rankings.items():
        report(part="guided", code=code, provisions=len(ranking), given_tags=sum(bool(entry.tags) for entry in ranking))
    report_stopping(rankings, "guided")

    # The slowest ordinary case: guides, and thousands of judgments in the largest code.
    relevant = gold_tags(GOLD, TARGETS)
    judged |= {entry.key: relevant.get(entry.key, []) for entry in rankings["us-nm"][:5000]}
    pool = [index("us-nm")]
    started = time.process_time()
    seconds = [timed(lambda: rank(pool, judged, {}, guides, read, BUDGET))[0] for _ in range(5)]
    report(part="re-rank", seconds=statistics.median(seconds), processor_seconds=(time.process_time() - started) / 5)


def read_in_batches(code: str, relevant: Tags, name: str, definition: str, sizes: Sequence[int]) -> list[Ranked]:
    """The order in which a reviewer who agrees with the gold is served the provisions."""
    judged: Tags = {}
    order = []
    for size in sizes:
        batch = rank([index(code)], judged, {name: definition}, [index(code)], read, size)
        judged |= {entry.key: [name] if entry.key in relevant else [] for entry in batch}
        order += batch
    return order


def asreview_order(python: str, code: str, relevant: Tags, definition: str) -> list[Ranked]:
    records = [[entry.heading, entry.text] for entry in documents(code)]
    labels = [entry.key in relevant for entry in documents(code)]
    task = {"records": records, "labels": labels, "definition": definition, "batch": BATCH, "budget": BUDGET}
    script = Path(__file__).with_name("asreview_simulation.py")
    # ASReview leaves a cache file in the folder that it runs in.
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(python).absolute(), "-I", script]
        order = json.loads(subprocess.check_output(command, input=json.dumps(task), text=True, cwd=folder))
    return [Ranked(documents(code)[row].key, 0, []) for row in order]


def reading() -> None:
    relevant = gold_tags(GOLD, TARGETS)
    definition = GOLD.with_name("consequences-definition.txt").read_text()
    # Past the budget, ever larger batches reach the end of the code, for the stopping rule.
    sizes = [BATCH] * (BUDGET // BATCH) + [BUDGET * 2**step for step in range(5)]
    rankings = {code: read_in_batches(code, relevant, "consequence", definition, sizes) for code in TARGETS}
    report_rankings(GOLD, rankings, part="reading", method="lexweave")
    report_stopping(rankings, "reading")
    if python := os.environ.get("ASREVIEW_PYTHON"):
        rankings = {code: asreview_order(python, code, relevant, definition) for code in TARGETS}
        report_rankings(GOLD, rankings, part="reading", method="ASReview")


def subjects() -> None:
    """Other subjects, from as little as a user may give."""
    gold = DATA / "gold" / "divorce.jsonl"
    targets = TARGETS[:2]
    judged = gold_tags(gold, GUIDES)
    guides = [index(code) for code in GUIDES]
    first = min(judged)
    starts = {"guides": (judged, {}), "one example": ({first: judged[first]}, {}), "a name": ({}, {"divorce": ""})}
    for start, (known, definitions) in starts.items():
        rankings = {code: rank([index(code)], known, definitions, guides, read, BUDGET) for code in targets}
        report_rankings(gold, rankings, part="divorce", start=start)

    # The Chinese questions that have the most articles, each taken as a tag's name.
    questions = read_jsonl((DATA / "gold" / "lookups-cn.jsonl").read_text())
    shares = defaultdict(list)
    for question in sorted(questions, key=lambda row: -len(row["provisions"]))[:20]:
        relevant: Tags = {keys_by_id()["cn", article]: [] for article in question["provisions"]}
        for name, sizes in (("without_learning", [100]), ("with_learning", [BATCH] * 4)):
            order = read_in_batches("cn", relevant, question["query"], "", sizes)
            shares[name].append(sum(entry.key in relevant for entry in order) / len(relevant))
    report(part="cn, share found in 100", **{name: statistics.mean(found) for name, found in shares.items()})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (guided, reading, subjects)}
    for name in [argument for argument in sys.argv[1:] if argument != "--words"] or parts:
        parts[name]()

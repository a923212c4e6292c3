"""Feng et al.'s own JGM: `python -m benchmarks.paper [--work FOLDER] [RUN…]`.

A run is DATASET/MODEL[:PRESET] and then any of seed=N, cases=N (of the training split), words=N (the facts are cut
to these for every method), split=valid, and the method's settings, all joined by commas:

    echr-violations/jgm:paper,cases=450,words=128

Each run prints its row as it ends, and means over seeds follow. With no runs, all of docs/results.md are made. In a
work folder, the words of the facts, the checkpoints and the rows are kept, so that a command that was stopped goes on.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.common import case_file, case_rows, report, scored
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example, TrainingData, score
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.text.tokens import tokenize

SIZES = (450, 1800, 7100)
MEASURES = ("f1_case", "f1_micro", "f1_macro", "charge_accuracy", "answered_none")


def all_runs() -> Iterator[str]:
    """The further seeds come last, so that a command that is stopped early has a figure for every row."""
    yield "cn-criminal/jgm:paper"
    for cases in SIZES:
        yield f"echr-violations/jgm:paper,cases={cases},words=128"
        yield f"echr-violations/se,cases={cases},words=128"
        yield f"echr-violations/se,cases={cases}"
    for seed in range(3):
        for model in ("jgm:paper", "jgm-no-charge:paper", "jgm", "jgm-no-charge"):
            yield f"cn-criminal/{model},words=64,epochs=20,seed={seed}"


class Checkpoints(Monitor):
    """Keeps a run's checkpoint, and the processor time that led up to it."""

    def __init__(self, folder: Path) -> None:
        self.checkpoint, self.clock = folder / "checkpoint", folder / "seconds"
        self.started = time.process_time() - (float(self.clock.read_text()) if self.clock.exists() else 0)

    def seconds(self) -> float:
        return time.process_time() - self.started

    def log(self, line: str) -> None:
        print(f"{self.seconds():.0f} s: {line}", file=sys.stderr)

    def save_checkpoint(self, content: bytes) -> None:
        write_whole(self.checkpoint, content)
        write_whole(self.clock, str(self.seconds()).encode())

    def load_checkpoint(self) -> bytes | None:
        return self.checkpoint.read_bytes() if self.checkpoint.exists() else None


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


@cache
def tokenised_rows(work: Path, dataset: str, split: str) -> list[dict[str, Any]]:
    """The facts are the product's words, with a space between them."""
    path = work / f"{dataset}-{split}.json"
    if not path.exists():
        rows = [{**row, "fact": " ".join(tokenize(row["fact"]))} for row in case_rows(dataset, split)]
        write_whole(path, json.dumps(rows).encode())
    return json.loads(path.read_bytes())


def cases_of(work: Path, dataset: str, split: str, words: int | None) -> list[Example]:
    return [
        Example(first_words(row["fact"], words), row["statutes"], row.get("charges", []), row["id"])
        for row in tokenised_rows(work, dataset, split)
    ]


def first_words(fact: str, words: int | None) -> str:
    return fact if words is None else " ".join(fact.split(maxsplit=words)[:words])


def measure(run: str, work: Path, monitor: Checkpoints) -> dict[str, Any]:
    name, *assignments = run.split(",")
    dataset, variant = name.split("/")
    method, _, preset = variant.partition(":")
    settings = dict(assignment.split("=") for assignment in assignments)
    seed, split = int(settings.pop("seed", 0)), settings.pop("split", "test")
    size, words = (int(settings.pop(option, 0)) or None for option in ("cases", "words"))
    predictor = PREDICTORS.create(method, seed, preset, settings)
    train, valid, test = (cases_of(work, dataset, part, words) for part in ("train", "valid", split))
    if size:
        # One shuffle for every method and seed, so that each size holds the smaller ones.
        train = random.Random(0).sample(train, len(train))[:size]
    if preset == "paper":
        # It keeps its last epoch whatever the valid split says, so scoring that after each would only take time.
        valid = []
    with (
        mock.patch("lexweave.ml.text.tfidf.tokenize", str.split),
        mock.patch("lexweave.ml.predictors.neural.predictor.tokenize", str.split),
    ):
        predictions = predictor.fit(TrainingData(train, valid), monitor).predict([case.fact for case in test])
    answers = [
        {"id": case.id, "statutes": [statute._asdict() for statute in prediction.statutes]}
        for case, prediction in zip(test, predictions, strict=True)
    ]
    independent = scored("prediction", case_file(dataset, split), answers)
    scores = score(test, predictions)
    return {
        **scores,
        "answered_none": statistics.fmean(not prediction.statutes for prediction in predictions),
        "equal_to_scorer": all(round(scores[name], 4) == independent[name] for name in ("f1_case", "f1_micro")),
        "seconds": round(monitor.seconds()),
    }


def row_of(run: str, work: Path) -> dict[str, Any]:
    folder = work / run.replace("/", " ")
    folder.mkdir(parents=True, exist_ok=True)
    row = folder / "row.json"
    if not row.exists():
        write_whole(row, json.dumps(measure(run, work, Checkpoints(folder))).encode())
    return json.loads(row.read_bytes())


def main(runs: Sequence[str], work: Path) -> None:
    over_seeds = defaultdict(list)
    for run in runs:
        row = row_of(run, work)
        report(run=run, **row)
        over_seeds[",".join(part for part in run.split(",") if not part.startswith("seed="))].append(row)
    for run, rows in over_seeds.items():
        if len(rows) > 1:
            figures = {name: [row[name] for row in rows] for name in MEASURES if name in rows[0]}
            means = {name: statistics.fmean(values) for name, values in figures.items()}
            spreads = {f"{name}_spread": statistics.stdev(values) for name, values in figures.items()}
            report(run=run, seeds=len(rows), **means, **spreads)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="*")
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.runs or list(all_runs()), arguments.work or Path(scratch))

"""The methods that fine-tune a pretrained encoder, and whether each would join `auto`.

python -m benchmarks.encoders DATASET [--set NAME=VALUE ...] [--model NAME ...] [--folder FOLDER] [--steps N]

Every epoch runs, so the validation cases only choose a member's threshold, which a blend does not use. One run can
therefore be scored alone and also be tried as a member. With --folder a run goes on from its last epoch, and with
--steps it stops after so many epochs, to be started again.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import SPLITS, case_file, case_rows, examples, report, scored
from lexweave.ml import archive
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.auto.from_cases import HeldOut
from lexweave.ml.predictors.auto.joining import JoinedModel, JoiningSettings, trial_rows
from lexweave.ml.predictors.auto.predictor import AutoSettings
from lexweave.ml.predictors.base import Prediction, TrainingData
from lexweave.ml.predictors.registry import PREDICTORS

METHODS = [entry.name for entry in PREDICTORS if entry.pretrained]
RUN_FORMAT = ("encoder-benchmark", 1)


class Paused(Exception):
    pass


class OnDisk(Monitor):
    def __init__(self, checkpoint: Path, steps: int | None) -> None:
        self.checkpoint, self.steps = checkpoint, steps

    def log(self, line: str) -> None:
        report(log=line, processor_seconds=round(time.process_time()))

    def save_checkpoint(self, content: bytes) -> None:
        partial = self.checkpoint.with_suffix(".partial")
        partial.write_bytes(content)
        partial.replace(self.checkpoint)
        if self.steps is not None:
            self.steps -= 1
            if not self.steps:
                raise Paused

    def load_checkpoint(self) -> bytes | None:
        return self.checkpoint.read_bytes() if self.checkpoint.exists() else None


def report_test(dataset: str, name: str, predictions: list[Prediction], **more: object) -> None:
    rows = [
        {
            "id": row["id"],
            "statutes": [statute._asdict() for statute in said.statutes],
            "charges": [charge._asdict() for charge in said.charges],
        }
        for row, said in zip(case_rows(dataset, "test"), predictions, strict=True)
    ]
    report(dataset=dataset, model=name, **more, **scored("prediction", case_file(dataset, "test"), rows))


def trained(name: str, settings: dict[str, str], data: TrainingData, folder: Path, steps: int | None):
    stored = folder / f"{name}.model"
    if stored.exists():
        run = archive.unpack(*RUN_FORMAT, stored.read_bytes())
        if run["asked"] == settings:
            return PREDICTORS.create(name, settings=run["settings"]).restore(run["state"])
    model = PREDICTORS.create(name, settings={**settings, "patience": 0})
    model.fit(data, OnDisk(folder / f"{name}.checkpoint", steps))
    run = {"asked": settings, "settings": model.settings.model_dump(), "state": model.state()}
    stored.write_bytes(archive.pack(*RUN_FORMAT, run))
    report(model=name, megabytes=round(stored.stat().st_size / 2**20), settings=json.dumps(run["settings"]))
    return model


def measure(dataset: str, members: dict, data: TrainingData, facts: list[str]) -> None:
    joined = JoinedModel(AutoSettings().penalty, 0, JoiningSettings())
    held_out = joined.fit(data, SILENT)
    rows = trial_rows(held_out, data, 0)
    # The members here learnt from all the training cases.
    rows = rows[held_out.cases[rows] >= len(data.train)]
    trial = HeldOut(*(np.asarray(part)[rows] for part in held_out))

    def answers() -> list[Prediction]:
        return [
            joined.statutes.prediction(
                statutes, joined.threshold, joined.charges.chosen(charges, 0.5), joined.may_be_empty
            )
            for statutes, charges in zip(*joined.probabilities(facts), strict=True)
        ]

    report_test(dataset, "auto's case model", answers())
    for name, member in members.items():
        report_test(dataset, name, member.predict(facts))
        blend = joined.consider(member, trial, data, SILENT)
        # Scored even if it was left out, to show whether that was right.
        joined.member = member
        figures = {f"valid_{figure}": value for figure, value in blend._asdict().items()}
        report_test(dataset, f"auto's case model with {name}", answers(), joins=blend.helps, **figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--model", action="append", choices=METHODS)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--steps", type=int)
    arguments = parser.parse_args()
    settings = dict(assignment.split("=", 1) for assignment in arguments.set)
    train, valid, test = (examples(arguments.dataset, split) for split in SPLITS)
    data = TrainingData(train, valid)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)) / arguments.dataset
        folder.mkdir(parents=True, exist_ok=True)
        try:
            members = {
                name: trained(name, settings, data, folder, arguments.steps) for name in arguments.model or METHODS
            }
        except Paused:
            return report(log="Paused. Run it again to go on.")
    return measure(arguments.dataset, members, data, [case.fact for case in test])


if __name__ == "__main__":
    main()

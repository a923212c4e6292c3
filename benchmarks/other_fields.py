"""How often a model doubts facts of its own field and of others: `python -m benchmarks.other_fields [SPLIT]`.

The warnings do not depend on the method, so the quickest one stands in. With `valid`, the model learns from the
training cases alone; that is where the settings were chosen.
"""

import gzip
import random
import statistics
import sys
from collections.abc import Sequence

from benchmarks.common import DATA, examples, report
from lexweave.ml.predictors.base import Example, TrainingData
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.predictors.trained import TrainedModel
from tests.samples import read_jsonl

FEW_CASES = (20, 100)
DRAWS = 5


def model_of(cases: Sequence[Example]) -> TrainedModel:
    return TrainedModel.train("most-frequent", PREDICTORS.create("most-frequent"), TrainingData(cases, []))


def warned(model: TrainedModel, facts: Sequence[str]) -> float:
    """Every warning that a user would see counts, whatever it says."""
    return statistics.fmean(bool(answer.warnings) or not answer.confident for answer in model.answer(facts))


def facts_of(dataset: str, split: str) -> list[str]:
    return [case.fact for case in examples(dataset, split)]


def main(split: str) -> None:
    criminal, civil = facts_of("cn-criminal", split), facts_of("cn-civil", split)
    cail = read_jsonl(gzip.decompress((DATA / "cases" / "cail2018-sample.jsonl.gz").read_bytes()))
    questions = read_jsonl((DATA / "cases" / "cn-questions" / "test.jsonl").read_bytes())
    asked = {
        "criminal": criminal,
        "civil": civil,
        "criminal_from_cail": [row["fact"] for row in cail[::8]],
        # As a client might put it, who does not call anyone the accused.
        "criminal_without_the_accused": [fact.replace("被告人", "") for fact in criminal],
        "lay_questions": [row["fact"] for row in questions],
    }
    learnt_splits = ("train", "valid") if split == "test" else ("train",)
    learnt = {
        dataset: [case for name in learnt_splits for case in examples(dataset, name)]
        for dataset in ("cn-criminal", "cn-civil", "echr")
    }
    for dataset in ("cn-criminal", "cn-civil"):
        model = model_of(learnt[dataset])
        report(model=dataset, **{name: warned(model, facts) for name, facts in asked.items()})
    for count in FEW_CASES:
        models = [model_of(random.Random(seed).sample(learnt["cn-criminal"], count)) for seed in range(DRAWS)]
        shares = {
            name: statistics.fmean(warned(model, asked[name]) for model in models) for name in ("criminal", "civil")
        }
        report(model="cn-criminal", cases=count, draws=DRAWS, **shares)
    report(model="echr", echr=warned(model_of(learnt["echr"]), facts_of("echr", split)))
    asked_before = read_jsonl((DATA / "cases" / "cn-questions" / "train.jsonl").read_bytes())
    model = model_of([Example(row["fact"], row["statutes"]) for row in asked_before])
    report(
        model="cn-questions", **{name: warned(model, asked[name]) for name in ("lay_questions", "criminal", "civil")}
    )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "test")

"""The neural predictors on a GPU: `python -m benchmarks.gpu [METHOD[:PRESET]…] [--device cpu] [--encoder NAME]`.

It needs `lexweave.ml` alone, so it runs on a machine without Django. That is why it does not use `benchmarks.common`,
and why no laws are loaded. A method that downloads an encoder runs only if it is named.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Example, Prediction, Predictor, TrainingData, score
from lexweave.ml.predictors.library import Library
from lexweave.ml.predictors.neural.devices import gpu_names
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.ml.text import encoder
from lexweave.ml.text.tokens import tokenize

T = TypeVar("T")

SHARED = Path(os.environ.get("LEXWEAVE_SHARED", Path(__file__).resolve().parents[2] / "shared"))
CASES = SHARED / "data" / "cases" / "cn-criminal"
STATUTES = SHARED / "data" / "laws" / "echr.jsonl"
NETWORKS = [entry.name for entry in PREDICTORS if entry.neural and not entry.pretrained]


class Epochs(Monitor):
    """Times the epochs. It holds the last checkpoint, and can break a run off."""

    def __init__(self, stop_after: int | None = None, checkpoint: bytes | None = None) -> None:
        self.stop_after = stop_after
        self.checkpoint = checkpoint
        self.ends: list[float] = []

    def save_checkpoint(self, content: bytes) -> None:
        self.checkpoint = content
        self.ends.append(time.perf_counter())
        if len(self.ends) == self.stop_after:
            raise InterruptedError

    def load_checkpoint(self) -> bytes | None:
        return self.checkpoint


def report(**figures: Any) -> None:
    rounded = {name: float(f"{value:.4g}") if isinstance(value, float) else value for name, value in figures.items()}
    print(json.dumps(rounded), flush=True)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """All that is timed here ends by copying its result to the CPU, which waits for the GPU."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def use(device: str) -> None:
    os.environ["LEXWEAVE_DEVICE"] = device


def examples(split: str) -> list[Example]:
    with gzip.open(CASES / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [Example(row["fact"], row["statutes"], row["charges"], row["id"]) for row in map(json.loads, lines)]


def independent_f1(cases: Sequence[Example], predictions: Sequence[Prediction]) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as output:
        for case, prediction in zip(cases, predictions, strict=True):
            statutes = [{"label": statute.label} for statute in prediction.statutes]
            print(json.dumps({"id": case.id, "statutes": statutes}), file=output, flush=True)
        command = [sys.executable, SHARED / "score.py", "prediction", CASES / "test.jsonl.gz", output.name]
        return json.loads(subprocess.check_output(command))["f1_micro"]


def difference(predictions: Sequence[Prediction], others: Sequence[Prediction]) -> dict[str, float]:
    """How many cases get other statutes, and the largest gap between two scores in the rest."""
    pairs = [(dict(one.statutes), dict(other.statutes)) for one, other in zip(predictions, others, strict=True)]
    alike = [(one, other) for one, other in pairs if one.keys() == other.keys()]
    gap = max((abs(one[label] - other[label]) for one, other in alike for label in one), default=0.0)
    return {"other_statutes": len(pairs) - len(alike), "score_gap": float(f"{gap:.2g}")}


def resumes_exactly(create: Callable[[], Predictor], data: TrainingData, facts: Sequence[str]) -> bool:
    """Whether a run that is broken off after its first epoch ends as an unbroken one does."""
    broken = Epochs(stop_after=1)
    with suppress(InterruptedError):
        create().fit(data, broken)
    resumed, unbroken = Epochs(checkpoint=broken.checkpoint), Epochs()
    same_answers = create().fit(data, resumed).predict(facts) == create().fit(data, unbroken).predict(facts)
    return same_answers and len(resumed.ends) == len(unbroken.ends) - 1


def measure(method: str, device: str, data: TrainingData, test: Sequence[Example], epochs: int | None) -> None:
    name, _, preset = method.partition(":")
    facts = [case.fact for case in test]

    def create(epochs: int | None) -> Predictor:
        # With no encoder, `jgm-text` starts from skip-gram vectors, and nothing is downloaded.
        settings: dict[str, Any] = {} if PREDICTORS.entry(name).pretrained else {"encoder": ""}
        if epochs:
            settings["epochs"] = epochs
        return PREDICTORS.create(name, preset=preset, settings=settings)

    use(device)
    monitor = Epochs()
    train_seconds, predictor = timed(lambda: create(epochs).fit(data, monitor))
    predict_seconds, predictions = timed(lambda: predictor.predict(facts))
    f1_micro = score(test, predictions)["f1_micro"]
    figures: dict[str, Any] = {
        "epochs": len(monitor.ends),
        "train_seconds": train_seconds,
        "epoch_seconds": float(np.median(np.diff(monitor.ends))),
        "predict_seconds": predict_seconds,
        "f1_micro": f1_micro,
        "equal_to_scorer": round(f1_micro, 4) == independent_f1(test, predictions),
    }
    if device == "cuda":
        figures["one_by_one"] = difference(predictions, [predictor.predict([fact])[0] for fact in facts])
        figures["resumes_exactly"] = resumes_exactly(partial(create, 2), data, facts)
        stored = TrainedModel(name, predictor, Library.learn(data.train)).dump()
        for target in ("cuda", "cpu"):
            use(target)
            reloaded = TrainedModel.load(stored).predictor
            figures[f"loaded_on_{target}"] = difference(predictions, reloaded.predict(facts))
    report(method=method, device=device, **figures)


def measure_encoder(name: str) -> None:
    """On the Convention's provisions, which are English. Each is repeated under other numbers, to have enough."""
    provisions = [json.loads(line)["text"] for line in STATUTES.read_text(encoding="utf-8").splitlines()]
    texts = [f"{number}. {text}" for number in range(10) for text in dict.fromkeys(provisions) if text]
    seconds, vectors = {}, {}
    for device in ("cuda", "cpu"):
        use(device)
        encoder._load.cache_clear()
        encoder.embed(name, texts[: encoder.CHUNK], SILENT)
        seconds[device], embedded = timed(lambda: encoder.embed(name, texts, SILENT))
        assert embedded
        vectors[device] = embedded.vectors.astype(np.float32)
    cosines = (vectors["cuda"] * vectors["cpu"]).sum(axis=1)
    report(
        texts=len(texts), cuda_seconds=seconds["cuda"], cpu_seconds=seconds["cpu"], least_cosine=float(cosines.min())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=[*NETWORKS, "jgm:paper"], metavar="METHOD[:PRESET]")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--epochs", type=int, help="at least 2, in place of each method's own schedule")
    parser.add_argument("--encoder", help="measure this sentence encoder on both devices, in place of the predictors")
    arguments = parser.parse_args()
    use(arguments.device)
    report(torch=torch.__version__, gpus=gpu_names(), cpu_threads=torch.get_num_threads())
    if arguments.encoder:
        measure_encoder(arguments.encoder)
        return
    data, test = TrainingData(examples("train"), examples("valid")), examples("test")
    # Otherwise the first method would pay for jieba's dictionary and for starting CUDA.
    tokenize(test[0].fact)
    torch.zeros(1, device=arguments.device)
    for method in arguments.methods:
        measure(method, arguments.device, data, test, arguments.epochs)


if __name__ == "__main__":
    main()

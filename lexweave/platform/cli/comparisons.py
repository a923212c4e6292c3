from collections import defaultdict
from contextlib import suppress
from typing import Annotated

import typer

from lexweave.errors import InvalidInput, LexweaveError
from lexweave.jobs.launching import JobSpec, run_here
from lexweave.ml.predictors.registry import PREDICTORS, SELF_CONTAINED
from lexweave.platform.cli.terminal import (
    TerminalMonitor,
    emit,
    parse_settings,
    say,
)
from lexweave.prediction import comparing, tables
from lexweave.prediction.datasets import find_dataset
from lexweave.prediction.variants import Variant

MODEL_HELP = f"Repeat it; jgm:paper is jgm with that preset. Without it, all of {', '.join(SELF_CONTAINED)}."


def compare(
    dataset: str,
    model: Annotated[list[str] | None, typer.Option(help=MODEL_HELP)] = None,
    seeds: Annotated[int, typer.Option(help="Runs of each method.")] = comparing.DEFAULT_SEEDS,
    subsets: Annotated[bool, typer.Option("--subsets", help="Also on subsets with fewer statutes.")] = False,
    assignments: Annotated[list[str] | None, typer.Option("--set", metavar="MODEL.NAME=VALUE")] = None,
    preset: Annotated[str, typer.Option(help="Also run each method that has this preset with it: “paper”.")] = "",
) -> None:
    """Score methods on the test split: a row for each, then one for each on each subset."""

    def run(order: JobSpec) -> None:
        say(order.title)
        # The other methods' hours should not be lost with one that fails; failures are named at the end.
        with suppress(LexweaveError):
            run_here(order, TerminalMonitor())

    settings: dict[str, dict[str, str]] = defaultdict(dict)
    for key, value in parse_settings(assignments).items():
        method, _, name = key.partition(".")
        settings[method][name] = value
    for name, values in settings.items():
        variant = Variant.named(name)
        PREDICTORS.create(variant.method, preset=variant.preset, settings=values)
    models = model or SELF_CONTAINED
    comparison = comparing.start_comparison(run, find_dataset(dataset), models, seeds, subsets, settings, preset)
    summary = tables.summary(comparison)
    emit(summary["models"])
    if summary["subsets"]:
        emit(summary["subsets"])
    if summary["failures"]:
        raise InvalidInput(" ".join(summary["failures"]))

from collections import defaultdict
from contextlib import suppress
from typing import Annotated

import typer

from lexweave.errors import InvalidInput, LexweaveError
from lexweave.jobs.launching import Order, run_here
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.platform.cli.terminal import (
    TerminalMonitor,
    emit,
    parse_settings,
    say,
)
from lexweave.prediction import comparing, tables
from lexweave.prediction.datasets import find_dataset

METHODS = ", ".join(PREDICTORS.names())


def compare(
    dataset: str,
    model: Annotated[list[str] | None, typer.Option(help=f"Repeat it. Without it, all of {METHODS}")] = None,
    seeds: Annotated[int, typer.Option(help="Runs of each method.")] = comparing.DEFAULT_SEEDS,
    subsets: Annotated[bool, typer.Option("--subsets", help="Also on subsets with fewer statutes.")] = False,
    assignments: Annotated[list[str] | None, typer.Option("--set", metavar="MODEL.NAME=VALUE")] = None,
) -> None:
    """Score methods on the test split: a row for each, then one for each on each subset."""

    def run(order: Order) -> None:
        say(order.title)
        # The other methods' hours should not be lost with one that fails; failures are named at the end.
        with suppress(LexweaveError):
            run_here(order, TerminalMonitor())

    settings: dict[str, dict[str, str]] = defaultdict(dict)
    for key, value in parse_settings(assignments).items():
        method, _, name = key.partition(".")
        settings[method][name] = value
    for method, own in settings.items():
        PREDICTORS.create(method, settings=own)
    models = model or PREDICTORS.names()
    summary = tables.summary(comparing.start_comparison(run, find_dataset(dataset), models, seeds, subsets, settings))
    emit(summary["models"])
    if summary["subsets"]:
        emit(summary["subsets"])
    if summary["failures"]:
        raise InvalidInput(" ".join(summary["failures"]))

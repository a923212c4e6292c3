import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from django.core.files import File

from lexweave.errors import InvalidInput, LexweaveError
from lexweave.formats.cases import read_facts
from lexweave.formats.reading import require_rows
from lexweave.formats.sources import Source
from lexweave.jobs.launching import Order, run_here
from lexweave.ml.predictors.registry import DEFAULT_PREDICTOR, PREDICTORS
from lexweave.platform.cli.terminal import (
    AsOf,
    Assignments,
    ColumnNames,
    Seed,
    TerminalMonitor,
    emit,
    parse_settings,
    say,
)
from lexweave.prediction import comparing, datasets, importing, tables, versions, withdrawing
from lexweave.prediction.cases import find_case
from lexweave.prediction.datasets import find_dataset
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.lineage import withdrawn_keys
from lexweave.prediction.models import Split, Version
from lexweave.prediction.profiling import profile_order
from lexweave.prediction.serving import load_model, prediction_rows, without_cases
from lexweave.prediction.training import training_order
from lexweave.prediction.transfer import model_import_order, open_for_export

METHODS = ", ".join(PREDICTORS.names())
Promote = Annotated[bool, typer.Option("--promote", help="Serve it even if the name has a version.")]
Name = Annotated[str, typer.Option(help="The name that gets a new version.")]


def import_cases(
    paths: list[Path],
    dataset: Annotated[str, typer.Option()],
    split: Annotated[Split | None, typer.Option(case_sensitive=False, help="Without one, a seeded 80/10/10.")] = None,
    column: ColumnNames = None,
) -> None:
    """Add or update decided cases."""
    sources, columns = [Source.at(path) for path in paths], parse_settings(column, "--column")
    emit([importing.import_cases(sources, dataset, split or "", columns, TerminalMonitor()).as_row()])


def export_cases(
    dataset: Annotated[str, typer.Option()], split: Annotated[Split | None, typer.Option(case_sensitive=False)] = None
) -> None:
    """The cases, each with its split."""
    emit(datasets.export_cases(find_dataset(dataset), split or ""))


def show_dataset(dataset: str) -> None:
    """Statistics, duplicates across splits, and facts that quote their own label."""
    found = find_dataset(dataset)
    emit([found.current_profile or run_here(profile_order(found), TerminalMonitor())])


def correlations(dataset: str, statute: str) -> None:
    """A statute's inclusive, complementary, exclusive and neutral partners."""
    emit(map(asdict, datasets.partners_in(find_dataset(dataset), statute)))


def remove_dataset(
    dataset: str,
    shared: Annotated[bool, typer.Option("--shared", help="Also withdraw the cases that analysts shared.")] = False,
) -> None:
    """Delete its imported cases. Models stay, and so do the cases that analysts added."""
    emit([{"removed": dataset, **delete_dataset(find_dataset(dataset), shared=shared).as_row()}])


def remove_case(
    dataset: str,
    case: Annotated[str, typer.Argument(help="Its id.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")] = False,
) -> None:
    """Withdraw a case, and name the model versions that learnt from it."""
    found = find_case(find_dataset(dataset), case)
    consequences = withdrawing.consequences_of_withdrawing(found) if dry_run else withdrawing.withdraw_case(found, None)
    emit([consequences.as_row()])


def show_withdrawals() -> None:
    """The cases that were withdrawn, with the stored versions that learnt from them."""
    emit(map(withdrawing.withdrawal_row, withdrawing.withdrawals()))


def train(
    dataset: str,
    name: Name,
    model: Annotated[str, typer.Option(help=METHODS)] = DEFAULT_PREDICTOR,
    promote: Promote = False,
    preset: Annotated[str, typer.Option(help="“paper” gives JGM the settings of Feng et al.")] = "",
    assignments: Assignments = None,
    seed: Seed = 0,
) -> None:
    """Train and store a version, and print it with its scores."""
    order = training_order(find_dataset(dataset), name, model, preset, parse_settings(assignments), seed, promote)
    emit([run_here(order, TerminalMonitor())])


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


def predict(
    name: str,
    path: Path,
    explain: Annotated[bool, typer.Option("--explain", help="Add driving words and similar cases.")] = False,
    column: ColumnNames = None,
    as_of: AsOf = None,
) -> None:
    """Statutes and charges for each case in a file, from the serving version."""
    version = versions.serving_version(name)
    cases = require_rows(list(read_facts(Source.at(path), parse_settings(column, "--column"))))
    cases = [replace(case, date=case.date or str(as_of or "")) for case in cases]
    withdrawn = withdrawn_keys(version)
    rows = prediction_rows(load_model(version.file), cases, explain, TerminalMonitor())
    emit(without_cases(row, withdrawn) for row in marked_answers(rows))


def list_versions() -> None:
    """Every version of every model."""
    emit(map(versions.version_row, Version.objects.select_related("model").order_by("model__name", "number")))


def promote(name: str, version: int) -> None:
    """Make a version serve. An earlier one rolls the model back."""
    emit([versions.version_row(versions.promote(versions.find_version(name, version)))])


def export_model(
    name: str, path: Path, version: Annotated[int | None, typer.Option(help="Without it, the serving one.")] = None
) -> None:
    """Write a version to a file."""
    chosen = versions.serving_version(name) if version is None else versions.find_version(name, version)
    with open_for_export(chosen) as stored, path.open("wb") as target:
        shutil.copyfileobj(stored, target)
    emit([versions.version_row(chosen)])


def import_model(path: Path, name: Name, promote: Promote = False) -> None:
    """Add an exported model as a version."""
    with path.open("rb") as content:
        order = model_import_order(File(content, path.name), name, promote)
    emit([run_here(order, TerminalMonitor())])


def remove_model(name: str, version: Annotated[int | None, typer.Option(help="Only this version.")] = None) -> None:
    """Delete a model with all its versions, or one of them."""
    if version is None:
        versions.delete_model(versions.find_model(name))
        emit([{"removed": name}])
    else:
        serving = versions.delete_version(versions.find_version(name, version))
        emit([{"removed": name, "version": version, "serving": serving and serving.number}])

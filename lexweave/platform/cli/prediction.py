import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from django.core.files import File

from lexweave.formats.cases import read_facts
from lexweave.formats.reading import require_rows
from lexweave.formats.sources import Source
from lexweave.jobs.launching import run_here
from lexweave.ml.predictors.registry import DEFAULT_PREDICTOR, PREDICTORS
from lexweave.platform.cli.terminal import (
    AsOf,
    Assignments,
    ColumnNames,
    Seed,
    TerminalMonitor,
    emit,
    parse_settings,
)
from lexweave.prediction import versions
from lexweave.prediction.datasets import find_dataset
from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.lineage import withdrawn_keys
from lexweave.prediction.models import Version
from lexweave.prediction.serving import load_model, prediction_rows, without_cases
from lexweave.prediction.training import training_order
from lexweave.prediction.transfer import model_import_order, open_for_export
from lexweave.statutes.lookup import find_jurisdiction

METHODS = ", ".join(PREDICTORS.names())
Promote = Annotated[bool, typer.Option("--promote", help="Serve it even if the name has a version.")]
Name = Annotated[str, typer.Option(help="The name that gets a new version.")]


def train(
    name: Name,
    dataset: Annotated[str | None, typer.Argument(help="It may be left out if there is a --jurisdiction.")] = None,
    model: Annotated[str, typer.Option(help=METHODS)] = DEFAULT_PREDICTOR,
    promote: Promote = False,
    preset: Annotated[str, typer.Option(help="“paper” gives JGM the settings of Feng et al.")] = "",
    assignments: Assignments = None,
    seed: Seed = 0,
    jurisdiction: Annotated[
        list[str] | None, typer.Option(help="Law for auto to search; repeatable. Without it, what the cases cite.")
    ] = None,
) -> None:
    """Train and store a version, and print it with its scores."""
    cases = None if dataset is None else find_dataset(dataset)
    jurisdictions = [find_jurisdiction(key) for key in jurisdiction or ()]
    order = training_order(cases, name, model, preset, parse_settings(assignments), seed, promote, jurisdictions)
    emit([run_here(order, TerminalMonitor())])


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

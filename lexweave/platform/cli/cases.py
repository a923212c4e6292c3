from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexweave.formats.sources import Source
from lexweave.jobs.launching import run_here
from lexweave.platform.cli.terminal import (
    ColumnNames,
    TerminalMonitor,
    emit,
    parse_settings,
)
from lexweave.prediction import datasets, importing, withdrawing
from lexweave.prediction.cases import find_case
from lexweave.prediction.datasets import find_dataset
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.models import Split
from lexweave.prediction.profiling import profile_order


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

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexweave.formats.record import optional_name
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
from lexweave.prediction.search import finding


def import_cases(
    paths: list[Path],
    dataset: Annotated[str, typer.Option()],
    split: Annotated[Split | None, typer.Option(case_sensitive=False, help="Without one, a seeded 80/10/10.")] = None,
    column: ColumnNames = None,
    keep_uncited: Annotated[bool, typer.Option("--keep-uncited", help="Keep the cases that cite no statute.")] = False,
) -> None:
    """Add or update decided cases."""
    sources, columns = [Source.at(path) for path in paths], parse_settings(column, "--column")
    emit([importing.import_cases(sources, dataset, split or "", columns, TerminalMonitor(), keep_uncited).as_row()])


def search_cases(
    words: Annotated[str, typer.Argument(help="As in a search of statutes. They may be left out.")] = "",
    dataset: str = "",
    statute: Annotated[str, typer.Option(help="A label, a citation or a number.")] = "",
    court: Annotated[str, typer.Option(help="A part of its name.")] = "",
    outcome: str = "",
    from_year: Annotated[int | None, typer.Option(min=1, max=9999)] = None,
    to_year: Annotated[int | None, typer.Option(min=1, max=9999)] = None,
    newest: Annotated[bool, typer.Option("--newest", help="The newest first, and not the best.")] = False,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    offset: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """The decided cases that have these words in their name or facts."""
    filters = finding.CaseFilters(
        dataset=find_dataset(dataset) if dataset else None,
        statute=optional_name(statute, "statute"),
        court=optional_name(court, "court"),
        outcome=optional_name(outcome, "outcome"),
        from_year=from_year,
        to_year=to_year,
    )
    results = finding.search_cases(words, filters, newest)
    for warning in results.warnings:
        typer.echo(warning, err=True)
    emit(hit.as_row() for hit in results[offset : offset + limit])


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

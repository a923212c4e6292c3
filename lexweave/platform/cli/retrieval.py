"""The command that finds the law for questions and facts."""

from pathlib import Path
from typing import Annotated

import typer

from lexweave.formats.queries import read_queries
from lexweave.formats.reading import require_rows
from lexweave.formats.sources import Source
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.platform.cli.terminal import ColumnNames, TerminalMonitor, emit, parse_settings
from lexweave.retrieval.asking import DEFAULT_LIMIT
from lexweave.retrieval.batches import found_rows


def find(
    path: Path,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="Provisions for each query.")] = DEFAULT_LIMIT,
    column: ColumnNames = None,
) -> None:
    """The provisions that best answer each query in a file. Its rows have an id, a jurisdiction and a query."""
    queries = require_rows(list(read_queries(Source.at(path), LONGEST_QUERY, parse_settings(column, "--column"))))
    emit(found_rows(queries, limit, TerminalMonitor()))

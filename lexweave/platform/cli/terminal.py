"""Results go to standard output and progress to standard error. Also the options that several commands share."""

import json
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexweave.errors import InvalidInput
from lexweave.formats.days import read_day
from lexweave.formats.json_rows import json_line
from lexweave.ml.monitor import Monitor
from lexweave.pages.forms import MAX_SEED

SECONDS_BETWEEN_REPORTS = 5

ColumnNames = Annotated[list[str] | None, typer.Option(metavar="FIELD=COLUMN", help="What the file calls a field.")]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="The same data, settings and seed give the same result.")]
AsOf = Annotated[date | None, typer.Option(parser=read_day, metavar="DATE", help="The law of that day, as 2021-07-01.")]
Assignments = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the method.")]


def parse_settings(assignments: Sequence[str] | None, option: str = "--set") -> dict[str, str]:
    """The method converts each value to its setting's type."""
    if bad := next((assignment for assignment in assignments or [] if "=" not in assignment), None):
        raise InvalidInput(f"{option} takes NAME=VALUE, not {bad!r}.")
    return dict(assignment.split("=", 1) for assignment in assignments or [])


def emit(rows: Iterable[Mapping[str, Any]]) -> None:
    """JSON Lines for a program, a table for a person."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(json_line(row).encode() for row in rows)
        sys.stdout.flush()
        return
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    table = Table(box=None, show_header=len(rows) > 1)
    if len(rows) == 1:
        table.add_column(style="bold")
        table.add_column(overflow="fold")
        for column, value in rows[0].items():
            table.add_row(column, Text(_shown(value)))
    else:
        for column in columns:
            table.add_column(column, overflow="fold")
        for row in rows:
            table.add_row(*(Text(_shown(row.get(column, ""))) for column in columns))
    Console().print(table if rows else "No rows.")


def emit_file(content: Iterable[str | bytes], suffix: str) -> None:
    if suffix == "xlsx" and sys.stdout.isatty():
        raise InvalidInput("A workbook is no text; add > export.xlsx to the command.")
    if suffix == "dta" and sys.stdout.isatty():
        raise InvalidInput("A Stata file is no text; add > panel.dta to the command.")
    sys.stdout.buffer.writelines(piece.encode() if isinstance(piece, str) else piece for piece in content)


def _shown(value: object) -> str:
    match value:
        case float():
            return f"{value:.4g}"
        case {"label": label, "score": score}:
            return f"{label} ({score:.2f})"
        case {"mean": mean, "spread": spread}:
            return "" if mean is None else f"{mean:.3f}" + ("" if spread is None else f" ±{spread:.3f}")
        case Mapping():
            return ", ".join(f"{key} {_shown(inner)}" for key, inner in value.items())
        case list():
            return "; ".join(map(_shown, value))
        case str():
            return value
    return json.dumps(value)


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class TerminalMonitor(Monitor):
    """Quiet about quick work, so that a failure is the only line on standard error."""

    def __init__(self) -> None:
        self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS

    def progress(self, fraction: float, message: str) -> None:
        if time.monotonic() >= self._next_report:
            self.log(f"{fraction:4.0%} {message}")

    def log(self, line: str) -> None:
        self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
        say(line)

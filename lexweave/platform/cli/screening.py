from typing import Annotated

import typer

from lexweave.annotation.team.projects import find_project
from lexweave.platform.cli.annotation import ProjectName
from lexweave.platform.cli.terminal import emit, emit_file
from lexweave.screening.listing import ranked_rows
from lexweave.screening.log import LogFormat, find_rows, log_file
from lexweave.screening.pools import find_screening
from lexweave.statutes.lookup import find_jurisdiction


def screen(
    project: str,
    jurisdiction: Annotated[str, typer.Option(help="Any loaded one, whether or not the project covers it.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Without it, all of them.")] = None,
) -> None:
    """The provisions that nobody has finished in a project, the likeliest to be tagged first."""
    emit(ranked_rows(find_project(project), find_jurisdiction(jurisdiction), limit))


def export_screening(
    project: ProjectName, format: Annotated[LogFormat, typer.Option(case_sensitive=False)] = LogFormat.JSONL
) -> None:
    """The log of what a screening sought and read, with its estimates and a paragraph of methods."""
    emit_file(*log_file(find_screening(project), format))


def export_finds(project: ProjectName) -> None:
    """The provisions that a screening has found, as `align --units` takes them."""
    emit(find_rows(find_screening(project)))

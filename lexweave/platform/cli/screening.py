from typing import Annotated

import typer

from lexweave.annotation.projects import find_project
from lexweave.platform.cli.terminal import emit
from lexweave.screening.listing import ranked_rows
from lexweave.statutes.lookup import find_jurisdiction


def screen(
    project: str,
    jurisdiction: Annotated[str, typer.Option(help="Any loaded one, whether or not the project covers it.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Without it, all of them.")] = None,
) -> None:
    """The provisions that nobody has finished in a project, the likeliest to be tagged first."""
    emit(ranked_rows(find_project(project), find_jurisdiction(jurisdiction), limit))

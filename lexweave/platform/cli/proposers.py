from typing import Annotated

import typer

from lexweave.jobs.launching import run_here
from lexweave.platform.cli.surveys import SurveyName
from lexweave.platform.cli.terminal import TerminalMonitor, emit
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.editing import find_survey
from lexweave.surveys.proposers.orders import DEFAULT_LIMIT, record_rows, score_order


def records(survey: SurveyName) -> None:
    """How often reviewers agreed with each proposer."""
    emit(record_rows(find_survey(survey)))


def score(
    proposer: Annotated[str, typer.Argument(help=f"One of {', '.join(METHODS)}.")],
    survey: SurveyName,
    limit: Annotated[int, typer.Option(help="With more confirmed cells, a sample is taken.")] = DEFAULT_LIMIT,
) -> None:
    """Score a proposer against the confirmed cells. No cell is changed."""
    emit([run_here(score_order(find_survey(survey), proposer, limit), TerminalMonitor())])

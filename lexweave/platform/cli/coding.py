from typing import Annotated

import typer

from lexweave.accounts.users import find_user
from lexweave.platform.cli.surveys import SurveyName
from lexweave.platform.cli.terminal import emit
from lexweave.surveys.coding.accepting import accept_in_bulk
from lexweave.surveys.coding.agreement import pair_rows, question_rows
from lexweave.surveys.coding.assignments import deal_jurisdictions
from lexweave.surveys.coding.exporting import coding_rows
from lexweave.surveys.coding.stretches import State
from lexweave.surveys.coding.work import Work
from lexweave.surveys.editing import find_survey


def agreement(
    name: str, by_question: Annotated[bool, typer.Option("--by-question", help="Not by pair.")] = False
) -> None:
    """Divergence and Cohen's kappa for each pair of a survey's coders, before reconciliation."""
    emit((question_rows if by_question else pair_rows)(find_survey(name)))


def assign(
    name: str,
    coder: Annotated[list[str], typer.Option(help="Repeat it for each.")],
    twice: Annotated[int, typer.Option(help="The percent of the jurisdictions to code twice.")] = 100,
    seed: int = 0,
    hide_proposals: Annotated[bool | None, typer.Option("--hide-proposals/--show-proposals")] = None,
) -> None:
    """Deal a survey's jurisdictions out. These coders keep what they have begun."""
    deal_jurisdictions(find_survey(name), [find_user(username) for username in coder], twice, seed, hide_proposals)
    show_progress(name)


def show_progress(name: str) -> None:
    """How far each coder has come in each of their jurisdictions."""
    emit(row.as_row() for row in Work(find_survey(name)).all_progress())


def accept(
    name: str,
    user: Annotated[str, typer.Option(help="The analyst or admin in whose name they are settled.")],
    once: Annotated[bool, typer.Option("--once", help="What was coded once, not what is agreed.")] = False,
) -> None:
    """Settle all that the coders agree on."""
    emit([{"accepted": accept_in_bulk(find_survey(name), find_user(user), State.ONCE if once else State.AGREED)}])


def export_codings(
    survey: SurveyName,
    independent: Annotated[bool, typer.Option("--independent", help="As they were before reconciliation.")] = False,
) -> None:
    """Each coder's answers, as `import answers --coding` takes them."""
    emit(coding_rows(find_survey(survey), independent=independent))

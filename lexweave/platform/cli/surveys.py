import os
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.accounts.users import find_user
from lexweave.errors import InvalidInput
from lexweave.formats.sources import Source
from lexweave.formats.surveys import read_answers, read_questions
from lexweave.jobs.launching import run_here
from lexweave.platform.cli.terminal import AsOf, TerminalMonitor, emit, emit_file
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Part, Selection
from lexweave.surveys import importing
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.coding.importing import import_codings
from lexweave.surveys.editing import delete_survey, find_survey, save_survey
from lexweave.surveys.evidence import server
from lexweave.surveys.evidence.orders import search_order
from lexweave.surveys.exporting import Format, PanelRule, export_file
from lexweave.surveys.importing.workbooks import import_workbook
from lexweave.surveys.models import Survey
from lexweave.surveys.questions import check_questions, import_questions

SurveyName = Annotated[str, typer.Option("--survey")]


def survey(
    path: Path,
    jurisdiction: Annotated[list[str] | None, typer.Option(help="Without it, all; with --name, the survey's.")] = None,
    name: Annotated[str, typer.Option(help="The survey to keep the cells in. Without it, the file's name.")] = "",
    words_alone: Annotated[bool | None, typer.Option("--words-alone/--models", help="Use no pretrained model.")] = None,
    ask_server: Annotated[bool | None, typer.Option(help="Send questions and evidence to the answer server.")] = None,
    user: Annotated[str, typer.Option(help='Who vouches for the rows that say "same_meaning".')] = "",
) -> None:
    """Find evidence for each question in each jurisdiction, and propose answers. Confirmed cells are kept."""
    rows = read_questions(Source.at(path))
    jurisdictions = [find_jurisdiction(key) for key in jurisdiction or []]
    editor = find_user(user) if user else None
    title = " ".join((name or path.name.partition(".")[0] or path.name).split())
    target = Survey.objects.filter(name=title).first() or Survey(name=title)
    before = target.selection if target.pk else Selection([])
    jurisdictions = (
        jurisdictions or (before.jurisdictions if name else []) or list(Jurisdiction.objects.exclude(codes=None))
    )
    if not jurisdictions:
        raise InvalidInput("No code is loaded yet; import one first.")
    # Before the survey is saved, so that a bad file changes nothing.
    check_questions(target, rows, has_editor=editor is not None)
    added = (Part(chosen) for chosen in jurisdictions if chosen not in before.jurisdictions)
    switches: dict[str, Any] = {"words_alone": words_alone, "ask_server": ask_server}
    given = {switch: value for switch, value in switches.items() if value is not None}
    target = save_survey(target, Selection([*before.parts, *added]), **given)
    import_questions(target, rows, editor, TerminalMonitor())
    by_id = {question.key.casefold(): question for question in target.questions.all()}
    questions = [by_id[row.id.casefold()] for row in rows if row.id.casefold() in by_id]
    run_here(search_order(target, questions), TerminalMonitor())
    entries = Grid(target, questions, quotes=True).entries
    emit(entry.as_row() for entry in entries if entry.cell.jurisdiction in jurisdictions)


def import_survey(
    paths: list[Path],
    survey: SurveyName,
    user: Annotated[str, typer.Option(help="Without it, the answers are in nobody's name.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Also where a period was decided otherwise.")] = False,
    day_first: Annotated[bool | None, typer.Option("--day-first/--month-first", help="As in 03/04/2021.")] = None,
) -> None:
    """Load a LawAtlas workbook, or its sheets as CSV files, as questions and dated answers. It needs no law."""
    emit([import_workbook([Source.at(path) for path in paths], survey, user, replace, day_first, TerminalMonitor())])


def import_answers(
    path: Path,
    survey: SurveyName,
    user: Annotated[str, typer.Option(help='For rows without a "user".')] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Also where decided otherwise, or of another edition.")
    ] = False,
    coding: Annotated[bool, typer.Option("--coding", help="As each user's independent coding.")] = False,
) -> None:
    """Load answers that people have confirmed."""
    rows = read_answers(Source.at(path), by_user=coding)
    load = import_codings if coding else importing.import_answers
    emit([load(find_survey(survey), rows, user, replace, TerminalMonitor()).as_row()])


def export_survey(
    survey: SurveyName,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.CELLS,
    as_of: AsOf = None,
    day: Annotated[str, typer.Option(metavar="MM-DD", help="A panel has what was in force on this day.")] = "01-01",
    first_year: Annotated[int | None, typer.Option(help="Of a panel. Without it, that of the first answer.")] = None,
    last_year: Annotated[int | None, typer.Option(help="Of a panel. Without it, the last that is covered.")] = None,
) -> None:
    """Its cells, its questions, LawAtlas's tables, or a panel by year. With a day, the answers that held on it."""
    emit_file(*export_file(find_survey(survey), format, as_of, PanelRule(day, first_year, last_year)))


def remove(name: str) -> None:
    """Delete a survey that nobody has reviewed."""
    delete_survey(find_survey(name))


def set_server(
    url: str,
    model: str,
    timeout: int = 120,
    retries: int = 2,
    parallel: Annotated[int | None, typer.Option(help="How many cells it is asked about at once.")] = None,
    searches: Annotated[int | None, typer.Option(help="How many more it may ask for in each cell.")] = None,
    reasoning_effort: Annotated[str | None, typer.Option(help=f"One of {', '.join(server.EFFORTS)}.")] = None,
) -> None:
    """Let surveys ask an OpenAI-compatible server. Its key, if it needs one, is read from LEXWEAVE_SERVER_KEY."""
    key = os.environ.get("LEXWEAVE_SERVER_KEY", "")
    stored = server.set_server(
        url, model, key, timeout, retries, parallel=parallel, searches=searches, reasoning_effort=reasoning_effort
    )
    emit([{setting: getattr(stored, setting) for setting in server.SETTINGS}])


def remove_server() -> None:
    """Stop all use of the server, and forget its key."""
    server.remove_server()

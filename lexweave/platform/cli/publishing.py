import sys
from datetime import date
from typing import Annotated, Any

import typer

from lexweave.accounts.users import find_user
from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.days import read_day
from lexweave.jobs.launching import run_here
from lexweave.platform.cli.terminal import TerminalMonitor, emit, emit_file
from lexweave.publishing import protocols, releasing
from lexweave.publishing.files import Part, read_part
from lexweave.publishing.models import Release
from lexweave.screening.models import Screening
from lexweave.surveys.editing import find_survey

SurveyName = Annotated[str, typer.Option("--survey")]
Names = Annotated[list[str] | None, typer.Option(help="Repeat it for several. They replace those before.")]


def protocol(
    survey: SurveyName,
    title: str | None = None,
    author: Names = None,
    publisher: str | None = None,
    abstract: str | None = None,
    scope: str | None = None,
    inclusion: str | None = None,
    exclusion: str | None = None,
    coding_rules: str | None = None,
    licence: Annotated[str | None, typer.Option(help="An SPDX id, such as CC-BY-4.0.")] = None,
    valid_through: Annotated[date | None, typer.Option(parser=read_day, metavar="DATE")] = None,
    name_coders: Annotated[bool | None, typer.Option(help="Publish the coders' login names.")] = None,
    search: Names = None,
    screening: Names = None,
    user: Annotated[str, typer.Option(help="Whose private saved searches may be named.")] = "",
) -> None:
    """Change what is given of a survey's protocol, and print it."""
    target, editor = find_survey(survey), find_user(user) if user else None
    fields = {
        "title": title,
        "authors": author,
        "publisher": publisher,
        "abstract": abstract,
        "scope": scope,
        "inclusion": inclusion,
        "exclusion": exclusion,
        "coding_rules": coding_rules,
        "licence": licence,
        "valid_through": valid_through,
        "names_coders": name_coders,
        "searches": search and _named(search, list(protocols.searches_offered(editor)), "saved search"),
        "screenings": screening and _named(screening, list(Screening.objects.all()), "screening"),
    }
    given: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    stored = protocols.save_protocol(target, editor, **given) if given else protocols.protocol_of(target)
    logs = {
        "valid_through": stored.valid_through and stored.valid_through.isoformat(),
        "searches": list(map(str, protocols.searches_of(stored, editor))),
        "screenings": list(map(str, protocols.screenings_of(stored))),
    }
    emit([protocols.protocol_fields(stored) | logs])


def _named(names: list[str], offered: list[Any], noun: str) -> list[Any]:
    chosen = []
    for name in names:
        matches = [thing for thing in offered if str(thing) == name]
        if not matches:
            raise NotFound(f"There is no {noun} {name!r}.")
        if len(matches) > 1:
            raise InvalidInput(f"More than one {noun} is called {name!r}. Choose it on the protocol's page.")
        chosen += matches
    return chosen


def release(
    survey: SurveyName,
    accept_gaps: Annotated[bool, typer.Option("--accept-gaps", help="Although something is missing.")] = False,
    user: Annotated[str, typer.Option(help="Who makes it. Their private saved searches can then be in it.")] = "",
) -> None:
    """Freeze a survey as its next numbered version, unless nothing has changed."""
    order = releasing.release_order(find_survey(survey), find_user(user) if user else None, accept_gaps)
    emit([run_here(order, TerminalMonitor())])


def show_releases(survey: Annotated[str, typer.Option(help="Without it, those of all surveys.")] = "") -> None:
    """The releases, the latest first."""
    releases = releasing.releases_named(survey) if survey else Release.objects.all()
    if survey and not releases:
        # A misspelt name is refused, where a survey without releases has no rows.
        find_survey(survey)
    emit(map(releasing.release_row, releases))


def export_release(
    survey: SurveyName,
    number: Annotated[int | None, typer.Option(min=1, help="Without it, the latest that is not withdrawn.")] = None,
    format: Annotated[Part, typer.Option(case_sensitive=False)] = Part.PACKAGE,
) -> None:
    """Its data package or its static site as a zip, or its content as JSON."""
    content = read_part(releasing.find_release(survey, number), format)
    if format != Part.JSON and sys.stdout.isatty():
        raise InvalidInput("A zip is no text; add > release.zip to the command.")
    emit_file([content], format)


def withdraw_release(
    survey: SurveyName,
    number: Annotated[int, typer.Option(min=1)],
    reason: Annotated[str, typer.Option()],
    user: Annotated[str, typer.Option(help="Who withdraws it.")] = "",
) -> None:
    """Mark a release as withdrawn, for good. Its files stay."""
    withdrawn = releasing.withdraw(releasing.find_release(survey, number), find_user(user) if user else None, reason)
    emit([releasing.release_row(withdrawn)])

"""Commands that bring a project's work in and out, and report on it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexweave.annotation import exporting, importing, links
from lexweave.annotation.exporting import Format
from lexweave.annotation.gold.agreement import Agreement
from lexweave.annotation.tags import codebook
from lexweave.annotation.team.projects import find_project
from lexweave.formats.sources import Source
from lexweave.platform.cli.terminal import TerminalMonitor, emit, emit_file, say

ProjectName = Annotated[str, typer.Option("--project")]
FallbackUser = Annotated[str, typer.Option(help="For rows that name none.")]


class Subject(StrEnum):
    PAIRS = "pairs"
    TAGS = "tags"
    LINKS = "links"


def import_tags(
    path: Path,
    project: ProjectName,
    user: FallbackUser = "",
    gold: Annotated[bool, typer.Option("--gold", help="Store the rows as adjudicated.")] = False,
    keep_private: Annotated[bool, typer.Option("--keep-private", help="Put no tag into the codebook.")] = False,
    annotator: Annotated[list[str] | None, typer.Option(help="Name an account of Label Studio, as 7=amy.")] = None,
) -> None:
    """Load judgments, ours or Label Studio's or doccano's, creating the project, its tags and users as needed."""
    names = "\n".join(annotator or [])
    source, monitor = Source.at(path), TerminalMonitor()
    emit([importing.import_tags(source, project, user, monitor, gold, keep_private, annotators=names).as_row()])


def import_links(path: Path, project: ProjectName, user: FallbackUser = "") -> None:
    """Load links between provisions."""
    emit([importing.import_links(Source.at(path), project, user, TerminalMonitor()).as_row()])


def import_codebook(path: Path, project: ProjectName) -> None:
    """Load tags with their definitions."""
    emit([importing.import_codebook(Source.at(path), project, TerminalMonitor()).as_row()])


def export_tags(
    project: ProjectName,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.JSONL,
    gold: Annotated[bool, typer.Option("--gold", help="The gold, in place of each annotator's tags.")] = False,
) -> None:
    """Every judgment."""
    found = find_project(project)
    if format == Format.JSONL:
        emit(exporting.cited_rows(found, gold))
    else:
        emit_file(*exporting.export_file(found, format, gold))


def export_links(project: ProjectName) -> None:
    """Every link between provisions."""
    emit(links.link_rows(links.live_links(find_project(project))))


def export_codebook(project: ProjectName) -> None:
    """The shared tags with their definitions."""
    emit(codebook.export_codebook(find_project(project)))


def agreement(
    project: str,
    of: Annotated[
        Subject, typer.Option(help="“tags”: alpha, kappas and confusions, or matching tags.")
    ] = Subject.PAIRS,
) -> None:
    """Pairwise precision, recall and F1 for each pair of annotators."""
    found = find_project(project)
    if of == Subject.LINKS:
        rows = links.link_agreement(found)
    else:
        measured = Agreement(found)
        rows = [measured.of_tags()] if of == Subject.TAGS else [pair.as_row() for pair in measured.pairs]
        amended, repealed = measured.on_changed_law.values()
        if amended or repealed:
            say(f"Of the judgments compared, {amended:,} are on law amended since, and {repealed:,} on repealed law.")
    if not rows:
        say("Agreement needs the work of two annotators.")
    emit(rows)

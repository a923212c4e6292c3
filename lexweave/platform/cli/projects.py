"""Commands that run a project."""

from dataclasses import asdict
from typing import Annotated

import typer

from lexweave.accounts.users import find_user
from lexweave.annotation.api.projects import AssignmentSerializer, ProjectSerializer
from lexweave.annotation.gold import settling
from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.models import Project, Vocabulary
from lexweave.annotation.team import assignments
from lexweave.annotation.team.progress import progress
from lexweave.annotation.team.projects import delete_project, find_project, save_project
from lexweave.errors import InvalidInput
from lexweave.platform.cli.statutes import provision_named
from lexweave.platform.cli.terminal import emit
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.selection import Selection

Jurisdictions = Annotated[list[str] | None, typer.Option(help="All of it.")]
Subtrees = Annotated[list[str] | None, typer.Option(metavar="JURISDICTION:ID", help="All below it.")]
Tags = Annotated[list[str] | None, typer.Argument(help="None for “read, nothing applies”.")]


def add(
    name: str,
    jurisdiction: Jurisdictions = None,
    subtree: Subtrees = None,
    member: Annotated[list[str] | None, typer.Option(help="Without any, every annotator may tag.")] = None,
    vocabulary: Vocabulary = Vocabulary.SHARED,
    blind: Annotated[bool, typer.Option(help="Whether annotators are kept from each other's work.")] = True,
) -> None:
    """Open a project over chosen jurisdictions and subtrees."""
    selection, members = _selection(jurisdiction, subtree), [find_user(user) for user in member or []]
    project = save_project(
        Project(), selection, members, name=name, vocabulary=vocabulary, blind=blind, open_to_all=not members
    )
    emit([ProjectSerializer(project).data])


def remove(project: str) -> None:
    """Delete a project in which nobody has worked."""
    delete_project(find_project(project))
    emit([{"removed": project}])


def tag(project: str, jurisdiction: str, id: str, user: Annotated[str, typer.Option()], tags: Tags = None) -> None:
    """Set one user's tags on one provision."""
    emit([asdict(save_judgment(find_project(project), find_user(user), provision_named(jurisdiction, id), tags or []))])


def assign(
    project: str,
    user: Annotated[list[str], typer.Option(help="Repeat it.")],
    overlap: Annotated[int, typer.Option(help="How many of them get each provision.")] = 1,
    jurisdiction: Jurisdictions = None,
    subtree: Subtrees = None,
) -> None:
    """Share out the given parts, or else the whole project."""
    found, selection = find_project(project), _selection(jurisdiction, subtree) if jurisdiction or subtree else None
    assignments.assign(found, selection, list(map(find_user, user)), overlap)
    emit(AssignmentSerializer(assignments.assignments_of(found), many=True).data)


def show_progress(project: str) -> None:
    """By annotator and jurisdiction."""
    emit(progress(find_project(project)))


def adjudicate(project: str, jurisdiction: str, id: str, tags: Tags = None) -> None:
    """Set the gold of one provision."""
    emit([asdict(settling.settle(find_project(project), provision_named(jurisdiction, id), tags or [], None))])


def accept_unanimous(project: str) -> None:
    """Make the gold of every provision on which all its annotators agree."""
    emit([{"accepted": settling.accept_unanimous(find_project(project), None).accepted}])


def _selection(jurisdictions: list[str] | None, subtrees: list[str] | None) -> Selection:
    if bad := next((root for root in subtrees or [] if ":" not in root), None):
        raise InvalidInput(f"--subtree takes JURISDICTION:ID, not {bad!r}.")
    roots = [provision_named(*root.split(":", 1)) for root in subtrees or []]
    return Selection.of(map(find_jurisdiction, jurisdictions or []), roots)

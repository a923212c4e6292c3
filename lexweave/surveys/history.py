"""Adding steps to cells' histories, and the lock that every writer of a survey holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks
from lexweave.surveys.models import Action, Cell, Decision


@contextmanager
def changing(survey_pk: int) -> Iterator[None]:
    """A transaction in which nobody else changes the survey. Whatever was read before it may be out of date."""
    with transaction.atomic():
        lock(Lock.SURVEY, survey_pk)
        yield


def settled(cells: QuerySet[Cell]) -> QuerySet[Cell]:
    standing = cells.filter(latest__action__in=[Action.CONFIRMED, Action.SILENT, Action.MAPPED])
    return standing.select_related("latest__original", "question")


def version_of(cell: Cell) -> str:
    """It changes with all that a reviewer relies on: the last decision, the question and the law."""
    return f"{cell.latest_id or 0}.{cell.question.revision}.{cell.jurisdiction.revision}"


def last_step_in(version: str) -> int:
    """The primary key of the cell's latest step at that version, or 0."""
    step = version.partition(".")[0]
    return int(step) if step.isdecimal() and len(step) < 19 else 0


def new_step(cell: Cell, action: str, **fields: Any) -> Decision:
    return Decision(cell=cell, action=action, **{"question": cell.question.text, **fields})


def record(steps: Sequence[Decision]) -> None:
    """Each becomes its cell's latest. Call it while `changing` the survey."""
    Decision.objects.bulk_create(steps)
    newest = Decision.objects.filter(cell=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    for chunk in chunks({step.cell_id for step in steps}):
        Cell.objects.filter(pk__in=chunk).update(latest=Subquery(newest))
    for step in steps:
        step.cell.latest = step

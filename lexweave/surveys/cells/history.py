"""Adding steps to cells' histories, and the lock that every writer of a survey holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery

from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks
from lexweave.surveys.dates.periods import UNDATED, dates_of, during, periods_of, show_period
from lexweave.surveys.models import Cell, Decision


@contextmanager
def changing(survey_pk: int) -> Iterator[None]:
    """A transaction in which nobody else changes the survey. Whatever was read before it may be out of date."""
    with transaction.atomic():
        lock(Lock.SURVEY, survey_pk)
        yield


def settled(cells: QuerySet[Cell]) -> list[Cell]:
    """A cell comes once for each period in which it has an answer, as it is `during` that period."""
    decided = list(cells.exclude(latest=None).select_related("question"))
    periods = periods_of(decided)
    return [during(cell, period) for cell in decided for period in periods[cell.pk] if not period.is_open]


def version_of(cell: Cell) -> str:
    """It changes with all that a reviewer relies on: every step of any period, the question and the law."""
    return f"{cell.last_step}.{cell.question.revision}.{cell.jurisdiction.revision}"


def last_step_in(version: str) -> int:
    """The primary key of the cell's last step at that version, or 0."""
    step = version.partition(".")[0]
    return int(step) if step.isdecimal() and len(step) < 19 else 0


def new_step(cell: Cell, action: str, **fields: Any) -> Decision:
    """Unless `fields` have dates it covers the cell's last period, or the one that the cell is shown `during`."""
    return Decision(cell=cell, action=action, **{"question": cell.question.text, **cell.dates, **fields})


def record(steps: Sequence[Decision]) -> None:
    """Each overrules the days that it covers. Call it while `changing` the survey."""
    Decision.objects.bulk_create(steps)
    cells = {step.cell_id: step.cell for step in steps}
    last_steps = {step.cell_id: step for step in steps}
    by_pk = {step.pk: step for step in steps}
    last_periods = {pk: periods[-1] if periods else None for pk, periods in periods_of(cells.values()).items()}
    # Cells that get the same values are updated together, since a file may decide thousands.
    updates = defaultdict(list)
    for pk, period in last_periods.items():
        latest = period.step.pk if period else None
        dates = dates_of(period) if period else UNDATED
        updates[F("last_step") if latest == last_steps[pk].pk else latest, tuple(dates.items())].append(pk)
    newest = Decision.objects.filter(cell=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    for chunk in chunks(cells):
        Cell.objects.filter(pk__in=chunk).update(last_step=Subquery(newest))
    for (new_latest, new_dates), cell_pks in updates.items():
        for chunk in chunks(cell_pks):
            Cell.objects.filter(pk__in=chunk).update(latest=new_latest, **dict(new_dates))
    for step in steps:
        period = last_periods[step.cell_id]
        show_period(step.cell, period._replace(step=by_pk.get(period.step.pk, period.step)) if period else None)
        step.cell.last_step = last_steps[step.cell_id].pk

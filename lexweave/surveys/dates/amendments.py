"""What an import does to the cells that rest on the law it changed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.history import record
from lexweave.surveys.coding.amendments import open_coders_periods
from lexweave.surveys.dates.law_changes import LawChanges
from lexweave.surveys.dates.openings import steps_after_import
from lexweave.surveys.dates.periods import steps_of
from lexweave.surveys.models import Cell, Decision, Survey


def follow_amendments(
    added: Sequence[int],
    amended: Sequence[int],
    repealed: Sequence[int],
    respaced: Sequence[int] = (),
    jurisdiction: int | None = None,
    **_: Any,
) -> None:
    """An answer rests on what it cites. Silence, and "no such law", rest on all that the survey covers."""
    changed = [*added, *amended, *repealed]
    stale = {*amended, *repealed}
    named = Provision.objects.filter(pk__in=changed[:1]).values_list("jurisdiction", flat=True)
    cells = Cell.objects.filter(jurisdiction__in=[jurisdiction] if jurisdiction else list(named))
    if not cells.exists():
        return
    # All of them, since one transaction may import several jurisdictions, and must keep to the order throughout.
    lock(Lock.SURVEY, *Survey.objects.values_list("pk", flat=True))
    light = Provision.objects.only("jurisdiction", "position", "repealed")
    provisions = [provision for chunk in chunks(changed) for provision in light.filter(pk__in=chunk)]
    by_survey = defaultdict(list)
    for cell in cells.select_related("question"):
        by_survey[cell.question.survey_id].append(cell)
    for survey in Survey.objects.filter(pk__in=list(by_survey)):
        scope, covered = None, provisions
        # A jurisdiction that is left out may be put back with any part of it.
        if by_survey[survey.pk][0].jurisdiction_id in {part.jurisdiction.pk for part in survey.selection.parts}:
            scope = survey.selection
            covered = [provision for provision in provisions if provision in survey.selection]
        _open_periods(
            by_survey[survey.pk], scope, stale, has_new_law=not all(provision.repealed for provision in covered)
        )
        _forget_search(by_survey[survey.pk], {*stale, *respaced}, everywhere=bool(covered))


def _open_periods(cells: Sequence[Cell], scope: Selection | None, stale: Collection[int], has_new_law: bool) -> None:
    histories = steps_of(cells)
    law = LawChanges(cells[0].jurisdiction_id, (step for steps in histories.values() for step in steps))
    made: list[Decision] = []
    for cell in cells:
        made += steps_after_import(cell, histories[cell.pk], law, scope, stale, has_new_law)
    record(made)
    open_coders_periods(cells, scope, stale, has_new_law)


def _forget_search(cells: Sequence[Cell], stale: Collection[int], everywhere: bool) -> None:
    # A proposal that there is no such law cites nothing, and any change of the law that was searched may make it wrong.
    gone = {*stale, None} if everywhere else set(stale)
    pruned = [cell for cell in cells if any(found["provision"] in gone for found in [*cell.found, *cell.proposals])]
    for cell in pruned:
        cell.found = [found for found in cell.found if found["provision"] not in gone]
        cell.proposals = [proposal for proposal in cell.proposals if proposal["provision"] not in gone]
    Cell.objects.bulk_update(pruned, ["found", "proposals"])
    outdated = cells if everywhere else pruned
    Cell.objects.filter(pk__in=[cell.pk for cell in outdated]).update(searched_by=None, server_asked="")

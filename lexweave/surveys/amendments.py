"""What an import does to the cells that rest on the law it changed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.surveys.history import new_step, record
from lexweave.surveys.models import Action, Cause, Cell, Support, Survey


def follow_amendments(
    added: Sequence[int], amended: Sequence[int], repealed: Sequence[int], respaced: Sequence[int] = (), **_: Any
) -> None:
    """An answer rests on the provisions that it cites. Silence rests on all that the survey covers."""
    changed = [*added, *amended, *repealed]
    stale = {*amended, *repealed}
    jurisdiction = Provision.objects.filter(pk__in=[*changed, *respaced][:1]).values("jurisdiction")
    cells = Cell.objects.filter(jurisdiction__in=jurisdiction)
    if not cells.exists():
        return
    # All of them, since one transaction may import several jurisdictions, and must keep to the order throughout.
    lock(Lock.SURVEY, *Survey.objects.values_list("pk", flat=True))
    light = Provision.objects.only("jurisdiction", "position", "repealed")
    provisions = [provision for chunk in chunks(changed) for provision in light.filter(pk__in=chunk)]
    by_survey = defaultdict(list)
    for cell in cells.select_related("latest__original", "question"):
        by_survey[cell.question.survey_id].append(cell)
    for survey in Survey.objects.filter(pk__in=list(by_survey)):
        covered = provisions
        # A jurisdiction that is left out may be put back with any part of it.
        if by_survey[survey.pk][0].jurisdiction_id in {part.jurisdiction.pk for part in survey.selection.parts}:
            covered = [provision for provision in provisions if provision in survey.selection]
        _reopen(by_survey[survey.pk], stale, has_new_law=not all(provision.repealed for provision in covered))
        _forget_search(by_survey[survey.pk], {*stale, *respaced}, everywhere=bool(covered))


def _reopen(cells: Sequence[Cell], stale: Collection[int], has_new_law: bool) -> None:
    decisions = {cell.decision.pk: cell for cell in cells if cell.decision}
    reasons: dict[Cell, str] = {}
    for support in Support.objects.filter(decision__in=list(decisions)).select_related("provision"):
        if support.provision_id in stale:
            change = "repealed" if support.provision.repealed else "amended"
            reasons.setdefault(decisions[support.decision_id], f"{support.provision.title} was {change}.")
    for cell in cells:
        if has_new_law and cell.decision and cell.decision.action == Action.SILENT:
            reasons.setdefault(cell, "The code was amended, and may no longer be silent.")
    record([new_step(cell, Action.REOPENED, note=reason, cause=Cause.AMENDMENT) for cell, reason in reasons.items()])


def _forget_search(cells: Sequence[Cell], stale: Collection[int], everywhere: bool) -> None:
    pruned = [cell for cell in cells if any(found["provision"] in stale for found in [*cell.found, *cell.proposals])]
    for cell in pruned:
        cell.found = [found for found in cell.found if found["provision"] not in stale]
        cell.proposals = [proposal for proposal in cell.proposals if proposal["provision"] not in stale]
    Cell.objects.bulk_update(pruned, ["found", "proposals"])
    outdated = cells if everywhere else pruned
    Cell.objects.filter(pk__in=[cell.pk for cell in outdated]).update(searched_by=None, server_asked="")

"""An amendment ends a coder's period and opens the next, by the rules that it follows for settled answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import cast

from lexweave.statutes.lookup import chunks
from lexweave.statutes.selection import Selection
from lexweave.surveys.coding.codings import blank_step
from lexweave.surveys.dates.law_changes import LawChanges
from lexweave.surveys.dates.openings import steps_after_import
from lexweave.surveys.models import Cell, Coding, CodingSupport, Decision, Support


def open_coders_periods(
    cells: Sequence[Cell], scope: Selection | None, stale: Collection[int], has_new_law: bool
) -> None:
    """The cells are of one survey and one jurisdiction. Call it under the survey's lock."""
    by_pk = {cell.pk: cell for cell in cells}
    # A coding has all that those rules read of a decision, and so has its evidence.
    histories: dict[tuple[int, int], list[Decision]] = defaultdict(list)
    supports: list[Support] = []
    for chunk in chunks(by_pk):
        for coding in Coding.objects.filter(cell__in=chunk):
            histories[coding.cell_id, coding.coder_id].append(cast(Decision, coding))
        for cited in CodingSupport.objects.filter(coding__cell__in=chunk).select_related("provision"):
            supports.append(
                Support(decision_id=cited.coding_id, provision=cited.provision, edition_id=cited.edition_id)
            )
    if not histories:
        return
    law = LawChanges(cells[0].jurisdiction_id, (), supports)
    Coding.objects.bulk_create(
        blank_step(
            step.cell,
            step.action,
            coder_id=coder_pk,
            cause=step.cause,
            note=step.note,
            edition=step.edition,
            moved_from=step.moved_from,
            **step.dates,
        )
        for (cell_pk, coder_pk), steps in histories.items()
        for step in steps_after_import(by_pk[cell_pk], steps, law, scope, stale, has_new_law)
    )

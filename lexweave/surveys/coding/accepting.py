"""Settling, in one go, all that is agreed or was coded once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max, prefetch_related_objects
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.jobs.batches import write_in_batches
from lexweave.pages.locks import Lock, lock
from lexweave.surveys.coding.reconciling import Ruling, Settlement, settlement_of, store_settlements
from lexweave.surveys.coding.stretches import State, Stretch, stretches_of
from lexweave.surveys.coding.work import Work, open_to
from lexweave.surveys.editing import current_survey
from lexweave.surveys.models import Cell, Survey


class _Accepted(NamedTuple):
    # The cell, its last step, the revisions of its question and jurisdiction, and its last coding, as they were read.
    version: tuple[int, int, int, int, int]
    settlements: list[Settlement]


def bulk_version(stretches: Sequence[Stretch]) -> str:
    """The last coding among those that a page offers to accept, and how many stretches they are."""
    return f"{max((coding.pk for stretch in stretches for coding in stretch.codings), default=0)}.{len(stretches)}"


def accept_in_bulk(survey: Survey, supervisor: User, state: str, seen: str | None = None) -> int:
    """With `seen`, a `bulk_version`, later codings are left for later. So is a cell that changes while this runs."""
    if not (supervisor.reads_results and supervisor.is_active):
        raise InvalidInput(gettext("This is for analysts and admins."))
    if state not in (State.AGREED, State.ONCE):
        raise InvalidInput(gettext("Only what is agreed or coded once can be accepted in bulk."))
    survey = current_survey(survey.pk)
    work = Work(survey, jurisdictions=open_to(supervisor, survey), with_proposals=True)
    stretches = [stretch for stretch in stretches_of(work) if stretch.state == state]
    if seen is not None:
        stretches = _as_shown(stretches, seen)
    prefetch_related_objects([coding for stretch in stretches for coding in stretch.codings], "supports__edition")
    by_cell = defaultdict(list)
    for stretch in stretches:
        ruling = Ruling(stretch.answered[0].step.pk)
        by_cell[stretch.cell].append(settlement_of(stretch, supervisor, ruling, in_bulk=True))
    accepted = [_Accepted(_version(work, cell), settlements) for cell, settlements in by_cell.items()]
    return sum(write_in_batches(accepted, lambda batch: _write(survey, batch)))


def _as_shown(stretches: Sequence[Stretch], seen: str) -> list[Stretch]:
    last_coding, _, count = seen.partition(".")
    if not all(part.isdecimal() and len(part) < 19 for part in (last_coding, count)):
        raise InvalidInput(gettext("This form is out of date. Go back, reload the page and send it again."))
    shown = [stretch for stretch in stretches if all(coding.pk <= int(last_coding) for coding in stretch.codings)]
    if len(shown) > int(count):
        raise Conflict(gettext("There are more of these than your page showed, so none was accepted. Look again."))
    return shown


def _version(work: Work, cell: Cell) -> tuple[int, int, int, int, int]:
    last_coding = max(coded.steps[-1].pk for coded in work.coded(cell).values())
    return cell.pk, cell.last_step, cell.question.revision, cell.jurisdiction.revision, last_coding


def _write(survey: Survey, batch: Sequence[_Accepted]) -> int:
    lock(Lock.SURVEY, survey.pk)
    cells = Cell.objects.filter(pk__in=[accepted.version[0] for accepted in batch]).annotate(coding=Max("codings"))
    current = set(cells.values_list("pk", "last_step", "question__revision", "jurisdiction__revision", "coding"))
    settlements = [made for accepted in batch if accepted.version in current for made in accepted.settlements]
    store_settlements(settlements)
    return len(settlements)

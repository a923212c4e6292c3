"""A supervisor turns codings into the settled answer, in their own name."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Max
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.surveys.cells.citing import Outside, check_grounds
from lexweave.surveys.cells.deciding import checked_decision, read_again, store_decisions, what_changed
from lexweave.surveys.cells.history import changing, new_step, record, version_of
from lexweave.surveys.coding.agreement import category
from lexweave.surveys.coding.borrowing import Offer, borrowed, of_the_period, offers_of
from lexweave.surveys.coding.codings import on_days
from lexweave.surveys.coding.periods import CodedPeriod, Days, days_outside, overlaps, shared_days
from lexweave.surveys.coding.stretches import Stretch, stretches_of
from lexweave.surveys.coding.work import Work, open_to
from lexweave.surveys.models import Action, Basis, Cell, Coding, Decision, Reconciliation, Support


@dataclass(frozen=True)
class Ruling:
    """It takes a `coding`, or gives an `action` and `answer` of its own. Without dates it has that coding's."""

    coding: int | None = None
    action: str = Action.CONFIRMED
    answer: Sequence[str | int] = ()
    # The keys of `Offer`s. Without any, it has the evidence of the codings that gave its answer.
    evidence: Collection[str] = ()
    sources: Sequence[Outside] = ()
    effective: date | None = None
    until: date | None = None
    reason: str = ""
    note: str = ""


class Settlement(NamedTuple):
    decision: Decision
    supports: list[Support]
    reconciliation: Reconciliation
    codings: list[Coding]


def reconciling_version(cell: Cell) -> str:
    """It changes with the cell's version, and with each step of any coder."""
    return f"{version_of(cell)}/{cell.codings.aggregate(last=Max('pk'))['last'] or 0}"


def stretches_shown(cell: Cell, supervisor: User) -> list[Stretch]:
    survey = cell.question.survey
    if cell.jurisdiction not in open_to(supervisor, survey):
        refusal = gettext("Finish your own coding of {jurisdiction} before you read your colleagues'.")
        raise PermissionDenied(refusal.format(jurisdiction=cell.jurisdiction))
    return stretches_of(Work(survey, jurisdictions=[cell.jurisdiction]), [cell])


def reconcile(
    cell: Cell, supervisor: User, ruling: Ruling, day: date | None = None, seen: str | None = None
) -> Reconciliation:
    """It settles the stretch that has `day`, or else the last. `seen` is a `reconciling_version`."""
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        stretches = stretches_shown(cell, supervisor)
        if seen not in (None, reconciling_version(cell)):
            raise Conflict(_what_changed(cell, seen or ""))
        stretches = [stretch for stretch in stretches if day is None or overlaps(stretch.days, Days(day, day))]
        if not stretches:
            raise InvalidInput(gettext("Nobody has coded this cell for those days."))
        stretch = stretches[-1]
        settlement = settlement_of(stretch, supervisor, ruling)
        # Otherwise days that the new dates leave out would keep the answer that is being replaced.
        given_up = [
            days
            for period in stretch.settled
            for days in days_outside(shared_days(period, stretch.days), settlement.decision)
        ]
        record([new_step(cell, Action.WITHDRAWN, made_by=supervisor, **days._asdict()) for days in given_up])
        store_settlements([settlement])
    return settlement.reconciliation


def settlement_of(stretch: Stretch, supervisor: User, ruling: Ruling, in_bulk: bool = False) -> Settlement:
    """Checked, and not yet saved."""
    action = ruling.action
    answer = ruling.answer
    days = stretch.days
    if ruling.coding is not None:
        taken = _period_of(stretch, ruling.coding)
        action = taken.step.action
        answer = taken.step.mapped_answer or []
        days = shared_days(taken, stretch.days)
    if action not in (Action.CONFIRMED, Action.SILENT):
        raise InvalidInput(gettext("Choose an answer, or say that the code is silent."))
    cell = on_days(stretch.cell, days)
    effective = ruling.effective or days.effective
    until = ruling.until or days.until
    # The coders' evidence passed its checks when they cited it, against the law of their period.
    decision, _ = checked_decision(
        cell, action, answer, [], ruling.note, sources=ruling.sources, from_file=True, effective=effective, until=until
    )
    decision.made_by = supervisor
    if not overlaps(decision, stretch.days):
        raise InvalidInput(gettext("These dates lie outside the days that were coded here."))
    same = [period.step for period in stretch.answered if category(period.step) == frozenset(decision.answer)]
    offers = _chosen_evidence(stretch, same, ruling.evidence)
    supports = borrowed(decision, offers if ruling.evidence else of_the_period(offers, decision.until), supervisor)
    if decision.answer and not same and not supports:
        check_grounds([], decision.sources, decision.searched)
    departs = not same or (decision.effective, decision.until) != stretch.days[:2]
    reason = _checked_reason(ruling.reason, is_required=stretch.differs or departs)
    basis = Basis.DIFFERED if stretch.differs else Basis.AGREED if len(stretch.coders) > 1 else Basis.ONCE
    reconciliation = Reconciliation(basis=basis, reason=reason, in_bulk=in_bulk, **stretch.days._asdict())
    return Settlement(decision, supports, reconciliation, stretch.codings)


def _period_of(stretch: Stretch, coding_pk: int) -> CodedPeriod:
    if period := next((period for period in stretch.answered if period.step.pk == coding_pk), None):
        return period
    raise InvalidInput(gettext("That is not one of the codings of these days."))


def _chosen_evidence(stretch: Stretch, same: Sequence[Coding], keys: Collection[str]) -> list[Offer]:
    if not keys:
        return [offer for coding in same for offer in offers_of(coding)]
    offers = {offer.key: offer for period in stretch.answered for offer in offers_of(period.step)}
    if not set(keys) <= set(offers):
        raise InvalidInput(gettext("That evidence is not among what the coders gave for these days."))
    return [offer for key, offer in offers.items() if key in keys]


def _checked_reason(reason: str, is_required: bool) -> str:
    if is_required and not reason.strip():
        raise InvalidInput(gettext("Give a reason, since the coders differ or you depart from them."))
    if len(reason) > MAX_NOTE_LENGTH:
        raise InvalidInput(gettext("A reason has at most {most:,} characters.").format(most=MAX_NOTE_LENGTH))
    return reason.strip()


def store_settlements(settlements: Sequence[Settlement]) -> None:
    store_decisions([(settlement.decision, settlement.supports) for settlement in settlements])
    for settlement in settlements:
        settlement.reconciliation.decision = settlement.decision
    Reconciliation.objects.bulk_create(settlement.reconciliation for settlement in settlements)
    rests_on = Reconciliation.codings.through
    rests_on.objects.bulk_create(
        rests_on(reconciliation=settlement.reconciliation, coding=coding)
        for settlement in settlements
        for coding in settlement.codings
    )


def _what_changed(cell: Cell, seen: str) -> str:
    version = seen.partition("/")[0]
    if version != version_of(cell):
        return what_changed(cell, version)
    return gettext("A coding of this cell has changed meanwhile. Read it again before you settle it.")

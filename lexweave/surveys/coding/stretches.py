"""What a supervisor has to settle: the codings of a cell side by side, for each stretch of days."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import pairwise

from django.utils.translation import gettext_lazy

from lexweave.accounts.models import User
from lexweave.statutes.lookup import chunks
from lexweave.surveys.coding.agreement import category
from lexweave.surveys.coding.periods import CodedPeriod, Days, covers, first_day, last_day, overlaps, shared_days
from lexweave.surveys.coding.work import Work
from lexweave.surveys.dates.periods import DAY, Period, periods_of
from lexweave.surveys.models import Cause, Cell, Coding, Reconciliation


class State(StrEnum):
    DIFFERS = "differs"
    CHANGED = "changed"
    REOPENED = "reopened"
    AGREED = "agreed"
    ONCE = "once"
    WAITING = "waiting"
    # Someone answered for these days on the cell's own page or from a file, and not from the codings.
    DECIDED = "decided"
    RECONCILED = "reconciled"

    @property
    def label(self) -> str:
        return str(_LABELS[self])


_LABELS = {
    State.DIFFERS: gettext_lazy("Coders differ"),
    State.CHANGED: gettext_lazy("Changed since reconciled"),
    State.REOPENED: gettext_lazy("Reopened since coded"),
    State.AGREED: gettext_lazy("Coders agree"),
    State.ONCE: gettext_lazy("Coded once"),
    State.WAITING: gettext_lazy("Waiting for a coder"),
    State.DECIDED: gettext_lazy("Settled without the codings"),
    State.RECONCILED: gettext_lazy("Reconciled"),
}
NEEDING_A_LOOK = (State.DIFFERS, State.CHANGED, State.REOPENED)


@dataclass
class Stretch:
    """Days of one cell that are settled together."""

    cell: Cell
    days: Days
    # Of all coders, with those that were taken back or that an amendment opened.
    periods: list[CodedPeriod]
    state: State = State.WAITING
    reconciliation: Reconciliation | None = None
    settled: Sequence[Period] = ()

    @property
    def answered(self) -> list[CodedPeriod]:
        return [period for period in self.periods if period.step.is_answered]

    @property
    def codings(self) -> list[Coding]:
        """The steps that coders made themselves."""
        return list(dict.fromkeys(period.step for period in self.periods if period.step.cause != Cause.AMENDMENT))

    @property
    def coders(self) -> list[User]:
        return list(dict.fromkeys(period.step.coder for period in self.answered))

    @property
    def differs(self) -> bool:
        """In the answer, or in the days for which it holds."""
        given = {(category(period.step), shared_days(period, self.days)[:2]) for period in self.answered}
        return len(given) > 1

    @property
    def key(self) -> str:
        """Its first day, by which a page or a program names it."""
        return first_day(self.days).isoformat()


def stretches_of(work: Work, cells: Sequence[Cell] | None = None) -> list[Stretch]:
    """By jurisdiction, question and date."""
    cells = work.coded_cells if cells is None else cells
    settled = periods_of(cell for cell in cells if cell.last_step)
    reconciliations, rests_on = _reconciliations([cell.pk for cell in cells if cell.last_step])
    stretches = []
    for cell in cells:
        for stretch in _cut(work, cell):
            stretch.settled = [period for period in settled.get(cell.pk, []) if overlaps(period, stretch.days)]
            examined = [made for made in reconciliations[cell.pk] if overlaps(made, stretch.days)]
            stretch.reconciliation = examined[-1] if examined else None
            stretch.state = _state(work, stretch, rests_on[examined[-1].pk] if examined else set())
            if stretch.answered or stretch.state == State.CHANGED:
                stretches.append(stretch)
    return stretches


def _cut(work: Work, cell: Cell) -> list[Stretch]:
    """At each coder's dates. Days that one coder's period has and another's lacks stay with the days that both have."""
    periods = [period for coded in work.coded(cell).values() for period in coded.periods]
    starts = {first_day(period): period.effective_dating for period in periods}
    starts = {period.until + DAY: period.until_dating for period in periods if period.until} | starts
    stretches: list[Stretch] = []
    for start, following in pairwise([*sorted(starts), None]):
        assert start is not None
        days = Days(None if start == date.min else start, None, starts[start])
        if following:
            days = days._replace(until=following - DAY, until_dating=starts[following])
        if not (holding := [period for period in periods if overlaps(period, days)]):
            continue
        if stretches and _only_dates_differ(stretches[-1].periods, holding):
            earlier = stretches.pop()
            days = Days.between(earlier.days, days)
            holding = [period for period in periods if period in earlier.periods or period in holding]
        stretches.append(Stretch(cell, days, holding))
    return stretches


def _only_dates_differ(earlier: Sequence[CodedPeriod], later: Sequence[CodedPeriod]) -> bool:
    return set(earlier) <= set(later) or set(later) <= set(earlier)


def _state(work: Work, stretch: Stretch, rested_on: set[int]) -> State:
    is_settled = any(not period.is_open for period in stretch.settled)
    reopenings = [period.step.made_at for period in stretch.settled if period.is_open]
    if stretch.reconciliation and is_settled and not reopenings:
        is_same = {coding.pk for coding in stretch.codings} <= rested_on
        return State.RECONCILED if is_same and covers(stretch.reconciliation, stretch.days) else State.CHANGED
    if _awaits_a_coder(work, stretch):
        return State.WAITING
    if stretch.differs:
        return State.DIFFERS
    if any(period.step.made_at < reopened for period in stretch.answered for reopened in reopenings):
        return State.REOPENED
    if is_settled:
        return State.DECIDED
    return State.AGREED if len(stretch.coders) > 1 else State.ONCE


def _awaits_a_coder(work: Work, stretch: Stretch) -> bool:
    return any(
        coder not in stretch.coders and not work.is_ruled_out(stretch.cell, coder, last_day(stretch.days))
        for coder in work.assigned[stretch.cell.jurisdiction_id]
    )


def _reconciliations(cell_pks: Sequence[int]) -> tuple[dict[int, list[Reconciliation]], dict[int, set[int]]]:
    """By cell, the earliest first. With them, the codings that each rests on."""
    by_cell = defaultdict(list)
    rests_on = defaultdict(set)
    for chunk in chunks(cell_pks):
        made = Reconciliation.objects.filter(decision__cell__in=chunk)
        for reconciliation in made.select_related("decision").order_by("pk"):
            by_cell[reconciliation.decision.cell_id].append(reconciliation)
        for reconciliation_pk, coding_pk in made.values_list("pk", "codings"):
            rests_on[reconciliation_pk].add(coding_pk)
    return by_cell, rests_on

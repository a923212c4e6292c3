"""The steps by which changes of the law end a cell's periods and open new ones."""

from collections.abc import Collection, Iterator, Sequence

from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.history import new_step
from lexweave.surveys.dates.law_changes import LawChanges, first_day_of, provision_reason, rests_on_scope, scope_reason
from lexweave.surveys.dates.periods import UNDATED, Period, answer_before, period_on, periods_from
from lexweave.surveys.models import Action, Cause, Cell, Decision


def steps_after_import(
    cell: Cell,
    stored: Sequence[Decision],
    law: LawChanges,
    scope: Selection | None,
    stale: Collection[int],
    has_new_law: bool,
) -> list[Decision]:
    steps = [*stored, *moves(cell, stored, law, scope)]
    steps += list(openings(cell, steps, law, scope))
    if last := undated_opening(cell, steps, law, stale, has_new_law):
        steps.append(last)
    return steps[len(stored) :]


def moves(cell: Cell, steps: Sequence[Decision], law: LawChanges, scope: Selection | None) -> list[Decision]:
    """Where two periods meet on the day of an edition that has another date now, they meet on that one instead."""
    made: list[Decision] = []
    for step in {step.edition_id: step for step in steps if step.edition_id}.values():
        edition = law.editions[step.edition_id or 0]
        day, dating = first_day_of(edition)
        if step.effective is None or (day, dating) == (step.effective, step.effective_dating):
            continue
        periods = periods_from([*steps, *made])
        after = period_on(periods, step.effective)
        if after is None or after.effective != step.effective or day > after.last_day:
            continue
        before = next((period for period in periods if period.ends_before(after)), None)
        basis = before and _basis(before, steps)
        # A date that puts the edition before the law which it seemed to amend moves nothing. `openings` sees to that.
        if before and basis and before.first_day < day and edition in dict(law.since(basis, scope)):
            dates = UNDATED | {"effective": day, "effective_dating": dating, "moved_from": step.effective}
            note = "The edition's date was corrected."
            made.append(new_step(cell, Action.MOVED, cause=Cause.AMENDMENT, edition=edition, note=note, **dates))
    return made


def openings(cell: Cell, steps: Sequence[Decision], law: LawChanges, scope: Selection | None) -> Iterator[Decision]:
    """Each change opens a period of its own, also within one that an earlier change opened and nobody has coded."""
    for period in periods_from(steps):
        if (basis := _basis(period, steps)) is None:
            continue
        # The day from which this period is open already.
        opened = period.first_day if period.is_open else None
        for edition, reason in law.since(basis, scope):
            day, dating = first_day_of(edition)
            if day > period.last_day or (opened and day <= opened):
                continue
            dates = {"until": period.until, "until_dating": period.until_dating}
            if day > period.first_day:
                dates |= {"effective": day, "effective_dating": dating}
                yield _opening(cell, reason, edition=edition, **dates)
            else:
                yield _opening(
                    cell, reason, effective=period.effective, effective_dating=period.effective_dating, **dates
                )
            opened = max(day, period.first_day)


def undated_opening(
    cell: Cell, steps: Sequence[Decision], law: LawChanges, stale: Collection[int], has_new_law: bool
) -> Decision | None:
    """The latest law can also change with no later edition, as when an older one adds what no other has repealed.

    No day is known on which the last answer stopped being right, so all of its period is opened.
    """
    last = next(reversed(periods_from(steps)), None)
    if last is None or last.is_open or last.until:
        return None
    decision = last.step.original or last.step
    cited = [support.provision for support in law.supports[decision.pk] if support.provision_id in stale]
    if cited:
        reason = provision_reason(cited[0], cited[0].repealed)
    elif has_new_law and rests_on_scope(decision):
        reason = scope_reason(decision)
    else:
        return None
    return _opening(cell, reason, effective=last.effective, effective_dating=last.effective_dating)


def _opening(cell: Cell, reason: str, **fields: object) -> Decision:
    return new_step(cell, Action.REOPENED, note=reason, cause=Cause.AMENDMENT, **(UNDATED | fields))


def _basis(period: Period, steps: Sequence[Decision]) -> Decision | None:
    """The reviewer's decision whose law is watched for this period."""
    step: Decision | None = period.step
    if period.is_open:
        step = answer_before(period.step, steps) if period.step.cause == Cause.AMENDMENT else None
    return step and (step.original or step)

"""A coder's own answers. They change neither the settled answer nor a colleague's coding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.ml.text.pinpoints import pinpoint_of_quotation
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.citing import Cited, Outside, as_in_period
from lexweave.surveys.cells.deciding import checked_decision, checked_note, read_again
from lexweave.surveys.cells.history import changing, last_step_in
from lexweave.surveys.coding.periods import CodedPeriod, Days, coded_periods, days_outside, overlaps
from lexweave.surveys.dates.dating import checked_dates, law_day
from lexweave.surveys.dates.period_names import HasDates
from lexweave.surveys.dates.periods import during
from lexweave.surveys.models import Action, Assignment, Cause, Cell, Coding, CodingSupport, Reconciliation


@dataclass
class Coded:
    """All that one coder has done on one cell."""

    # The earliest first.
    steps: list[Coding]

    @cached_property
    def periods(self) -> list[CodedPeriod]:
        return coded_periods(self.steps)

    @property
    def answered(self) -> list[CodedPeriod]:
        return [period for period in self.periods if period.step.is_answered]

    @property
    def latest(self) -> Coding:
        """The step of the last period."""
        return self.periods[-1].step

    @property
    def coding(self) -> Coding | None:
        """The coding that stands in the last period. Its `mapped_answer` is in today's options."""
        return self.latest if self.latest.is_answered else None

    @property
    def flag(self) -> str:
        """Why the coder must look at the cell again, if they must."""
        for period in reversed(self.periods):
            if period.step.cause == Cause.AMENDMENT:
                return period.step.note
            if period.step.mapped_answer is None:
                return gettext("The question was changed.")
        return ""

    def period_on(self, day: date) -> CodedPeriod | None:
        return next((period for period in self.periods if overlaps(period, Days(day, day))), None)

    def step_on(self, day: date) -> Coding | None:
        return period.step if (period := self.period_on(day)) else None


def codings_of(user: User, cells: Iterable[Cell]) -> dict[int, Coded]:
    """By the cell's primary key, for the cells that the user has worked on."""
    steps = defaultdict(list)
    codings = Coding.objects.filter(coder=user).prefetch_related("supports")
    for chunk in chunks(cell.pk for cell in cells):
        for step in codings.filter(cell__in=chunk):
            steps[step.cell_id].append(step)
    return {cell_pk: Coded(made) for cell_pk, made in steps.items()}


def coding_version(cell: Cell, coded: Coded | None) -> str:
    """As `version_of` a cell, but with the coder's own last step, so that it tells nothing of anyone else's work."""
    return f"{coded.steps[-1].pk if coded else 0}.{cell.question.revision}.{cell.jurisdiction.revision}"


def require_assigned(user: User, cell: Cell) -> None:
    assignments = Assignment.objects.filter(survey=cell.question.survey_id, jurisdiction=cell.jurisdiction_id)
    if not assignments.filter(coder=user).exists():
        raise PermissionDenied(not_assigned(cell.jurisdiction))


def not_assigned(jurisdiction: Jurisdiction) -> str:
    return gettext("{jurisdiction} is not assigned to you in this survey.").format(jurisdiction=jurisdiction)


def save_coding(
    cell: Cell,
    user: User,
    action: str,
    answer: Sequence[str | int] = (),
    evidence: Sequence[Cited] = (),
    sources: Sequence[Outside] = (),
    note: str = "",
    effective: date | None = None,
    until: date | None = None,
    seen: str | None = None,
    searched: Sequence[str] | None = None,
    period: date | None = None,
) -> Coding:
    """As `decide`, on the coder's own periods. `seen` is a `coding_version`, and reopening takes an answer back."""
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        require_assigned(user, cell)
        coded = codings_of(user, [cell]).get(cell.pk)
        if seen not in (None, coding_version(cell, coded)):
            raise Conflict(what_changed(coded, seen or ""))
        replaced = _period_to_code(coded, period, effective or until)
        cell = on_days(cell, replaced or Days(None, None))
        dates = checked_dates(cell, effective, until)
        supports: list[CodingSupport] = []
        if action == Action.REOPENED:
            if not (replaced and replaced.step.is_answered) or answer or evidence or sources:
                raise InvalidInput(gettext("Only an answer of your own can be taken back, and that takes no evidence."))
            coding = blank_step(cell, action, note=checked_note(note), **dates)
        else:
            evidence = as_in_period(evidence, law_day(coded.periods if coded else [], dates["until"]))
            coding, supports = checked_coding(cell, action, answer, evidence, sources, note, effective, until, searched)
        given_up = days_outside(replaced, coding) if replaced and period else []
        steps = [*(blank_step(cell, Action.WITHDRAWN, **days._asdict()) for days in given_up), coding]
        for step in steps:
            step.coder = user
        store_codings([(step, supports if step is coding else []) for step in steps])
        cell.drafts.filter(user=user, as_coder=True).delete()
    return coding


def on_days(cell: Cell, days: HasDates) -> Cell:
    """A copy that has these dates and no settled answer, so that a step made from it takes nothing from that."""
    shown = during(cell, None)
    for name, value in Days.between(days, days)._asdict().items():
        setattr(shown, name, value)
    return shown


def blank_step(cell: Cell, action: str, **fields: Any) -> Coding:
    return Coding(cell=cell, action=action, mapped_answer=[], question=cell.question.text, **fields)


def checked_coding(
    cell: Cell,
    action: str,
    answer: Sequence[str | int],
    evidence: Sequence[Cited],
    sources: Sequence[Outside] = (),
    note: str = "",
    effective: date | None = None,
    until: date | None = None,
    searched: Sequence[str] | None = None,
    from_file: bool = False,
) -> tuple[Coding, list[CodingSupport]]:
    """Not yet saved, and nobody's. It must pass the checks of a decision. The cell comes from `on_days`."""
    dates = {"effective": effective, "until": until}
    decision, supports = checked_decision(
        cell, action, answer, evidence, note, sources=sources, searched=searched, from_file=from_file, **dates
    )
    coding = Coding(
        cell=cell,
        action=action,
        answer=decision.answer,
        mapped_answer=decision.answer,
        question=decision.question,
        note=decision.note,
        sources=decision.sources,
        searched=decision.searched,
        **decision.dates,
    )
    texts = {cited.provision.pk: cited.provision.text for cited in evidence}
    for support in supports:
        if support.quote and not support.pinpoint and not from_file:
            support.pinpoint = pinpoint_of_quotation(texts[support.provision_id], support.quote)
    fields = ("provision_id", "edition_id", "quote", "pinpoint", "cited_by", "quoted_by")
    return coding, [CodingSupport(**{field: getattr(support, field) for field in fields}) for support in supports]


def store_codings(codings: Sequence[tuple[Coding, Sequence[CodingSupport]]]) -> None:
    """Each has its coder. Call it while `changing` the survey."""
    _mark_revisions([coding for coding, _ in codings])
    Coding.objects.bulk_create(coding for coding, _ in codings)
    for coding, supports in codings:
        for support in supports:
            support.coding = coding
    CodingSupport.objects.bulk_create(support for _, supports in codings for support in supports)


def _mark_revisions(codings: Sequence[Coding]) -> None:
    """Once work has been reconciled, its coder may have heard what the colleague answered."""
    rested_on = Reconciliation.codings.through.objects
    for chunk in chunks({coding.cell_id for coding in codings}):
        reconciled = dict(rested_on.filter(coding__cell__in=chunk).values_list("coding", "coding__cell"))
        earlier = defaultdict(list)
        for step in Coding.objects.filter(cell__in=set(reconciled.values())):
            earlier[step.cell_id, step.coder_id].append(step)
        for coding in codings:
            for period in coded_periods(earlier.get((coding.cell_id, coding.coder_id), [])):
                was_reconciled = period.step.pk in reconciled or period.step.after_reconciliation
                if was_reconciled and period.step.mapped_answer is not None and overlaps(period, coding):
                    coding.after_reconciliation = True


def _period_to_code(coded: Coded | None, corrected: date | None, begins: date | None) -> CodedPeriod | None:
    if corrected and not (coded and coded.period_on(corrected)):
        raise Conflict(gettext("No period of this cell holds on {day}.").format(day=corrected.isoformat()))
    if coded is None:
        return None
    day = corrected or begins
    return coded.period_on(day) if day else coded.periods[-1]


def what_changed(coded: Coded | None, seen: str) -> str:
    if coded and (step := coded.steps[-1]).pk > last_step_in(seen) and step.cause != Cause.AMENDMENT:
        return gettext("Your coding of this cell was changed meanwhile, perhaps in another tab ({latest}).").format(
            latest=step
        )
    return gettext("The question or the law has changed meanwhile. Read it again before you confirm.")

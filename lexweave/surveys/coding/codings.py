"""A coder's own answers. They change neither the settled answer nor a colleague's coding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.statutes.lookup import chunks
from lexweave.surveys.citing import Cited, Outside, as_in_period
from lexweave.surveys.coding.periods import CodedPeriod, coded_periods, overlaps
from lexweave.surveys.deciding import checked_decision, read_again
from lexweave.surveys.history import changing, last_step_in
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
        if self.latest.cause == Cause.AMENDMENT:
            return self.latest.note
        if self.latest.action != Action.REOPENED and not self.latest.is_answered:
            return gettext("The question was changed.")
        return ""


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
        refusal = gettext("{jurisdiction} is not assigned to you in this survey.")
        raise PermissionDenied(refusal.format(jurisdiction=cell.jurisdiction))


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
) -> Coding:
    """As `decide`, but `seen` is a `coding_version`. Reopening takes the coder's own answer back."""
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        require_assigned(user, cell)
        coded = codings_of(user, [cell]).get(cell.pk)
        if seen not in (None, coding_version(cell, coded)):
            raise Conflict(_what_changed(coded, seen or ""))
        evidence = as_in_period(evidence, until)
        supports: list[CodingSupport] = []
        if action == Action.REOPENED:
            coding = _withdrawal(cell, coded, bool(answer or evidence or sources), effective, until)
        else:
            coding, supports = checked_coding(cell, action, answer, evidence, sources, note, effective, until, searched)
        coding.coder = user
        store_codings([(coding, supports)])
        cell.drafts.filter(user=user).delete()
    return coding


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
    """Not yet saved, and nobody's. A coding must pass the checks of a decision, since it may become one."""
    decision, supports = checked_decision(
        cell, action, answer, evidence, note, sources=sources, searched=searched, from_file=from_file
    )
    coding = Coding(
        cell=cell,
        action=action,
        answer=decision.answer,
        mapped_answer=decision.answer,
        question=decision.question,
        effective=effective,
        until=until,
        note=decision.note,
        sources=decision.sources,
        searched=decision.searched,
    )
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


def _withdrawal(
    cell: Cell, coded: Coded | None, has_content: bool, effective: date | None, until: date | None
) -> Coding:
    """Without dates it takes back the last period alone."""
    if coded is None or not coded.answered or has_content:
        raise InvalidInput(gettext("Only an answer of your own can be taken back, and that takes no evidence."))
    if effective is None and until is None:
        effective, until, _ = coded.answered[-1]
    elif effective and until and until < effective:
        raise InvalidInput(gettext("The period ends before it begins."))
    return Coding(
        cell=cell,
        action=Action.REOPENED,
        mapped_answer=[],
        question=cell.question.text,
        effective=effective,
        until=until,
    )


def _what_changed(coded: Coded | None, seen: str) -> str:
    if coded and (step := coded.steps[-1]).pk > last_step_in(seen) and step.cause != Cause.AMENDMENT:
        return gettext("Your coding of this cell was changed meanwhile, perhaps in another tab ({latest}).").format(
            latest=step
        )
    return gettext("The question or the law has changed meanwhile. Read it again before you confirm.")

"""What people decide about a cell."""

from collections.abc import Sequence
from datetime import date

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.surveys.cells.answers import checked_answer
from lexweave.surveys.cells.citing import (
    Cited,
    Outside,
    as_in_period,
    check_grounds,
    checked_searches,
    checked_sources,
    checked_supports,
)
from lexweave.surveys.cells.history import changing, last_step_in, new_step, record, version_of
from lexweave.surveys.dates.dating import cell_to_decide, checked_dates, chosen_period, law_day, withdrawals
from lexweave.surveys.dates.periods import during, periods_of
from lexweave.surveys.evidence.records import proposer_of
from lexweave.surveys.models import Action, Cause, Cell, Decision, Support


def read_again(cell: Cell) -> Cell:
    cells = Cell.objects.select_related("question", "jurisdiction", "latest__original")
    if current := cells.filter(pk=cell.pk).first():
        return current
    raise NotFound(gettext("The question was deleted."))


def decide(
    cell: Cell,
    user: User,
    action: str,
    answer: Sequence[str | int] = (),
    evidence: Sequence[Cited] = (),
    note: str = "",
    seen: str | None = None,
    *,
    sources: Sequence[Outside] = (),
    searched: Sequence[str] | None = None,
    effective: date | None = None,
    until: date | None = None,
    period: date | None = None,
) -> Cell:
    """`answer` has options' ids or words. With `seen`, a `version_of` the cell, it is refused if that has changed.

    `searched`, even if empty, says that the code has no such law, and lists what was searched.

    `period` is any day of the period that is corrected or reopened: days that the new dates leave out of it become
    unanswered. Without it the dates only overrule what they cover. Without dates the period keeps those that it has,
    and without either it is the cell's last.
    """
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        if seen not in (None, version_of(cell)):
            raise Conflict(what_changed(cell, seen or ""))
        periods = periods_of([cell])[cell.pk]
        corrected = chosen_period(periods, period) if period else None
        cell = during(cell, corrected) if corrected else cell_to_decide(cell, periods, effective, until)
        evidence = as_in_period(evidence, law_day(periods, checked_dates(cell, effective, until)["until"]))
        decision, supports = checked_decision(
            cell, action, answer, evidence, note, sources=sources, searched=searched, effective=effective, until=until
        )
        decision.made_by = user
        if corrected:
            record(withdrawals(corrected, decision))
        store_decisions([(decision, supports)])
        cell.drafts.filter(user=user, as_coder=False).delete()
    return cell


def checked_note(note: str) -> str:
    if len(note) > MAX_NOTE_LENGTH:
        raise InvalidInput(
            gettext("A note has at most {max_note_length:,} characters.").format(max_note_length=MAX_NOTE_LENGTH)
        )
    return note.strip()


def checked_decision(
    cell: Cell,
    action: str,
    answer: Sequence[str | int],
    evidence: Sequence[Cited],
    note: str,
    *,
    sources: Sequence[Outside] = (),
    searched: Sequence[str] | None = None,
    from_file: bool = False,
    effective: date | None = None,
    until: date | None = None,
) -> tuple[Decision, list[Support]]:
    """Not yet saved, and in nobody's name. It makes no query."""
    if action == Action.REOPENED and (cell.decision is None or answer or evidence or sources):
        raise InvalidInput(gettext("Only a confirmed cell can be reopened, and that takes no answer or evidence."))
    if action == Action.SILENT and answer:
        raise InvalidInput(gettext("Where the code is silent there is no answer."))
    note = checked_note(note)
    chosen = checked_answer(cell.question, answer) if action == Action.CONFIRMED else []
    if chosen and not from_file:
        check_grounds(evidence, sources, searched)
    dates = checked_dates(cell, effective, until)
    supports = checked_supports(cell, evidence)
    # Otherwise correcting a note would count the same proposal twice, or lose the one that was judged.
    if cell.latest and cell.decision:
        proposed = cell.latest.proposed
    elif dates["until"]:
        # What was proposed for the latest law is not judged by an answer for a period that has ended.
        proposed = {}
    else:
        proposed = {proposer_of(proposal): proposal["answer"] for proposal in cell.proposals}
    decision = new_step(cell, action, answer=chosen, note=note, proposed=proposed, **dates)
    decision.sources, decision.searched = checked_sources(sources), checked_searches(searched)
    return decision, supports


def store_decisions(decisions: Sequence[tuple[Decision, Sequence[Support]]]) -> None:
    record([decision for decision, _ in decisions])
    for decision, supports in decisions:
        for support in supports:
            support.decision = decision
    Support.objects.bulk_create(support for _, supports in decisions for support in supports)


def what_changed(cell: Cell, seen: str) -> str:
    since = cell.decisions.filter(pk__gt=last_step_in(seen)).filter(cause__in=[Cause.REVIEW, Cause.FILE])
    if step := since.exclude(action__in=[Action.MAPPED, Action.WITHDRAWN]).first():
        return gettext("Meanwhile {made_by} decided this cell ({latest}).").format(made_by=step.author, latest=step)
    return gettext("The question or the law has changed meanwhile. Read it again before you confirm.")

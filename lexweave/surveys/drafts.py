"""What a reviewer has entered for a cell and not yet decided."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.revisions import revision_of
from lexweave.surveys.deciding import read_again
from lexweave.surveys.history import changing, last_step_in
from lexweave.surveys.models import Action, Cause, Cell, Decision, Draft


class OtherDraft(Conflict):
    def __init__(self, current: Draft) -> None:
        super().__init__(gettext("You have entered something else for this cell in another tab or on another device."))
        self.current = current


def draft_revision(draft: Draft | None) -> str:
    """It is made from the content, so that a save which is sent again agrees with itself."""
    if draft is None:
        return ""
    # PostgreSQL gives an object's keys back in an order of its own.
    evidence = [sorted(card.items()) for card in draft.evidence]
    return revision_of({"draft": [draft.version, draft.answer_ids, draft.note, evidence]})


def last_decision_by(user: User, cell: Cell) -> Decision | None:
    """One that they made on this cell themselves, and not by a file or by editing the question."""
    return cell.decisions.filter(made_by=user, cause=Cause.REVIEW).first()


def save_draft(
    cell: Cell,
    user: User,
    version: str,
    answer_ids: Sequence[int] = (),
    note: str = "",
    evidence: Sequence[dict[str, Any]] = (),
    revision: str | None = None,
) -> Draft | None:
    """`revision` is that of the draft which this one builds on. None comes back if the user has decided just this.

    Options and quotations are not checked, since they may be those of an earlier `version`.
    """
    draft = Draft(
        cell=cell, user=user, version=version, answer_ids=list(answer_ids), note=note, evidence=list(evidence)
    )
    cited = {card["provision"] for card in evidence}
    if cell.jurisdiction.provisions.filter(pk__in=cited).count() < len(evidence):
        refusal = gettext("A draft names each provision once, and only those of {jurisdiction}.")
        raise InvalidInput(refusal.format(jurisdiction=cell.jurisdiction))
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        decision = last_decision_by(user, cell)
        if decision and decision.pk > last_step_in(version):
            if _became(draft, decision):
                return None
            refusal = gettext("You have decided this cell since you began this draft ({decision}), so it was not kept.")
            raise Conflict(refusal.format(decision=decision))
        if stored := cell.drafts.filter(user=user).first():
            if revision is not None and draft_revision(stored) not in (revision, draft_revision(draft)):
                raise OtherDraft(stored)
            draft.pk = stored.pk
        draft.save()
    return draft


def discard_draft(cell: Cell, user: User, revision: str | None = None) -> None:
    with changing(cell.question.survey_id):
        if stored := cell.drafts.filter(user=user).first():
            if revision not in (None, draft_revision(stored)):
                raise OtherDraft(stored)
            stored.delete()


def _became(draft: Draft, decision: Decision) -> bool:
    if draft.note.split() != decision.note.split():
        return False
    if decision.action != Action.CONFIRMED:
        return True
    ticked = {card["provision"] for card in draft.evidence if card["ticked"]}
    cited = set(decision.supports.values_list("provision", flat=True))
    return ticked == cited and set(draft.answer_ids) == set(draft.cell.question.ids_of(decision.answer))

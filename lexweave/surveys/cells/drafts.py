"""What someone has entered for a cell and not yet confirmed."""

from typing import Any

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.revisions import revision_of
from lexweave.surveys.cells.answers import checked_answer
from lexweave.surveys.cells.deciding import read_again
from lexweave.surveys.cells.history import changing, last_step_in
from lexweave.surveys.dates.period_names import known_effective, known_until
from lexweave.surveys.models import Action, Cause, Cell, Coding, Decision, Draft

# The fields that the first drafts did not have.
LATER_FIELDS = ("typed_answer", "period", "effective", "until", "no_such_law", "searches")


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
    sources = [sorted(source.items()) for source in draft.sources]
    # Empty ones are left out, since a browser may still hold the revision that an earlier release gave a draft.
    later = [f"{name}={value}" for name in LATER_FIELDS if (value := getattr(draft, name))]
    return revision_of({"draft": [draft.version, draft.answer_ids, draft.note, evidence, *sources, *later]})


def last_step_by(user: User, cell: Cell, as_coder: bool) -> Decision | Coding | None:
    """One that they made on this cell themselves, and not by a file or by editing the question."""
    if as_coder:
        return cell.codings.filter(coder=user, cause=Cause.REVIEW).last()
    return cell.decisions.filter(made_by=user, cause=Cause.REVIEW).first()


def save_draft(
    cell: Cell, user: User, version: str, revision: str | None = None, as_coder: bool = False, **entered: Any
) -> Draft | None:
    """`revision` is that of the draft which this one builds on. None comes back if the user has confirmed just this.

    `entered` has a draft's other fields. They are not checked, since they may be half typed or of an earlier `version`.
    """
    draft = Draft(cell=cell, user=user, version=version, as_coder=as_coder, **entered)
    cited = {card["provision"] for card in draft.evidence}
    if cell.jurisdiction.provisions.filter(pk__in=cited).count() < len(cited):
        raise InvalidInput(gettext("Cite only provisions of {jurisdiction}.").format(jurisdiction=cell.jurisdiction))
    with changing(cell.question.survey_id):
        cell = read_again(cell)
        step = last_step_by(user, cell, as_coder)
        if step and step.pk > last_step_in(version):
            if _became(draft, step):
                return None
            refusal = gettext("You have decided this cell since you began this draft ({decision}), so it was not kept.")
            raise Conflict(refusal.format(decision=step))
        if stored := cell.drafts.filter(user=user, as_coder=as_coder).first():
            if revision is not None and draft_revision(stored) not in (revision, draft_revision(draft)):
                raise OtherDraft(stored)
            draft.pk = stored.pk
        draft.save()
    return draft


def discard_draft(cell: Cell, user: User, revision: str | None = None, as_coder: bool = False) -> None:
    with changing(cell.question.survey_id):
        if stored := cell.drafts.filter(user=user, as_coder=as_coder).first():
            if revision not in (None, draft_revision(stored)):
                raise OtherDraft(stored)
            stored.delete()


def _became(draft: Draft, step: Decision | Coding) -> bool:
    if draft.note.split() != step.note.split():
        return False
    if step.action == Action.REOPENED:
        return True
    if draft.period and (draft.effective, draft.until) != (known_effective(step), known_until(step)):
        return False
    if _words(draft.sources) != _words(step.sources):
        return False
    if step.action != Action.CONFIRMED:
        return True
    ticked = {card["provision"] for card in draft.evidence if card["ticked"]}
    if ticked != set(step.supports.values_list("provision", flat=True)):
        return False
    question = draft.cell.question
    try:
        return step.answer == checked_answer(
            question, draft.answer_ids if question.has_options else [draft.typed_answer]
        )
    except InvalidInput:
        return False


def _words(sources: list[dict[str, str]]) -> set[str]:
    return {word for source in sources for text in source.values() for word in text.split()}

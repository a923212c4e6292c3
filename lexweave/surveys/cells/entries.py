"""One cell as it is shown for one period: its state, its answer and what that rests on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from lexweave.ml.evidence.proposers import PROPOSERS
from lexweave.ml.text.pinpoints import pinpoint_of_quotation
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import ProperCitation
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.cells.history import version_of
from lexweave.surveys.dates.period_names import dates_row, period_name
from lexweave.surveys.dates.periods import whole_period
from lexweave.surveys.models import Cause, Cell, Chooser, Decision

NOT_APPLICABLE = "not-applicable"
STATES = ("confirmed", "silent", "proposed", "unanswered", NOT_APPLICABLE)
METHODS = {entry.name: entry.summary for entry in PROPOSERS} | {"server": gettext_noop("the answer server")}


class Evidence(NamedTuple):
    provision: Provision
    quote: str
    via: str = ""
    cited_by: str = Chooser.PROGRAM
    quoted_by: str = Chooser.PROGRAM
    # That edition may number its subsections otherwise than the loaded one.
    is_of_other_edition: bool = False
    # Only in a grid that has quotations.
    proper: ProperCitation = ProperCitation("", "")
    stored_pinpoint: str = ""

    @property
    def citation(self) -> str:
        return self.proper.pinpointed(self.pinpoint)

    @property
    def pinpoint(self) -> str:
        if self.stored_pinpoint or not self.quote or self.is_of_other_edition:
            return self.stored_pinpoint
        return pinpoint_of_quotation(self.provision.text, self.quote)


@dataclass
class Entry:
    # As it is during the period that is shown.
    cell: Cell
    state: str
    answer: list[str]
    method: str
    # What the answer rests on comes first. In an open cell the rest of what was found follows.
    evidence: list[Evidence]
    edition: str
    # The one that is shown, as it is stored.
    proposal: dict[str, Any] | None = None

    @property
    def effective(self) -> date | None:
        """For ordering and comparing. To show it use `period_names`, since it may stand in for an unknown day."""
        return self.cell.effective

    @property
    def until(self) -> date | None:
        return self.cell.until

    @property
    def period_name(self) -> str:
        return period_name(self.cell)

    @property
    def is_open(self) -> bool:
        return self.cell.decision is None and self.state != NOT_APPLICABLE

    @property
    def is_waiting(self) -> bool:
        return self.is_open and self.cell.searched_by is None

    @property
    def reopening(self) -> Decision | None:
        return self.cell.latest if self.is_open else None

    @property
    def cited(self) -> list[Evidence]:
        if not self.is_open:
            return self.evidence
        # What was merely nearest is no ground for "no such law".
        return self.evidence[:1] if self.answer and self.searched is None else []

    @property
    def sources(self) -> list[Outside]:
        decision = self.cell.decision
        return [Outside(**source) for source in decision.sources] if decision else []

    @property
    def searched(self) -> list[str] | None:
        """What was searched, if the reviewer said that the code has no such law, or the program proposes so."""
        if self.proposal and (searched := self.proposal.get("searched")):
            return [f"The program searched {searched['sections']:,} sections for: {', '.join(searched['words'])}"]
        return self.cell.decision.searched if self.cell.decision else None

    @property
    def is_by_words_alone(self) -> bool:
        """Whether an open cell's evidence was found without an encoder, by choice or because none could be loaded."""
        return self.is_open and any(found.get("words_alone") for found in self.cell.found)

    @property
    def mappings(self) -> list[Decision]:
        """The edits that the reviewer's decision has been carried through, the earliest first."""
        latest = self.cell.latest
        if not latest or not latest.original:
            return []
        # A decision that a later one cut in two is mapped once for each part.
        steps = list(latest.original.mappings.all())[::-1]
        return [step for step in steps if step.pk <= latest.pk and whole_period(step).overlaps(whole_period(latest))]

    @property
    def is_kept_unmapped(self) -> bool:
        """Earlier releases kept answers through a rewording, and no step leads from their words to today's."""
        latest = self.cell.latest
        return bool(self.cell.decision and latest and latest.question != self.cell.question.text)

    @property
    def mapped_by(self) -> str:
        return ", ".join(dict.fromkeys(str(step.made_by) for step in self.mappings))

    @property
    def note(self) -> str:
        step = self.cell.decision or self.cell.latest
        return step.note if step else ""

    @property
    def outdated(self) -> str:
        """Why the last answer that a person gave is not one to the law as it is loaded now."""
        if self.reopening and self.reopening.cause == Cause.AMENDMENT:
            return self.reopening.note
        if (decision := self.cell.decision) and decision.other_edition:
            return f"The answer is of edition {decision.other_edition}, and was not checked against the one loaded."
        return ""

    @property
    def proposer(self) -> str:
        return METHODS.get(self.method, "")

    def as_row(self) -> dict[str, Any]:
        cell, decision = self.cell, self.cell.decision
        return {
            "question": cell.question.key,
            "jurisdiction": cell.jurisdiction.key,
            "answer": self.answer or None,
            "evidence": [cited.provision.key for cited in self.evidence],
            "state": self.state,
            "method": self.method or None,
            "quotes": [cited.quote for cited in self.evidence],
            "pinpoints": [cited.pinpoint for cited in self.evidence],
            "citations": [cited.citation for cited in self.evidence],
            "edition": self.edition,
            "note": self.note,
            "user": str(decision.made_by) if decision and decision.made_by else None,
            "pk": cell.pk,
            "version": version_of(cell),
            "answer_ids": cell.question.ids_of(self.answer),
            "cited_by": [str(cited.cited_by) for cited in self.evidence],
            "quoted_by": [str(cited.quoted_by) if cited.quote else None for cited in self.evidence],
            "given": _step_row(decision) if decision and not self.is_kept_unmapped else None,
            "mappings": [_step_row(step) for step in self.mappings],
            "outdated": self.outdated,
            **dates_row(cell),
            "sources": [source._asdict() for source in self.sources],
            "searched": self.searched,
            "model": (self.proposal or {}).get("model") or None,
            "words_alone": self.is_by_words_alone,
        }


def _step_row(step: Decision) -> dict[str, Any]:
    return {"user": str(step.made_by or "") or None, "question": step.question, "answer": step.answer}


def counts_of(entries: Iterable[Entry]) -> dict[str, int]:
    return counts_by_state(entry.state for entry in entries)


def counts_by_state(states: Iterable[str]) -> dict[str, int]:
    """Cells that are not applicable are counted only where there are some, since most surveys have none."""
    counts = Counter(states)
    return {state: counts[state] for state in STATES if state != NOT_APPLICABLE or counts[state]}

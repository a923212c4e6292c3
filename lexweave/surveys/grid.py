"""A survey's cells as everything shows them: pages, figures, exports and the API."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from lexweave.ml.evidence.proposers import PROPOSERS
from lexweave.ml.text.pinpoints import pinpoint_of_quotation
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.proper_citations import ProperCitation, citations_of
from lexweave.surveys.citing import Outside
from lexweave.surveys.history import settled, version_of
from lexweave.surveys.models import Cause, Cell, Chooser, Decision, Question, Survey

STATES = ("confirmed", "silent", "proposed", "unanswered")
METHODS = {entry.name: entry.summary for entry in PROPOSERS} | {"server": gettext_noop("the answer server")}
# A method is no longer shown once reviewers have agreed with less of it, on a question or in the whole survey.
LEAST_AGREED, CHECKS_OF_QUESTION, CHECKS_OF_SURVEY = 0.7, 5, 10
NAMED_EDITIONS = 4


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


class Record(NamedTuple):
    checked: int
    agreed: int

    def fails(self, least_checks: int) -> bool:
        return self.checked >= least_checks and self.agreed < LEAST_AGREED * self.checked


@dataclass
class Entry:
    cell: Cell
    state: str
    answer: list[str]
    method: str
    # What the answer rests on comes first. In an open cell the rest of what was found follows.
    evidence: list[Evidence]
    edition: str

    @property
    def is_open(self) -> bool:
        return self.cell.decision is None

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
        return self.evidence[:1] if self.answer else []

    @property
    def sources(self) -> list[Outside]:
        decision = self.cell.decision
        return [Outside(**source) for source in decision.sources] if decision else []

    @property
    def searched(self) -> list[str] | None:
        """What was searched, if the reviewer said that the code has no such law."""
        return self.cell.decision.searched if self.cell.decision else None

    @property
    def mappings(self) -> list[Decision]:
        """The edits that the reviewer's decision has been carried through, the earliest first."""
        latest = self.cell.latest
        return list(latest.original.mappings.all())[::-1] if latest and latest.original else []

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
            "evidence": [own.provision.key for own in self.evidence],
            "state": self.state,
            "method": self.method or None,
            "quotes": [own.quote for own in self.evidence],
            "pinpoints": [cited.pinpoint for cited in self.evidence],
            "citations": [cited.citation for cited in self.evidence],
            "edition": self.edition,
            "note": self.note,
            "user": str(decision.made_by) if decision else None,
            "pk": cell.pk,
            "version": version_of(cell),
            "answer_ids": cell.question.ids_of(self.answer),
            "cited_by": [str(cited.cited_by) for cited in self.evidence],
            "quoted_by": [str(cited.quoted_by) if cited.quote else None for cited in self.evidence],
            "given": _step_row(decision) if decision and not self.is_kept_unmapped else None,
            "mappings": [_step_row(step) for step in self.mappings],
            "outdated": self.outdated,
        }


class Grid:
    """`questions` narrows it. Without `quotes` it reads no statute's text, and those of open cells are empty."""

    def __init__(self, survey: Survey, questions: Sequence[Question] | None = None, quotes: bool = False) -> None:
        self.survey, self.jurisdictions = survey, survey.selection.jurisdictions
        self.questions = list(survey.questions.filter(retired=False) if questions is None else questions)
        self.editions = editions_in_scope(survey)
        self.records = _records(survey)
        cells = Cell.objects.filter(question__in=self.questions, jurisdiction__in=self.jurisdictions)
        cells = cells.select_related("question", "jurisdiction", "latest__made_by", "latest__original__made_by")
        listed = cells.prefetch_related(
            "latest__supports", "latest__original__supports", "latest__original__mappings__made_by"
        )
        rests_on = {cell: self._rests_on(cell) for cell in listed}
        provisions = Provision.objects.select_related("edition", "code__jurisdiction")
        provisions = provisions if quotes else provisions.defer("text")
        wanted = {own["provision"] for _, rows in rests_on.values() for own in (rows if quotes else rows[:1])}
        wanted |= {own.provision_id for cell in listed if cell.decision for own in cell.decision.supports.all()}
        self._provisions = {own.pk: own for chunk in chunks(wanted) for own in provisions.filter(pk__in=chunk)}
        self._quotes = quotes
        self._citations = citations_of(self._provisions.values()) if quotes else {}
        self._entries = {
            (cell.question_id, cell.jurisdiction_id): self._entry(cell, *rests_on[cell]) for cell in listed
        }

    def column(self, question: Question) -> list[Entry]:
        return [self._entries[question.pk, place.pk] for place in self.jurisdictions]

    def row(self, place: Jurisdiction) -> list[Entry]:
        return [self._entries[question.pk, place.pk] for question in self.questions]

    @property
    def entries(self) -> list[Entry]:
        return [entry for question in self.questions for entry in self.column(question)]

    @property
    def rows(self) -> list[tuple[Jurisdiction, str, list[Entry]]]:
        return [(place, self.editions[place.pk], self.row(place)) for place in self.jurisdictions]

    @property
    def counts(self) -> dict[str, int]:
        return counts_of(self.entries)

    def is_withheld(self, method: str, question: int | None = None) -> bool:
        overall, own = (self.records.get((method, key), Record(0, 0)) for key in (None, question or 0))
        return overall.fails(CHECKS_OF_SURVEY) or own.fails(CHECKS_OF_QUESTION)

    def _rests_on(self, cell: Cell) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
        """The proposal that is shown, and what was found, with that proposal's words first."""
        if cell.decision:
            return None, []
        shown = next((own for own in cell.proposals if not self.is_withheld(own["method"], cell.question_id)), None)
        others = [own for own in cell.found if not shown or own["provision"] != shown["provision"]]
        return shown, [shown, *others] if shown else others

    def _entry(self, cell: Cell, proposal: dict[str, Any] | None, found: list[dict[str, Any]]) -> Entry:
        if decision := cell.decision:
            evidence = [
                Evidence(
                    self._provisions[cited.provision_id],
                    cited.quote,
                    "",
                    cited.cited_by,
                    cited.quoted_by,
                    bool(decision.other_edition),
                    stored_pinpoint=cited.pinpoint,
                )
                for cited in decision.supports.all()
            ]
            entry = Entry(cell, decision.action, cell.answer, "", evidence, decision.other_edition)
        else:
            evidence = [
                Evidence(provision, provision.text[slice(*own["span"])] if self._quotes else "", own.get("via", ""))
                for own in found
                if (provision := self._provisions.get(own["provision"]))
            ]
            answer, method = (proposal["answer"], proposal["method"]) if proposal else ([], "")
            entry = Entry(cell, "proposed" if proposal else "unanswered", answer, method, evidence, "")
        if self._quotes:
            entry.evidence = [cited._replace(proper=self._citations[cited.provision.pk]) for cited in evidence]
        cited = edition_names(own.provision.edition for own in entry.cited)
        entry.edition = entry.edition or cited or self.editions[cell.jurisdiction_id]
        return entry


def _step_row(step: Decision) -> dict[str, Any]:
    return {"user": str(step.made_by), "question": step.question, "answer": step.answer}


def counts_of(entries: Iterable[Entry]) -> dict[str, int]:
    counts = Counter(entry.state for entry in entries)
    return {state: counts[state] for state in STATES}


def edition_names(editions: Iterable[Edition]) -> str:
    names = list(dict.fromkeys(map(_edition_name, editions)))
    more = len(names) - NAMED_EDITIONS
    return "; ".join(names[:NAMED_EDITIONS]) + (f" and {more} more" if more > 0 else "")


def _edition_name(edition: Edition) -> str:
    if edition.label:
        return edition.label
    if edition.is_dated:
        return str(edition.effective or edition.starts.year)
    return f"undated, imported {edition.imported_at:%Y-%m-%d}"


def editions_in_scope(survey: Survey) -> dict[int, str]:
    """By jurisdiction: the last import of each code, or that of each chosen subtree."""
    parts, editions = survey.selection.parts, defaultdict(list)
    whole = Edition.objects.filter(code__jurisdiction__in=[part.jurisdiction for part in parts if not part.root])
    for edition in {own.code_id: own for own in whole.select_related("code").in_order()}.values():
        editions[edition.code.jurisdiction_id].append(edition)
    for root in (part.root for part in parts if part.root):
        editions[root.jurisdiction_id].append(root.edition)
    return {part.jurisdiction.pk: edition_names(editions[part.jurisdiction.pk]) for part in parts}


def _records(survey: Survey) -> dict[tuple[str, int | None], Record]:
    """How reviewers judged each method, by question and, under None, in all."""
    verdicts = defaultdict(list)
    standing = settled(Cell.objects.filter(question__survey=survey))
    for question, answer, proposed in standing.values_list("question", "latest__answer", "latest__proposed"):
        for method, own in proposed.items():
            for key in (question, None):
                verdicts[method, key].append(set(own) == set(answer))
    return {key: Record(len(own), sum(own)) for key, own in verdicts.items()}

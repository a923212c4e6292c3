"""A survey's cells as everything shows them: pages, figures, exports and the API."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import QuerySet, prefetch_related_objects

from lexweave.accounts.models import User
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.answers import ancestors, applies, with_parents
from lexweave.surveys.cells.cited_law import CitedLaw
from lexweave.surveys.cells.entries import METHODS, NOT_APPLICABLE, STATES, Entry, Evidence, counts_of
from lexweave.surveys.dates.editions import ScopeEditions, edition_names, editions_in_scope
from lexweave.surveys.dates.periods import Period, during, period_on, periods_from
from lexweave.surveys.evidence.records import Records, is_withheld, records_of, shown_proposal
from lexweave.surveys.models import Cell, Decision, Question, Survey

__all__ = ["METHODS", "STATES", "Entry", "Evidence", "Grid", "counts_of", "edition_names", "editions_in_scope"]

# What an entry reads of a reviewer's decision.
DECISION_PARTS = ("supports",)
# Fewer than the values that SQLite takes in one query.
STEPS_AT_ONCE = 30_000


class Grid:
    """Each cell as it is on the day `as_of`, or else in its last period. `questions` and `jurisdictions` narrow it.

    Without `quotes` it reads no statute's text, and those of open cells are empty. With `all_periods` it has
    `periods`, and gives the `row_on` any day without a further query.
    """

    def __init__(
        self,
        survey: Survey,
        questions: Sequence[Question] | None = None,
        quotes: bool = False,
        as_of: date | None = None,
        *,
        jurisdictions: Sequence[Jurisdiction] | None = None,
        all_periods: bool = False,
    ) -> None:
        self.survey = survey
        self.as_of = as_of
        self.jurisdictions = list(survey.selection.jurisdictions if jurisdictions is None else jurisdictions)
        self.questions = list(survey.questions.filter(retired=False) if questions is None else questions)
        self._scope = ScopeEditions(survey)
        self.editions = self._scope.on(as_of)
        # A parent's answer says whether a question applies, so it is read even if it is not shown.
        lines = ([*ancestors(question), question] for question in with_parents(self.questions))
        self._asked = {question.pk: question for line in lines for question in line}
        # By cell. It is empty unless there is a day or `all_periods`.
        self.periods: dict[int, list[Period]] = {}
        self._copies: dict[tuple[int, date | None], Cell] = {}
        self._cells = self._read_cells(with_periods=all_periods or as_of is not None)
        cells = list(self._cells.values())
        if all_periods:
            shown = [self._on(cell, period.first_day) for cell in cells for period in self.periods[cell.pk]]
        else:
            shown = [self._on(cell, as_of) for cell in cells]
        _read_decisions(shown)
        maybe_open = [cell for cell in cells if cell.decision is None or self.periods]
        found = [row for cell in maybe_open for row in (*cell.proposals, *(cell.found if quotes else cell.found[:1]))]
        found_pks = {row["provision"] for row in found} - {None}
        self._law = CitedLaw(shown, found_pks, quotes)
        self._entries = {
            (entry.cell.question_id, jurisdiction.pk): entry
            for jurisdiction in self.jurisdictions
            for entry in self.row_on(jurisdiction, as_of)
        }

    def column(self, question: Question) -> list[Entry]:
        return [self._entries[question.pk, jurisdiction.pk] for jurisdiction in self.jurisdictions]

    def row(self, jurisdiction: Jurisdiction) -> list[Entry]:
        return [self._entries[question.pk, jurisdiction.pk] for question in self.questions]

    def row_on(self, jurisdiction: Jurisdiction, day: date | None) -> list[Entry]:
        cells = {pk: self._on(self._cells[pk, jurisdiction.pk], day) for pk in self._asked}
        answers = {pk: cell.answer for pk, cell in cells.items() if cell.decision}
        return [
            Entry(during(cells[question.pk], None), NOT_APPLICABLE, [], "", [], self._scope.on(day)[jurisdiction.pk])
            if applies(question, answers) is False
            else self._entry(cells[question.pk], day)
            for question in self.questions
        ]

    def timelines(self, jurisdiction: Jurisdiction) -> list[list[Period]]:
        """The periods of its cells there, and of their parents'."""
        return [self.periods[self._cells[pk, jurisdiction.pk].pk] for pk in self._asked]

    @property
    def entries(self) -> list[Entry]:
        return [entry for question in self.questions for entry in self.column(question)]

    @property
    def rows(self) -> list[tuple[Jurisdiction, str, list[Entry]]]:
        return [(each, self.editions[each.pk], self.row(each)) for each in self.jurisdictions]

    @property
    def counts(self) -> dict[str, int]:
        return counts_of(self.entries)

    @cached_property
    def records(self) -> Records:
        return records_of(self.survey)

    def is_withheld(self, method: str, question: int | None = None) -> bool:
        return is_withheld(self.records, method, question)

    def _read_cells(self, with_periods: bool) -> dict[tuple[int, int], Cell]:
        jurisdictions = {jurisdiction.pk: jurisdiction for jurisdiction in self.jurisdictions}
        wanted = Cell.objects.filter(question__in=list(self._asked), jurisdiction__in=list(jurisdictions))
        cells = list(wanted if with_periods else wanted.select_related("latest"))
        for cell in cells:
            cell.question = self._asked[cell.question_id]
            cell.jurisdiction = jurisdictions[cell.jurisdiction_id]
        if with_periods:
            self._read_periods(cells, Decision.objects.filter(cell__in=wanted))
        else:
            prefetch_related_objects(
                [cell.latest for cell in cells if cell.latest and cell.latest.original_id], "original"
            )
        return {(cell.question_id, cell.jurisdiction_id): cell for cell in cells}

    def _read_periods(self, cells: Sequence[Cell], steps: QuerySet[Decision]) -> None:
        by_pk = {step.pk: step for step in steps.order_by("pk")}
        by_cell = defaultdict(list)
        for step in by_pk.values():
            by_cell[step.cell_id].append(step)
            if step.original_id:
                step.original = by_pk[step.original_id]
        for cell in cells:
            # A step that was added after the cell was read would not be the one that its version names.
            periods = periods_from(step for step in by_cell[cell.pk] if step.pk <= cell.last_step)
            self.periods[cell.pk] = periods
            cell.latest = periods[-1].step if periods else None

    def _on(self, cell: Cell, day: date | None) -> Cell:
        if day is None:
            return cell
        period = period_on(self.periods[cell.pk], day)
        key = cell.pk, period.first_day if period else None
        if key not in self._copies:
            self._copies[key] = during(cell, period)
        return self._copies[key]

    def _rests_on(self, cell: Cell) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
        """The proposal that is shown, and what was found, with that proposal's words first."""
        shown = shown_proposal(self.records, cell.proposals, cell.question_id) if cell.proposals else None
        others = [found for found in cell.found if not shown or found["provision"] != shown["provision"]]
        return shown, [shown, *others] if shown else others

    def _entry(self, cell: Cell, day: date | None) -> Entry:
        # A row with no beginning is asked for on the first day there is, but is of the law at its end.
        day = cell.until if day in (None, date.min) else day
        if decision := cell.decision:
            entry = Entry(cell, decision.action, cell.answer, "", self._law.cited(cell), decision.other_edition)
            if entry.answer and not entry.evidence and decision.searched is None:
                # It rests on no loaded law, so it is of no edition, least of all one imported since.
                return entry
        elif day and day < self._scope.latest_since.get(cell.jurisdiction_id, date.min):
            # Only the latest law is searched, and what was found there is no evidence of an earlier day's.
            entry = Entry(cell, "unanswered", [], "", [], "")
        else:
            proposal, found = self._rests_on(cell)
            if cell.latest is None and day and any(period.first_day > day for period in self.periods.get(cell.pk, ())):
                # A person has dated the answer later, so what today's words suggest did not hold then.
                proposal = None
            candidates = (self._law.found(row["provision"], row["span"], row.get("via", "")) for row in found)
            evidence = [candidate for candidate in candidates if candidate]
            answer, method = (proposal["answer"], proposal["method"]) if proposal else ([], "")
            entry = Entry(cell, "proposed" if proposal else "unanswered", answer, method, evidence, "", proposal)
        cited = edition_names(evidence.provision.edition for evidence in entry.cited)
        entry.edition = entry.edition or cited or self._scope.on(day)[cell.jurisdiction_id]
        return entry


def _read_decisions(cells: Sequence[Cell]) -> None:
    steps = [cell.latest for cell in cells if cell.latest]
    originals = [step.original for step in steps if step.original]
    users = User.objects.in_bulk({step.made_by_id for step in [*steps, *originals]} - {None})
    for step in [*steps, *originals]:
        step.made_by = users.get(step.made_by_id)
    for chunk in chunks((cell.decision for cell in cells if cell.decision), STEPS_AT_ONCE):
        prefetch_related_objects(chunk, *DECISION_PARTS)
    for chunk in chunks(originals, STEPS_AT_ONCE):
        prefetch_related_objects(chunk, "mappings__made_by")

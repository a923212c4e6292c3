"""Checking a file's answers against a survey, before any is stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import AnswerRow
from lexweave.statutes.lookup import chunks
from lexweave.surveys.cells.answers import checked_answer
from lexweave.surveys.cells.citing import Cited, Outside, checked_sources
from lexweave.surveys.cells.deciding import checked_decision
from lexweave.surveys.dates.dating import law_day
from lexweave.surveys.dates.editions import ScopeEditions, edition_names
from lexweave.surveys.dates.period_names import period_name
from lexweave.surveys.dates.periods import Period, during, period_on, periods_of
from lexweave.surveys.importing.authorship import keep_as_given, words_of
from lexweave.surveys.importing.named import Named, as_on_day, without_implied_pinpoints
from lexweave.surveys.importing.overlaps import ended_by_next, gives_way, is_same_period, overlapped
from lexweave.surveys.models import Action, Cause, Cell, Decision, Support, Survey


class CheckedAnswer(NamedTuple):
    row: AnswerRow
    decision: Decision
    supports: list[Support]
    # The cell's last step and the revisions of its question and jurisdiction, as they were checked.
    version: tuple[int, int, int]
    replaces: bool
    # The period that the row repeats with an earlier end. Its days after that end become unanswered.
    shortens: Period | None = None


class Checker:
    def __init__(self, survey: Survey, rows: Sequence[AnswerRow], replace: bool) -> None:
        self.replace = replace
        self.editions = ScopeEditions(survey)
        self.named = Named(survey, rows)
        self.periods = periods_of(self.named.cells.values())
        self.supports: dict[int, list[Support]] = defaultdict(list)
        steps = (period.step for periods in self.periods.values() for period in periods)
        for chunk in chunks({step.original_id or step.pk for step in steps}):
            for support in Support.objects.filter(decision__in=chunk):
                self.supports[support.decision_id].append(support)

    def check(self, row: AnswerRow, file_runs_on: bool, ends_answer: bool) -> CheckedAnswer | None:
        """None if the cell says that already. A row without dates is about the cell's last period.

        `ends_answer` if the row's last day is that of its answer, and not only the last that the file covers.
        """
        if row.state not in (Action.CONFIRMED, Action.SILENT):
            raise InvalidInput(
                gettext("The state is confirmed, silent, proposed or unanswered, not {state!r}.").format(
                    state=row.state
                )
            )
        cell = self.named.cell(row)
        periods = self.periods[cell.pk]
        evidence = self.named.evidence(cell, row)
        shortens = None
        if row.effective or row.until:
            ended = ended_by_next(row, periods)
            touched = overlapped(ended, periods)
            agreeing = [period for period in touched if self._says(during(cell, period), row, evidence)]
            against = [period for period in touched if period not in agreeing]
            against = [period for period in against if not gives_way(period, row, file_runs_on)]
            if same := next((period for period in agreeing if is_same_period(ended, period)), None):
                if not (ends_answer and same.last_day > (row.until or date.max)):
                    return None
                shortens, against = same, [same]
            row = row if against else ended
            cell = during(cell, period_on(periods, row.effective) if row.effective and against else None)
        elif self._says(cell, row, evidence):
            return None
        else:
            against = periods[-1:]
        if against and not self.replace:
            raise _contradiction(cell, against[0])
        decision, supports = self._decision(cell, row, evidence)
        version = (cell.last_step, cell.question.revision, cell.jurisdiction.revision)
        replaces = any(not period.is_open for period in against)
        return CheckedAnswer(row, decision, supports, version, replaces, shortens)

    def _decision(self, cell: Cell, row: AnswerRow, evidence: list[Cited]) -> tuple[Decision, list[Support]]:
        day = law_day(self.periods[cell.pk], row.until if row.effective or row.until else cell.until)
        in_period = as_on_day(evidence, day)
        decision, supports = checked_decision(
            cell,
            row.state,
            row.answer_for(cell.question.has_options),
            without_implied_pinpoints(evidence if in_period is None else in_period),
            row.note,
            sources=[Outside(*source) for source in row.sources],
            searched=row.searched,
            from_file=True,
            effective=row.effective,
            until=row.until,
        )
        if row.effective or row.until:
            decision.effective_dating = row.effective_dating
            decision.until_dating = row.until_dating
        decision.cause = Cause.FILE
        if in_period is None:
            # The provisions are known, but their words of today must not pass for those of that period.
            decision.other_edition = f"in force on {day}"
        else:
            loaded = edition_names(cited.provision.edition for cited in in_period)
            decision.other_edition = self._other_edition(row, loaded or self.editions.on(day)[cell.jurisdiction_id])
        keep_as_given(decision, row)
        return decision, supports

    def _says(self, cell: Cell, row: AnswerRow, evidence: Sequence[Cited]) -> bool:
        if (decision := cell.decision) is None or decision.action != row.state:
            return False
        if row.note.strip() not in ("", decision.note) or row.searched not in (None, tuple(decision.searched or ())):
            return False
        if row.sources and checked_sources([Outside(*source) for source in row.sources]) != decision.sources:
            return False
        supports = self.supports[decision.pk]
        stored = [(support.provision_id, support.quote if row.quotes else "") for support in supports]
        if stored != [(cited.provision.pk, cited.quote) for cited in evidence]:
            return False
        for support, cited in zip(supports, evidence, strict=True):
            if cited.pinpoint and (support.pinpoint or not support.quote) and cited.pinpoint != support.pinpoint:
                return False
        answer = row.answer_for(cell.question.has_options)
        if answer and not cell.question.has_options:
            return checked_answer(cell.question, answer) == cell.answer
        if words_of(answer) == words_of(cell.answer):
            return True
        # An export from before an edit has the same decision in its earlier words.
        given = row.given
        if given is None or (given.question, list(given.answer)) != (decision.question, decision.answer):
            return False
        return words_of(answer) == words_of([given, *row.mappings][-1].answer)

    def _other_edition(self, row: AnswerRow, loaded: str) -> str:
        if row.edition in ("", loaded):
            return ""
        if not self.replace:
            raise Conflict(
                gettext(
                    "The answer is of edition {edition}, not {loaded}. Leave the row out, or ask to replace."
                ).format(edition=row.edition, loaded=loaded)
            )
        return row.edition


def _contradiction(cell: Cell, period: Period) -> Conflict:
    decided = f"{period.step}, {period_name(period)}" if period.effective or period.until else period.step
    refusal = gettext("{cell} was decided otherwise here ({latest}). Leave the row out, or ask to replace.")
    return Conflict(refusal.format(cell=cell, latest=decided))

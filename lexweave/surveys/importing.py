"""Loading answers that people confirmed elsewhere, or in an export of a survey."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace as replaced
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput, LexweaveError, NotFound
from lexweave.formats.counts import Counts
from lexweave.formats.record import clean_name
from lexweave.formats.surveys import AnswerRow
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.text.quotations import locate
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks, jurisdictions_by_name
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.surveys.citing import Cited, cited_by_id
from lexweave.surveys.deciding import checked_decision, store_decisions
from lexweave.surveys.grid import edition_names, editions_in_scope
from lexweave.surveys.history import new_step, record
from lexweave.surveys.models import Action, Cause, Cell, Decision, Support, Survey
from lexweave.surveys.typed_evidence import ids_cited


class _Answer(NamedTuple):
    """A row that has passed its checks."""

    row: AnswerRow
    reviewer: str
    decision: Decision
    supports: list[Support]
    # The cell's latest step and the revisions of its question and jurisdiction, as they were checked.
    version: tuple[int | None, int, int]
    replaces: bool


def import_answers(
    survey: Survey, rows: Sequence[AnswerRow], user: str = "", replace: bool = False, monitor: Monitor = SILENT
) -> Counts:
    """Proposed and unanswered rows are skipped, and so is a row whose cell changes while the file is imported. Only
    with `replace` may a row overrule a cell's history, or be of another edition than the one that is loaded."""
    decided = [row for row in rows if row.state not in ("proposed", "unanswered")]
    counts = Counts(skipped=len(rows) - len(decided))
    checker = _Checker(survey, decided, replace)
    answers = []
    for row in decided:
        try:
            answer = checker.check(row, row.user or user)
        except LexweaveError as error:
            raise InvalidInput(f"{row.where}: {error}") from error
        if answer:
            answers.append(answer)
        else:
            counts.unchanged += 1
    names = {answer.reviewer for answer in answers} | {step.user for answer in answers for step in answer.row.mappings}
    users = {name: user_for_import(name) for name in sorted(names)}
    for written in write_in_batches(answers, lambda batch: _write(survey, batch, users, monitor), monitor):
        counts += written
    return counts


class _Checker:
    """It reads all that the rows name at the start, so that checking one makes no query, unless it has citations."""

    def __init__(self, survey: Survey, rows: Sequence[AnswerRow], replace: bool) -> None:
        self.survey = survey
        self.replace = replace
        self.editions = editions_in_scope(survey)
        # The revisions are read before the law, so that an import in between shows as a change.
        self.jurisdictions = jurisdictions_by_name()
        by_pk = {jurisdiction.pk: jurisdiction for jurisdiction in self.jurisdictions.values()}
        named = {row.question.casefold() for row in rows}
        questions = {question.pk: question for question in survey.questions.all() if question.key.casefold() in named}
        self.cells: dict[tuple[str, int], Cell] = {}
        cells = Cell.objects.filter(question__in=list(questions), jurisdiction__in=list(by_pk))
        for cell in cells.select_related("latest__original").defer("found"):
            cell.question = questions[cell.question_id]
            cell.jurisdiction = by_pk[cell.jurisdiction_id]
            self.cells[cell.question.key.casefold(), cell.jurisdiction_id] = cell
        self.supports: dict[int, list[Support]] = defaultdict(list)
        for chunk in chunks(cell.decision.pk for cell in self.cells.values() if cell.decision):
            for support in Support.objects.filter(decision__in=chunk):
                self.supports[support.decision_id].append(support)
        self.provisions = self._provisions_cited_by(rows)
        self.citations: dict[tuple[int, str], list[str]] = {}

    def check(self, row: AnswerRow, user: str) -> _Answer | None:
        """None if the cell says that already."""
        if row.state not in (Action.CONFIRMED, Action.SILENT):
            raise InvalidInput(
                gettext("The state is confirmed, silent, proposed or unanswered, not {state!r}.").format(
                    state=row.state
                )
            )
        if not user:
            raise InvalidInput(gettext('Say who confirmed it, with a "user" in the row or for the whole file.'))
        cell = self._cell(row)
        row = self._with_ids(row, cell.jurisdiction)
        provisions = self.provisions[cell.jurisdiction_id]
        evidence = cited_by_id(cell, row.evidence, row.quotes, row.cited_by, row.quoted_by, provisions)
        if self._says_already(cell, row, evidence):
            return None
        if not self.replace and cell.latest:
            raise Conflict(
                gettext("{cell} was decided otherwise here ({latest}). Leave the row out, or ask to replace.").format(
                    cell=cell, latest=cell.latest
                )
            )
        decision, supports = checked_decision(cell, row.state, row.answer, evidence, row.note)
        decision.cause = Cause.FILE
        decision.other_edition = self._other_edition(cell, row, evidence)
        _keep_as_given(decision, row)
        version = (cell.last_step, cell.question.revision, cell.jurisdiction.revision)
        return _Answer(row, clean_name(user, "user name"), decision, supports, version, cell.decision is not None)

    def _with_ids(self, row: AnswerRow, jurisdiction: Jurisdiction) -> AnswerRow:
        """Each provision of a list has the list's choosers, and its quotation if that stands in it."""
        provisions = self.provisions[jurisdiction.pk]
        beside = (row.quotes, row.cited_by, row.quoted_by)
        if any(column and len(column) != len(row.evidence) for column in beside):
            # `cited_by_id` refuses the row, and says why.
            return replaced(row, evidence=tuple(self._ids(entry, jurisdiction)[0] for entry in row.evidence))
        entries: list[tuple[str, int]] = []
        quotes: list[str] = []
        for index, entry in enumerate(row.evidence):
            ids = self._ids(entry, jurisdiction)
            quote = row.quotes[index] if row.quotes else ""
            quoted = [id for id in ids if len(ids) > 1 and quote and locate(quote, provisions[id].text)] or ids
            for id in ids:
                is_repeated = any(id == earlier for earlier, _ in entries)
                if not is_repeated or (quote and id in quoted):
                    entries.append((id, index))
                    quotes.append(quote if id in quoted else "")
        return replaced(
            row,
            evidence=tuple(id for id, _ in entries),
            quotes=tuple(quotes) if row.quotes else (),
            cited_by=tuple(row.cited_by[index] for _, index in entries if row.cited_by),
            quoted_by=tuple(row.quoted_by[index] for _, index in entries if row.quoted_by),
        )

    def _ids(self, entry: str, jurisdiction: Jurisdiction) -> list[str]:
        provisions = self.provisions[jurisdiction.pk]
        if entry in provisions:
            return [entry]
        if (jurisdiction.pk, entry) not in self.citations:
            ids = self.citations[jurisdiction.pk, entry] = ids_cited(entry, jurisdiction)
            for chunk in chunks(ids):
                cited = jurisdiction.provisions.filter(key__in=chunk).select_related("edition")
                provisions.update({provision.key: provision for provision in cited})
        return self.citations[jurisdiction.pk, entry]

    def _provisions_cited_by(self, rows: Sequence[AnswerRow]) -> dict[int, dict[str, Provision]]:
        ids: dict[int, set[str]] = defaultdict(set)
        for row in rows:
            if jurisdiction := self.jurisdictions.get(name_key(row.jurisdiction)):
                ids[jurisdiction.pk].update(row.evidence)
        provisions = Provision.objects.select_related("edition")
        return {
            pk: {
                provision.key: provision
                for chunk in chunks(keys)
                for provision in provisions.filter(jurisdiction=pk, key__in=chunk)
            }
            for pk, keys in ids.items()
        }

    def _cell(self, row: AnswerRow) -> Cell:
        if (jurisdiction := self.jurisdictions.get(name_key(row.jurisdiction))) is None:
            raise NotFound(gettext("There is no jurisdiction {key!r}.").format(key=row.jurisdiction))
        if cell := self.cells.get((row.question.casefold(), jurisdiction.pk)):
            return cell
        raise NotFound(
            gettext("{survey} does not ask {question!r} of {jurisdiction}.").format(
                survey=self.survey, question=row.question, jurisdiction=row.jurisdiction
            )
        )

    def _says_already(self, cell: Cell, row: AnswerRow, evidence: Sequence[Cited]) -> bool:
        if (decision := cell.decision) is None or decision.action != row.state or row.note not in ("", decision.note):
            return False
        stored = [(support.provision_id, support.quote if row.quotes else "") for support in self.supports[decision.pk]]
        if stored != [(cited.provision.pk, cited.quote) for cited in evidence]:
            return False
        if _words(row.answer) == _words(cell.answer):
            return True
        # An export from before an edit has the same decision in its earlier words.
        given = row.given
        if given is None or (given.question, list(given.answer)) != (decision.question, decision.answer):
            return False
        return _words(row.answer) == _words([given, *row.mappings][-1].answer)

    def _other_edition(self, cell: Cell, row: AnswerRow, evidence: Sequence[Cited]) -> str:
        loaded = edition_names(cited.provision.edition for cited in evidence) or self.editions.get(cell.jurisdiction_id)
        if row.edition in ("", loaded):
            return ""
        if not self.replace:
            raise Conflict(
                gettext(
                    "The answer is of edition {edition}, not {loaded}. Leave the row out, or ask to replace."
                ).format(edition=row.edition, loaded=loaded)
            )
        return row.edition


def _words(answer: Sequence[str]) -> set[str]:
    return {option.casefold() for option in answer}


def _keep_as_given(decision: Decision, row: AnswerRow) -> None:
    """An export says what its reviewer was asked and answered, and nothing else may be put into their name."""
    if row.given is None:
        if row.mappings:
            raise InvalidInput(gettext('A row with "mappings" must say what was "given".'))
        return
    last = [row.given, *row.mappings][-1]
    if last.question != decision.question:
        raise Conflict(
            gettext("The answer was given to another wording of the question ({question}). Leave the row out.").format(
                question=last.question
            )
        )
    if row.mappings:
        if _words(last.answer) != _words(decision.answer):
            raise InvalidInput(gettext('The answer is not the one that the last of its "mappings" gave.'))
        decision.question = row.given.question
        decision.answer = list(row.given.answer)


def _write(survey: Survey, batch: Sequence[_Answer], users: Mapping[str, User], monitor: Monitor) -> Counts:
    lock(Lock.SURVEY, survey.pk)
    cells = Cell.objects.filter(pk__in=[answer.decision.cell_id for answer in batch])
    versions = {
        pk: tuple(version)
        for pk, *version in cells.values_list("pk", "last_step", "question__revision", "jurisdiction__revision")
    }
    unchanged = []
    for answer in batch:
        if versions.get(answer.decision.cell_id) == answer.version:
            answer.decision.made_by = users[answer.reviewer]
            unchanged.append(answer)
        else:
            monitor.log(f"{answer.row.where}: skipped, because {answer.decision.cell} has changed meanwhile.")
    store_decisions([(answer.decision, answer.supports) for answer in unchanged])
    record([step for answer in unchanged for step in _mappings(answer, users)])
    changed = sum(answer.replaces for answer in unchanged)
    return Counts(added=len(unchanged) - changed, changed=changed, skipped=len(batch) - len(unchanged))


def _mappings(answer: _Answer, users: Mapping[str, User]) -> list[Decision]:
    original = answer.decision
    steps = [
        new_step(
            original.cell,
            Action.MAPPED,
            question=step.question,
            answer=list(step.answer),
            proposed=original.proposed,
            original=original,
            cause=Cause.FILE,
            made_by=users[step.user],
        )
        for step in answer.row.mappings
    ]
    if steps:
        # Everything else reads the latest step, so it must spell the options as the question does.
        chosen = _words(steps[-1].answer)
        steps[-1].answer = [option for option in original.cell.question.options if option.casefold() in chosen]
    return steps

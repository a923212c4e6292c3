"""Storing the answers of a file. Nothing is stored unless every row has passed its checks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.accounts.users import user_for_import
from lexweave.errors import InvalidInput, LexweaveError
from lexweave.formats.answer_periods import in_sequence
from lexweave.formats.counts import Counts
from lexweave.formats.record import optional_name
from lexweave.formats.surveys import AnswerRow
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.locks import Lock, lock
from lexweave.surveys.cells.deciding import store_decisions
from lexweave.surveys.cells.history import record
from lexweave.surveys.dates.dating import withdrawals
from lexweave.surveys.importing.authorship import mapping_steps
from lexweave.surveys.importing.checking import CheckedAnswer, Checker
from lexweave.surveys.importing.overlaps import last_days
from lexweave.surveys.models import Cell, Survey


def import_answers(
    survey: Survey,
    rows: Sequence[AnswerRow],
    user: str = "",
    replace: bool = False,
    monitor: Monitor = SILENT,
    needs_user: bool = True,
    ends_answers: bool = True,
) -> Counts:
    """Rows that hold no decision are skipped, and so are those of a cell that changes while the file is imported.

    Only with `replace` may a row contradict a decided period, or be of another edition than the one that is loaded.
    Unless it `needs_user`, a row without one is stored as imported, in nobody's name. Unless it `ends_answers`,
    a last day says only how far the file goes, as in a workbook, and a stored answer may hold for longer.
    """
    decided = [row for row in rows if row.is_decided]
    cells = check_answers(survey, decided, replace, ends_answers)
    answers = [answer for periods in cells for answer in periods]
    names = {step.user for answer in answers for step in answer.row.mappings}
    for answer in answers:
        with naming_row(answer.row):
            if name := optional_name(answer.row.user or user, "user name"):
                names.add(answer.row.user or user)
            if needs_user and not name:
                raise InvalidInput(gettext('Say who confirmed it, with a "user" in the row or for the whole file.'))
    users = {name: user_for_import(name) for name in sorted(names)}
    for answer in answers:
        answer.decision.made_by = users.get(answer.row.user or user)
    counts = Counts(unchanged=len(decided) - len(answers), skipped=len(rows) - len(decided))
    for written in write_in_batches(cells, lambda batch: _write(survey, batch, users, monitor), monitor):
        counts += written
    return counts


def check_answers(
    survey: Survey, rows: Sequence[AnswerRow], replace: bool, ends_answers: bool
) -> list[list[CheckedAnswer]]:
    """For each cell that the rows change, its new periods, the earliest first."""
    checker = Checker(survey, rows, replace)
    by_cell = defaultdict(list)
    for row in rows:
        with naming_row(row):
            by_cell[checker.named.cell(row).pk].append(row)
    cells = []
    # Two spellings of a jurisdiction are one cell only now.
    for periods in map(in_sequence, by_cell.values()):
        answers = []
        ends = last_days(periods) if ends_answers else set()
        for row in periods:
            with naming_row(row):
                answers.append(
                    checker.check(row, file_runs_on=periods[-1].until is None, ends_answer=row.until in ends)
                )
        cells.append([answer for answer in answers if answer])
    return [answers for answers in cells if answers]


@contextmanager
def naming_row(row: AnswerRow) -> Iterator[None]:
    try:
        yield
    except LexweaveError as error:
        raise InvalidInput(f"{row.where}: {error}") from error


def _write(
    survey: Survey, batch: Sequence[Sequence[CheckedAnswer]], users: Mapping[str, User], monitor: Monitor
) -> Counts:
    lock(Lock.SURVEY, survey.pk)
    answers = [answer for periods in batch for answer in periods]
    cells = Cell.objects.filter(pk__in=[periods[0].decision.cell_id for periods in batch])
    versions = {
        pk: tuple(version)
        for pk, *version in cells.values_list("pk", "last_step", "question__revision", "jurisdiction__revision")
    }
    current = []
    for answer in answers:
        if versions.get(answer.decision.cell_id) == answer.version:
            current.append(answer)
        else:
            monitor.log(f"{answer.row.where}: skipped, because {answer.decision.cell} has changed meanwhile.")
    record([step for answer in current if answer.shortens for step in withdrawals(answer.shortens, answer.decision)])
    store_decisions([(answer.decision, answer.supports) for answer in current])
    record([step for answer in current for step in mapping_steps(answer.decision, answer.row, users)])
    changed = sum(answer.replaces for answer in current)
    return Counts(added=len(current) - changed, changed=changed, skipped=len(answers) - len(current))

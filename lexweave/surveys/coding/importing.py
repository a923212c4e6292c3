"""Loading codings from a file. Nothing is stored unless every row has passed its checks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.answer_periods import in_sequence
from lexweave.formats.counts import Counts
from lexweave.formats.record import clean_name
from lexweave.formats.surveys import AnswerRow
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.coding.codings import Coded, checked_coding, on_days, store_codings
from lexweave.surveys.coding.periods import CodedPeriod, coded_periods, overlaps
from lexweave.surveys.importing.answers import naming_row
from lexweave.surveys.importing.authorship import words_of
from lexweave.surveys.importing.named import Named, as_on_day, without_implied_pinpoints
from lexweave.surveys.models import Action, Cause, Cell, Coding, CodingSupport, Survey


class _Checked(NamedTuple):
    row: AnswerRow
    coder_name: str
    coding: Coding
    supports: list[CodingSupport]
    # The coder's last step and the revisions of the question and the jurisdiction, as they were checked.
    version: tuple[int, int, int]
    replaces: bool


def import_codings(
    survey: Survey, rows: Sequence[AnswerRow], user: str = "", replace: bool = False, monitor: Monitor = SILENT
) -> Counts:
    """Each row becomes a coding of its `user`. Only with `replace` may it overrule what they entered on the site."""
    decided = [row for row in rows if row.is_decided]
    named = Named(survey, decided)
    stored = _stored_steps([cell.pk for cell in named.cells.values()])
    grouped = defaultdict(list)
    for row in decided:
        with naming_row(row):
            if not (row.user or user):
                raise InvalidInput(gettext('Say who coded it, with a "user" in the row or for the whole file.'))
            grouped[named.cell(row).pk, name_key(clean_name(row.user or user, "user name"))].append(row)
    groups = []
    for key, periods in grouped.items():
        checked = [_check(named, row, row.user or user, Coded(stored[key]), replace) for row in in_sequence(periods)]
        if new := [period for period in checked if period]:
            groups.append(new)
    new_rows = [period for group in groups for period in group]
    coders = {name: user_for_import(name) for name in dict.fromkeys(period.coder_name for period in new_rows)}
    for period in new_rows:
        period.coding.coder = coders[period.coder_name]
    counts = Counts(unchanged=len(decided) - len(new_rows), skipped=len(rows) - len(decided))
    for written in write_in_batches(groups, lambda batch: _write(survey, batch, monitor), monitor):
        counts += written
    return counts


def _stored_steps(cell_pks: Sequence[int]) -> dict[tuple[int, str], list[Coding]]:
    keys = dict(User.objects.values_list("pk", "key"))
    steps = defaultdict(list)
    for chunk in chunks(cell_pks):
        for step in Coding.objects.filter(cell__in=chunk).prefetch_related("supports"):
            steps[step.cell_id, keys.get(step.coder_id, "")].append(step)
    return steps


def _check(named: Named, row: AnswerRow, coder_name: str, coded: Coded, replace: bool) -> _Checked | None:
    """None if the coder has said that already."""
    with naming_row(row):
        cell = named.cell(row)
        coding, supports = _coding_of(named, cell, row)
        _keep_as_given(coding, row, coder_name)
        # Without the amendments since, or loading a file again would answer for law that its coder never read.
        as_given = coded_periods(step for step in coded.steps if step.cause != Cause.AMENDMENT)
        if any(_says(period, coding, supports) for period in [*as_given, *coded.periods]):
            return None
        overruled = [period.step for period in coded.answered if overlaps(period, coding)]
        if not replace and (entered := [step for step in overruled if step.cause != Cause.FILE]):
            refusal = gettext("{coder} coded {cell} otherwise here ({latest}). Leave the row out, or ask to replace.")
            raise Conflict(refusal.format(coder=coder_name, cell=cell, latest=entered[0]))
    version = (coded.steps[-1].pk if coded.steps else 0, cell.question.revision, cell.jurisdiction.revision)
    return _Checked(row, coder_name, coding, supports, version, bool(overruled))


def _coding_of(named: Named, cell: Cell, row: AnswerRow) -> tuple[Coding, list[CodingSupport]]:
    if row.state not in (Action.CONFIRMED, Action.SILENT):
        refusal = gettext("The state is confirmed, silent, proposed or unanswered, not {state!r}.")
        raise InvalidInput(refusal.format(state=row.state))
    evidence = named.evidence(cell, row)
    in_period = as_on_day(evidence, row.until)
    coding, supports = checked_coding(
        on_days(cell, row),
        row.state,
        row.answer_for(cell.question.has_options),
        without_implied_pinpoints(evidence if in_period is None else in_period),
        [Outside(*source) for source in row.sources],
        row.note,
        row.effective,
        row.until,
        row.searched,
        from_file=True,
    )
    coding.cause = Cause.FILE
    if in_period is None:
        # The provisions are known, but their words of today must not pass for those of that period.
        coding.other_edition = f"in force on {row.until}"
    return coding, supports


def _keep_as_given(coding: Coding, row: AnswerRow, coder_name: str) -> None:
    """Only through an edit of the question. An export whose answer or user was changed still has its old "given"."""
    given, question = row.given, coding.cell.question
    if given is None or name_key(given.user) != name_key(coder_name):
        return
    has_old_options = question.has_options and not words_of(given.answer) <= words_of(question.options)
    if given.question != question.text or has_old_options:
        coding.question = given.question
        coding.answer = list(given.answer)


def _says(period: CodedPeriod, coding: Coding, supports: Sequence[CodingSupport]) -> bool:
    """What a row leaves out, such as the note, does not count as a difference."""
    step = period.step
    if not step.is_answered or (period.effective, period.until) != (coding.effective, coding.until):
        return False
    if (step.action, step.mapped_answer) != (coding.action, coding.mapped_answer):
        return False
    if coding.note not in ("", step.note) or coding.sources not in ([], step.sources):
        return False
    if coding.searched not in (None, step.searched):
        return False
    stored = list(step.supports.all())
    if supports and len(supports) != len(stored):
        return False
    return all(
        new.provision_id == old.provision_id and new.quote in ("", old.quote) and new.pinpoint in ("", old.pinpoint)
        for new, old in zip(supports, stored, strict=False)
    )


def _write(survey: Survey, batch: Sequence[Sequence[_Checked]], monitor: Monitor) -> Counts:
    lock(Lock.SURVEY, survey.pk)
    periods = [period for group in batch for period in group]
    cells = Cell.objects.filter(pk__in={period.coding.cell_id for period in periods})
    revisions = {pk: rest for pk, *rest in cells.values_list("pk", "question__revision", "jurisdiction__revision")}
    steps = Coding.objects.filter(cell__in=cells).order_by().values_list("cell", "coder").annotate(last=Max("pk"))
    last_steps = {(cell_pk, coder_pk): last for cell_pk, coder_pk, last in steps}
    current = []
    for period in periods:
        coding = period.coding
        if period.version == (last_steps.get((coding.cell_id, coding.coder_id), 0), *revisions.get(coding.cell_id, ())):
            current.append(period)
        else:
            monitor.log(f"{period.row.where}: skipped, because {coding.cell} has changed meanwhile.")
    store_codings([(period.coding, period.supports) for period in current])
    changed = sum(period.replaces for period in current)
    return Counts(added=len(current) - changed, changed=changed, skipped=len(periods) - len(current))

"""Adding and changing questions from a file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, LexweaveError
from lexweave.formats.counts import Counts
from lexweave.formats.questions import OPTIONAL_FIELDS, QuestionRow, patched
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.surveys.cells.answers import with_parents
from lexweave.surveys.cells.history import changing
from lexweave.surveys.mapping import named
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.questions.changing import (
    MAX_QUESTIONS,
    add_question,
    change_question,
    current_question,
    retire_question,
    too_many,
)
from lexweave.surveys.questions.children import Scheme, carried_options, lineage, linked, scheme_of
from lexweave.surveys.questions.edits import Edit


class CheckedRow(NamedTuple):
    row: QuestionRow
    # As it was when the row was checked.
    question: Question | None


def check_questions(survey: Survey, rows: Sequence[QuestionRow], has_editor: bool) -> list[CheckedRow]:
    """Parents come before their children. The survey need not be saved yet.

    A file reopens only the answers of an option that it maps to nothing.
    """
    stored = with_parents(survey.questions.all()) if survey.pk else []
    known = {question.key.casefold(): question for question in stored}
    if len({*known, *(row.id.casefold() for row in rows)}) > MAX_QUESTIONS:
        raise too_many()
    scheme = scheme_of(stored)
    for row in rows:
        with _blaming(row):
            scheme[row.id.casefold()] = _completed(row, known.get(row.id.casefold()))
    in_file = {row.id.casefold(): row for row in rows}
    ordered: dict[str, None] = {}
    for key in in_file:
        with _blaming(scheme[key]):
            ordered |= dict.fromkeys(row.id.casefold() for row in reversed(lineage(scheme[key], scheme)))
    checked = []
    for key in filter(in_file.__contains__, ordered):
        with _blaming(scheme[key]):
            row = linked(scheme[key], scheme)
            if question := known.get(key):
                edit = Edit(question, row)
                _require_mapped(edit, has_editor)
                _carry_children(edit, stored, in_file, scheme)
            checked.append(CheckedRow(row, question))
    return checked


def import_questions(
    survey: Survey, rows: Sequence[QuestionRow], editor: User | None = None, monitor: Monitor = SILENT
) -> Counts:
    """A row is skipped if someone changes or answers its question while the file is imported."""
    checked = check_questions(survey, rows, editor is not None)
    restated = {
        question.key for row, question in checked if question and not {"parent", "applies_after"} <= row.left_out
    }

    def write(batch: Sequence[CheckedRow]) -> Counts:
        counts = Counts()
        with changing(survey.pk):
            for row, question in batch:
                try:
                    with changing(survey.pk):
                        counts += _import(survey, row, question, editor, restated)
                except LexweaveError as error:
                    monitor.log(f"{row.where}: skipped. {error}")
                    counts.skipped += 1
        return counts

    total = Counts()
    for counts in write_in_batches(checked, write, monitor):
        total += counts
    return total


def _import(
    survey: Survey, row: QuestionRow, checked: Question | None, editor: User | None, restated: set[str]
) -> Counts:
    if checked is None:
        add_question(survey, row)
        return Counts(added=1)
    question = current_question(checked)
    # The parent's row may have changed the options that this question applies after, so those are not compared.
    if (question.key, question.revision, question.parent_id) != (checked.key, checked.revision, checked.parent_id):
        raise Conflict(gettext("The question was changed."))
    counts = Counts(unchanged=1)
    if replace(row, id=question.key).as_row() != question.row.as_row():
        _require_mapped(Edit(question, row), editor is not None)
        change_question(question, row, editor, restated=restated)
        counts = Counts(changed=1)
    if checked.retired:
        retire_question(question, False)
    return counts


@contextmanager
def _blaming(row: QuestionRow) -> Iterator[None]:
    try:
        yield
    except LexweaveError as error:
        raise type(error)(f"{row.where or row.id}: {error}") from error


def _completed(row: QuestionRow, question: Question | None) -> QuestionRow:
    """A file without a column for definitions, say, does not erase them."""
    if question is None or not row.left_out:
        return row
    given = row.as_row() | {name: getattr(row, name) for name in OPTIONAL_FIELDS if name not in row.left_out}
    whole = patched(question.row, given)
    return replace(row, **{name: getattr(whole, name) for name in OPTIONAL_FIELDS})


def _carry_children(edit: Edit, stored: Sequence[Question], in_file: Scheme, scheme: Scheme) -> None:
    """Those whose rows do not say when they apply follow the edited parent's options."""
    for child in stored:
        key = child.key.casefold()
        if child.parent_id != edit.question.pk or scheme[key].parent.casefold() != edit.row.id.casefold():
            continue
        if key not in in_file or "applies_after" in in_file[key].left_out:
            options = carried_options(child.key, child.parent_options, edit.mapping, edit.row.options)
            scheme[key] = replace(scheme[key], applies_after=tuple(options))


def _require_mapped(edit: Edit, has_editor: bool) -> None:
    row = edit.row
    stated = row.mapping if edit.changes_meaning and row.mapping else {}
    dropped = {named(option, edit.old) for option, target in stated.items() if not target}
    lost = [answer for answer in edit.answers if dropped.isdisjoint(answer) and edit.carried(answer) is None]
    if lost and not edit.changes_meaning:
        raise Conflict(
            gettext(
                "{survey} has answers to {id!r} that an exclusive option would reopen. Edit the question there."
            ).format(survey=edit.question.survey, id=row.id)
        )
    if lost:
        counts = edit.counts
        pairs = "; ".join(f"{old} ({counts[old]}) → {new or '?'}" for old, new in edit.mapping.items())
        raise Conflict(
            gettext(
                "{survey} has confirmed answers to another wording of {id!r}. Edit the question there, give this one "
                'another id, or add "same_meaning" and a "mapping" that carries every answer: {pairs}.'
            ).format(survey=edit.question.survey, id=row.id, pairs=pairs)
        )
    if edit.needs_editor and not has_editor:
        raise InvalidInput(gettext("Say which user vouches that the question still means the same."))

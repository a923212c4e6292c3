"""Keeping how an imported workbook is written, and writing a survey's answers in that way."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from lexweave.formats.lawatlas import Workbook
from lexweave.formats.lawatlas.sheets import Value
from lexweave.formats.lawatlas.spelling import Cells, Spelling
from lexweave.formats.surveys import AnswerRow
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.history import changing
from lexweave.surveys.models import Question, Survey, WorkbookLayout


def keep_layout(survey: Survey, workbook: Workbook, jurisdictions: Mapping[str, Jurisdiction]) -> None:
    """A later workbook adds to the layout of an earlier one. `jurisdictions` are by the workbook's names."""
    questions = {question.key.casefold(): question for question in survey.questions.all()}
    asked = [questions[row.id.casefold()] for row in workbook.questions]
    rows = [
        {
            "jurisdiction": jurisdictions[row.jurisdiction].key,
            "name": row.jurisdiction,
            "effective": _plain(row.effective),
            "until": _plain(row.until),
            "as_written": _as_written(workbook, index, asked),
        }
        for index, row in enumerate(workbook.rows)
    ]
    with changing(survey.pk):
        layout = WorkbookLayout.objects.get_or_create(survey=survey)[0]
        for sheet, columns in workbook.columns.items():
            earlier = layout.sheets.get(sheet, {}).get("columns", [])
            layout.sheets[sheet] = {
                "leading": workbook.leading[sheet],
                "columns": list(dict.fromkeys([*earlier, *columns])),
                "missing": workbook.missing[sheet],
            }
        for question, spelling in zip(asked, workbook.spellings, strict=True):
            ids = {option.casefold(): id for id, option in question.options_by_id.items()}
            layout.spellings[str(question.pk)] = asdict(spelling) | {
                "codes": [[ids.get(option.casefold()), option, code] for option, code in spelling.codes.items()]
            }
        stored = {(row["jurisdiction"], row["effective"]): row for row in layout.rows}
        for row in rows:
            key = row["jurisdiction"], row["effective"]
            stored[key] = row | {"as_written": stored.get(key, {}).get("as_written", {}) | row["as_written"]}
        layout.rows = list(stored.values())
        layout.save()


def spelling_of(question: Question, layout: WorkbookLayout | None) -> Spelling:
    """A code follows its option through edits, and a new option gets the next. A column is named for its option."""
    stored = layout.spellings.get(str(question.pk), {}) if layout else {}
    if stored.get("kind") != question.kind:
        stored = {"codes": [], "standard_has_codes": question.asked.is_yes_no, "separator": ", "}
    known = {id: (option, code) for id, option, code in stored["codes"]}
    highest = max((code for _, code in known.values() if isinstance(code, int | float)), default=0)
    codes: dict[str, Value] = {}
    for id, option in question.options_by_id.items():
        words, code = known.get(id, (None, None))
        if question.kind == "multi":
            is_unchanged = (words, stored.get("name")) == (option, question.key)
            codes[option] = str(code) if is_unchanged else f"{question.key}_{option}"
        elif code is not None:
            codes[option] = code
        elif question.asked.is_yes_no and not known:
            codes[option] = int(option.casefold() == "yes")
        else:
            highest = codes[option] = int(highest) + 1
    return Spelling(question.key, question.kind, codes, stored["standard_has_codes"], stored["separator"])


def with_written(cells: Cells, as_written: Mapping[str, Any] | None) -> Cells:
    """The file's own spelling stands only while the answer, its citations and its note are those that were imported."""
    if not as_written or as_written["digest"] != _digest(cells):
        return cells
    return {sheet: values | as_written["cells"].get(sheet, {}) for sheet, values in cells.items()}


def _as_written(workbook: Workbook, index: int, questions: Sequence[Question]) -> dict[str, Any]:
    written = workbook.rows[index].cells
    by_question = {}
    for question, spelling, answers in zip(questions, workbook.spellings, workbook.answers, strict=True):
        derived = _cells(spelling, answers[index], workbook.missing)
        differing = {
            sheet: {
                column: _plain(cells[column])
                for column, value in derived[sheet].items()
                if cells.get(column, value) != value
            }
            for sheet, cells in written.items()
        }
        if any(differing.values()):
            by_question[str(question.pk)] = {"digest": _digest(derived), "cells": differing}
    return by_question


def _cells(spelling: Spelling, row: AnswerRow, missing: Mapping[str, str]) -> Cells:
    if not row.is_decided:
        return spelling.cells(None, "", "", missing)
    answer = [option for option in spelling.codes if option in row.answer] or row.answer
    return spelling.cells(answer, "; ".join(source.citation for source in row.sources), row.note, missing)


def _digest(cells: Cells) -> str:
    return hashlib.sha256(json.dumps(cells, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _plain(value: Value | None) -> str | int | float | None:
    return value.isoformat() if isinstance(value, date) else value

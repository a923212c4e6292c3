"""A survey as files, and as tables of plain values. Only confirmed answers stand in the columns of the variables."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum

from lexweave.formats.json_rows import json_line
from lexweave.formats.questions import question_table
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.formats.stata import dta_bytes
from lexweave.surveys.cells.answers import with_parents
from lexweave.surveys.exporting.codebook import codebook_table
from lexweave.surveys.exporting.data import standard_table, statistical_table
from lexweave.surveys.exporting.evidence import evidence_table
from lexweave.surveys.exporting.json_rows import cell_rows, question_row
from lexweave.surveys.exporting.panel import Panel, PanelRule
from lexweave.surveys.exporting.study import Study
from lexweave.surveys.models import Survey

__all__ = ["PANELS", "Format", "PanelRule", "export_file", "question_row", "workbook_of"]


class Format(StrEnum):
    XLSX = "xlsx"
    STANDARD = "standard"
    STATISTICAL = "statistical"
    CODEBOOK = "codebook"
    CELLS = "jsonl"
    QUESTIONS = "questions"
    EVIDENCE = "evidence"
    PANEL = "panel"
    PANEL_CODEBOOK = "panel-codebook"
    STATA = "dta"
    QUESTIONS_CSV = "questions-csv"
    QUESTIONS_XLSX = "questions-xlsx"


PANELS = (Format.PANEL, Format.PANEL_CODEBOOK, Format.STATA)
_SHEETS = {
    Format.STATISTICAL: ("Statistical Data", statistical_table),
    Format.STANDARD: ("Standard Data", standard_table),
    Format.CODEBOOK: ("Codebook", codebook_table),
    Format.EVIDENCE: ("Evidence", evidence_table),
}


def export_file(
    survey: Survey, format: Format, as_of: date | None = None, rule: PanelRule | None = None
) -> tuple[Iterable[str | bytes], str]:
    """Its content and its suffix. With `as_of` it has the answers that held on that day. `rule` is for the panel."""
    if format == Format.QUESTIONS:
        return [json_line(question_row(question)) for question in survey.questions.filter(retired=False)], "jsonl"
    if format in (Format.QUESTIONS_CSV, Format.QUESTIONS_XLSX):
        table = question_table(question.row for question in with_parents(survey.questions.filter(retired=False)))
        if format == Format.QUESTIONS_CSV:
            return csv_lines(table), "csv"
        return [xlsx_bytes({"Questions": table})], "xlsx"
    study = Study(survey, as_of)
    if format == Format.CELLS:
        return map(json_line, cell_rows(study)), "jsonl"
    if format == Format.XLSX:
        return [workbook_of(study)], "xlsx"
    if format in _SHEETS:
        return csv_lines(_SHEETS[format][1](study)), "csv"
    panel = Panel(study, rule or PanelRule())
    if format == Format.STATA:
        return [dta_bytes(panel.columns, panel.rows(), f"{survey}: {panel.rule}")], "dta"
    # R would read a byte order mark as part of the first column's name.
    return csv_lines(panel.table() if format == Format.PANEL else panel.codebook(), for_excel=False), "csv"


def workbook_of(study: Study) -> bytes:
    return xlsx_bytes({name: table(study) for name, table in _SHEETS.values()})

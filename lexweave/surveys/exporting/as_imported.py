"""The dated rows of a survey that came from a workbook, with that workbook's names, columns and codes."""

from collections.abc import Iterator
from datetime import date

from lexweave.formats.lawatlas.sheets import Value
from lexweave.formats.lawatlas.spelling import CAUTION, CITATION, DEFAULT_MISSING
from lexweave.formats.surveys import LEADING_COLUMNS
from lexweave.surveys.dates.dated import DatedRow
from lexweave.surveys.dates.period_names import known_effective, known_until
from lexweave.surveys.exporting.study import MISSING, Study, citations_of
from lexweave.surveys.layouts import with_written
from lexweave.surveys.models import WorkbookLayout


def table_as_imported(study: Study, layout: WorkbookLayout, sheet: str) -> Iterator[list[object]]:
    """It has no columns of ours, so each cell's status is in the table of evidence. New questions come at the end."""
    missing = DEFAULT_MISSING | {name: stored["missing"] for name, stored in layout.sheets.items()}
    stored_rows = {(row["jurisdiction"], row["effective"]): row for row in layout.rows}
    names = {row["jurisdiction"]: row["name"] for row in layout.rows}
    rows = _in_order(_with_blank_rows(study, layout), layout)
    values: list[dict[str, Value]] = []
    for row in rows:
        as_written = stored_rows.get(_key(row), {}).get("as_written", {})
        values.append({})
        for entry in row.entries:
            question = entry.cell.question
            decision = entry.cell.decision
            by_sheet = study.spellings[question.pk].cells(
                entry.answer if decision else None,
                "; ".join(citations_of(entry)),
                decision.note if decision else "",
                missing,
            )
            values[-1] |= with_written(by_sheet, as_written.get(str(question.pk)))[sheet]
    stored = layout.sheets.get(sheet, {"leading": LEADING_COLUMNS, "columns": []})
    columns = [column for column in stored["columns"] if values and column in values[0]]
    for column in values[0] if values else []:
        is_unused = column.startswith((CITATION, CAUTION)) and not any(cells[column] for cells in values)
        if column and column not in columns and not is_unused:
            columns.append(column)
    yield [*(name or usual for name, usual in zip(stored["leading"], LEADING_COLUMNS, strict=True)), *columns]
    for row, cells in zip(rows, values, strict=True):
        name = names.get(row.jurisdiction.key, str(row.jurisdiction))
        yield [name, known_effective(row) or MISSING, known_until(row) or MISSING, *map(cells.get, columns)]


def _key(row: DatedRow) -> tuple[str, str | None]:
    return row.jurisdiction.key, row.effective.isoformat() if row.effective else None


def _with_blank_rows(study: Study, layout: WorkbookLayout) -> list[DatedRow]:
    """A row of the file in which every variable is missing is no period of any cell."""
    if study.as_of:
        return study.rows
    jurisdictions = {jurisdiction.key: jurisdiction for jurisdiction in study.grid.jurisdictions}
    answered: dict[str, list[DatedRow]] = {key: [] for key in jurisdictions}
    for row in study.rows:
        if any(entry.cell.latest for entry in row.entries) or row.effective or row.until:
            answered[row.jurisdiction.key].append(row)
    for stored in layout.rows:
        if jurisdiction := jurisdictions.get(stored["jurisdiction"]):
            effective, until = (
                date.fromisoformat(day) if day else None for day in (stored["effective"], stored["until"])
            )
            blank = DatedRow(jurisdiction, effective, until, [])
            if not any(_overlap(blank, row) for row in answered[jurisdiction.key]):
                answered[jurisdiction.key].append(blank._replace(entries=study.grid.row_on(jurisdiction, effective)))
    unanswered = [row for row in study.rows if not answered[row.jurisdiction.key]]
    return [row for rows in answered.values() for row in rows] + unanswered


def _overlap(first: DatedRow, second: DatedRow) -> bool:
    earlier, later = sorted([first, second], key=lambda row: row.effective or date.min)
    return earlier.effective == later.effective or (later.effective or date.min) < (earlier.until or date.max)


def _in_order(rows: list[DatedRow], layout: WorkbookLayout) -> list[DatedRow]:
    """That of the file or, once there are other rows, that of its jurisdictions and then of the dates."""
    indexes = {(row["jurisdiction"], row["effective"]): index for index, row in enumerate(layout.rows)}
    if all(_key(row) in indexes for row in rows):
        return sorted(rows, key=lambda row: indexes[_key(row)])
    keys = dict.fromkeys([*(key for key, _ in indexes), *(row.jurisdiction.key for row in rows)])
    ranks = {key: rank for rank, key in enumerate(keys)}
    return sorted(rows, key=lambda row: (ranks[row.jurisdiction.key], row.effective or date.min))

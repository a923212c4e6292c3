"""What an import of cases says of the rows that it could not read in full."""

from collections.abc import Sequence

from lexweave.formats.cases import CaseRow
from lexweave.ml.monitor import Monitor
from lexweave.statutes.labels import Labels

MOST_REPORTED = 20


def report_doubts(rows: Sequence[CaseRow], monitor: Monitor) -> None:
    _report_labels(rows, monitor)
    if undated := [row for row in rows if row.unread_date]:
        monitor.log(
            f"{undated[0].where}: the date {undated[0].unread_date[:40]!r} is not one certain day, so at most its year "
            f"is kept. Cases with such a date: {len(undated):,}. Write dates as 2021-07-01."
        )
    _report_left_out(rows, monitor)


def _report_left_out(rows: Sequence[CaseRow], monitor: Monitor) -> None:
    """Each column once. Every cause names its column in quotation marks."""
    by_column: dict[str, list[str]] = {}
    for row in rows:
        for cause in row.left_out:
            by_column.setdefault(cause.split('"')[1], []).append(f"{row.where}: {cause}")
    for notes in by_column.values():
        monitor.log(f"{notes[0]} The case is kept without it. Cases with such a value: {len(notes):,}.")


def _report_labels(rows: Sequence[CaseRow], monitor: Monitor) -> None:
    """Each doubtful label once, with the first row that has it."""
    first_rows = {label: row for row in reversed(rows) for label in (*row.statutes, *row.unread)}
    unread = {words for row in rows for words in row.unread}
    labels = Labels(first_rows)
    notes = []
    for label in dict.fromkeys(label for row in rows for label in (*row.statutes, *row.unread)):
        row = first_rows[label]
        if label not in row.statutes:
            notes.append(f"{row.where}: {label[:80]!r} could not be read in full, so statutes may be missing.")
        elif labels.is_absent(label):
            notes.append(f"{row.where}: the loaded law has no {label!r}. The label is kept.")
        elif label in unread and not labels.cited(label):
            notes.append(f"{row.where}: {label!r} could not be read as a law and a number. It is kept as written.")
    for note in notes[:MOST_REPORTED]:
        monitor.log(note)
    if len(notes) > MOST_REPORTED:
        monitor.log(f"{len(notes) - MOST_REPORTED:,} more labels could not be read or found.")

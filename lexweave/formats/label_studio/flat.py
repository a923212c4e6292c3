"""Label Studio's JSON-MIN and CSV exports: a row for each annotation, with its results beside the task's data."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from lexweave.formats.label_studio.results import kind_of
from lexweave.formats.label_studio.tasks import read_tasks
from lexweave.formats.label_studio.writing import JUDGMENT_COUNT
from lexweave.formats.labelling import JudgmentFile, are_free_text
from lexweave.formats.record import Record

COLUMNS = ("annotator", "annotation_id")
_BOOKKEEPING = {*COLUMNS, "id", "created_at", "updated_at", "lead_time", "agreement", "history", ""}
_DATA = {"text", "title", "heading", "citation", "jurisdiction", "provision", JUDGMENT_COUNT}
_USE_JSON = "export the project as JSON instead."


def is_flat(record: Record) -> bool:
    return set(COLUMNS) <= set(record.values) and "user" not in record.values


def read_flat(records: Sequence[Record], file: JudgmentFile, annotators: Mapping[str, str]) -> None:
    annotated = [record for record in records if record.name("annotation_id")]
    if unannotated := len(records) - len(annotated):
        file.remarks["Tasks left out, since they have no annotation"] += unannotated
    if not annotated:
        return
    for record in annotated:
        if record.name(JUDGMENT_COUNT) not in ("", "0"):
            raise record.error(f"JSON-MIN and CSV drop the authors of the judgments that went out; {_USE_JSON}")
    columns = _result_columns(records, annotated)
    file.remarks[f"Columns read as the annotators' answers ({', '.join(columns)})"] += len(columns)
    # These exports list a task's newest annotation first.
    oldest_first = sorted(annotated, key=lambda record: str(record.values.get("updated_at") or ""))
    kinds = {column: _kind_of_bare_text(column, annotated) for column in columns}
    read_tasks([_as_task(record, kinds) for record in oldest_first], file, annotators)


def _result_columns(records: Sequence[Record], annotated: Sequence[Record]) -> list[str]:
    """A single choice is a bare text, like a field of the task. Where nothing tells the two apart, it is refused."""
    data = _DATA | _BOOKKEEPING
    for record in records:
        names = list(record.values)
        if not record.name("annotation_id"):
            data |= {name for name in names if _is_filled(record.values[name])}
        elif _has_telling_order(record):
            data |= set(names[: names.index("id")])
    filled = (name for record in annotated for name, value in record.values.items() if _is_filled(value))
    columns = [name for name in dict.fromkeys(filled) if name not in data]
    if not columns:
        raise annotated[0].error(f"no column holds Label Studio's results; {_USE_JSON}")
    if len(columns) > 1 and not all(map(_has_telling_order, annotated)):
        for column in columns:
            if not _must_be_result(column, annotated):
                raise annotated[0].error(f'"{column}" may be an answer or a field of the task; {_USE_JSON}')
    return columns


def _has_telling_order(record: Record) -> bool:
    """JSON-MIN writes the data, the id and then the results. A table's columns are sorted by name."""
    names = list(record.values)
    return not record.from_table and {"id", "text"} <= set(names) and names.index("text") < names.index("id")


def _is_filled(value: object) -> bool:
    return value is not None and value != ""


def _must_be_result(column: str, records: Sequence[Record]) -> bool:
    """It has the shape of one, or differs between two annotations of one task."""
    by_task = defaultdict(set)
    for record in records:
        entries = _entries(record, column)
        if any(isinstance(entry, dict) and kind_of({"value": entry}) != "unknown" for entry in entries):
            return True
        by_task[record.name("id")].add(repr(entries))
    return any(len(values) > 1 for values in by_task.values())


def _entries(record: Record, column: str) -> list[Any]:
    value = record.values.get(column)
    if record.from_table:
        value = record.text(column)
        if value.startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
    return value if isinstance(value, list) else [value] if _is_filled(value) else []


def _kind_of_bare_text(column: str, records: Sequence[Record]) -> str:
    """The field of a result's value that a text without any structure came from."""
    texts = [entry for record in records for entry in _entries(record, column) if isinstance(entry, str)]
    return "text" if are_free_text(texts) else "choices"


def _as_task(record: Record, kinds: Mapping[str, str]) -> Record:
    results = [
        {"from_name": column, "value": entry if isinstance(entry, dict) else {kind: [entry]}}
        for column, kind in kinds.items()
        for entry in _entries(record, column)
    ]
    data = {name: value for name, value in record.values.items() if name in _DATA}
    annotation = {"completed_by": record.values["annotator"], "result": results}
    return Record(record.where, {"data": data, "annotations": [annotation]})

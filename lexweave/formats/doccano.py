"""doccano's text classification rows. It keeps any other key as metadata, and exports that again beside the text."""

from collections.abc import Mapping
from typing import Any

from lexweave.formats.record import Record
from lexweave.formats.tags import JudgmentRow, extras_from, marks_from

COLUMNS = ("text", "label")
CSV_SEPARATOR = "#"


def is_example(record: Record) -> bool:
    return "tags" not in record.values and set(COLUMNS) <= set(record.values)


def judgment_from(record: Record) -> JudgmentRow:
    labels = record.values["label"]
    if not isinstance(labels, list):
        labels = record.text("label").split(CSV_SEPARATOR)
    tags, jurisdiction = Record(record.where, {"label": labels}).names("label"), record.name("jurisdiction")
    key = (record.identifier("provision") or record.identifier("id")) if jurisdiction else ""
    finished = tags or not record.flag("unread")
    text = "" if key else record.text("text")
    return JudgmentRow(
        record.where,
        jurisdiction,
        key,
        record.name("user"),
        tags if finished else None,
        extras_from(record),
        text,
        **marks_from(record),
    )


def example_row(data: Mapping[str, str], judgment: Mapping[str, Any]) -> dict[str, Any]:
    """doccano numbers its examples in "id", so ours goes as "provision"."""
    return {**data, "label": judgment["tags"], **{k: v for k, v in judgment.items() if k not in ("id", "tags")}}

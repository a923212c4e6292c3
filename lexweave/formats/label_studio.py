"""Label Studio's JSON tasks: one for each provision, with an annotation for each judgment."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from xml.etree import ElementTree

from lexweave.formats.record import Record
from lexweave.formats.tags import EXTRAS, MARKS, JudgmentRow, extras_from, marks_from

CONTROL, TEXT = "tags", "text"
# Label Studio refuses an annotator who has no account there, so ours travel in the result, which it keeps as it is.
OURS = "lexweave"
Task = tuple[Mapping[str, str], Sequence[Mapping[str, Any]]]


def is_task(record: Record) -> bool:
    return isinstance(record.values.get("data"), dict) and "tags" not in record.values


def judgments_in(record: Record) -> Iterator[JudgmentRow]:
    """Skipped annotations, drafts and predictions are no judgments."""
    task: Mapping[str, Any] = record.values
    data = Record(record.where, {key.casefold(): value for key, value in task["data"].items()})
    jurisdiction = data.name("jurisdiction")
    key = (data.identifier("provision") or data.identifier("id")) if jurisdiction else ""
    try:
        for annotation in task.get("annotations") or []:
            if not annotation.get("was_cancelled"):
                own = Record(record.where, _flattened(annotation))
                tags = own.names("tags")
                finished = tags or not own.flag("unread")
                text = "" if key else data.text(TEXT)
                yield JudgmentRow(
                    record.where,
                    jurisdiction,
                    key,
                    own.name("user"),
                    tags if finished else None,
                    extras_from(own),
                    text,
                    **marks_from(own),
                )
    except (AttributeError, KeyError, TypeError) as error:
        raise record.error("these are not annotations as Label Studio exports them in JSON.") from error


def _flattened(annotation: Mapping[str, Any]) -> dict[str, Any]:
    """Choices, taxonomy paths and the labels of spans all become tags."""
    author = annotation.get("completed_by")
    row: dict[str, Any] = {"user": author["email"] if isinstance(author, dict) else author and f"label-studio-{author}"}
    tags = []
    for result in annotation["result"]:
        value = result.get("value", {})
        tags += [*value.get("choices", []), *map("/".join, value.get("taxonomy", [])), *value.get("labels", [])]
        row |= result.get("meta", {}).get(OURS, {})
    return {**row, "tags": list(dict.fromkeys(tags))}


def task_lines(tasks: Iterable[Task]) -> Iterator[str]:
    """From each provision's data with its judgments to the lines of one JSON list."""
    yield "["
    for number, (data, judgments) in enumerate(tasks):
        task = {"data": data, "annotations": [{"result": [_result(judgment)]} for judgment in judgments]}
        yield ("," if number else "") + "\n" + json.dumps(task, ensure_ascii=False)
    yield "\n]\n"


def _result(judgment: Mapping[str, Any]) -> dict[str, Any]:
    ours = {name: judgment[name] for name in ("user", *MARKS, *EXTRAS) if name in judgment}
    value = {"choices": judgment["tags"]}
    return {"from_name": CONTROL, "to_name": TEXT, "type": "choices", "value": value, "meta": {OURS: ours}}


def labeling_config(tags: Iterable[str]) -> str:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value="$title")
    ElementTree.SubElement(view, "Text", name=TEXT, value=f"${TEXT}")
    choices = ElementTree.SubElement(view, "Choices", name=CONTROL, toName=TEXT, choice="multiple")
    for tag in tags:
        ElementTree.SubElement(choices, "Choice", value=tag)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"

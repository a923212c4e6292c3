"""Tasks and their labeling interface, with all that must survive the trip there and back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any
from xml.etree import ElementTree

from lexweave.formats.tags import EXTRAS, MARKS

CONTROL, TEXT = "tags", "text"
# Label Studio refuses an annotator who has no account there, so ours travel under this key, in metadata that it keeps.
OURS = "lexweave"
# In a task's data, which unlike its metadata is also in the exports that drop the authors.
JUDGMENT_COUNT = "lexweave_judgments"
# An annotation's id comes back as its `import_id`. These are far from any that Label Studio gives.
FIRST_ID = 2_000_000_000
CARRIED = ("user", *MARKS, *EXTRAS)
Task = tuple[Mapping[str, str], Sequence[Mapping[str, Any]]]

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def task_lines(tasks: Iterable[Task], codebook: Sequence[Mapping[str, object]] = ()) -> Iterator[str]:
    """From each provision's data with its judgments to the lines of one JSON list."""
    ids = count(FIRST_ID)
    is_codebook_due = bool(codebook)
    yield "["
    for number, (data, judgments) in enumerate(tasks):
        exported = {next(ids): _carried(judgment) | {"tags": judgment["tags"]} for judgment in judgments}
        # A result's own metadata is lost when its last choice is taken off.
        ours: dict[str, object] = {"judgments": exported}
        # Label Studio's export leaves out the tasks without an annotation.
        if is_codebook_due and (judgments or number == 0):
            ours["codebook"] = codebook
            is_codebook_due = not judgments
        task = {
            "data": {**data, JUDGMENT_COUNT: len(judgments)},
            "annotations": [_annotation(id, judgment) for id, judgment in exported.items()],
            "meta": {OURS: ours},
        }
        yield ("," if number else "") + "\n" + json.dumps(task, ensure_ascii=False)
    yield "\n]\n"


def _carried(judgment: Mapping[str, Any]) -> dict[str, Any]:
    return {name: judgment[name] for name in CARRIED if name in judgment}


def _annotation(id: int, judgment: Mapping[str, Any]) -> dict[str, Any]:
    result = {"from_name": CONTROL, "to_name": TEXT, "type": "choices", "value": {"choices": judgment["tags"]}}
    # Unless told otherwise, Label Studio takes an imported annotation for the ground truth.
    return {"id": id, "ground_truth": False, "result": [{**result, "meta": {OURS: _carried(judgment)}}]}


def labeling_config(tags: Iterable[str], definitions: Mapping[str, str] | None = None) -> str:
    """A tag's definition is shown when the pointer rests on it."""
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value="$title")
    ElementTree.SubElement(view, "Text", name=TEXT, value=f"${TEXT}")
    choices = ElementTree.SubElement(view, "Choices", name=CONTROL, toName=TEXT, choice="multiple")
    for tag in tags:
        # In a value, Label Studio takes "$500" for a field of the task. The alias is what it stores.
        attributes = {"value": tag.replace("$", "$\N{WORD JOINER}"), "alias": tag} if "$" in tag else {"value": tag}
        if definition := (definitions or {}).get(tag):
            attributes["hint"] = definition
        ElementTree.SubElement(choices, "Choice", attributes)
    ElementTree.indent(view)
    return _NOT_XML.sub(" ", ElementTree.tostring(view, encoding="unicode")) + "\n"

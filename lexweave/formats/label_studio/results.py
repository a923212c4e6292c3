"""Each kind of result in an annotation: what it becomes here, or that it is refused."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from lexweave.formats.label_studio.writing import CONTROL
from lexweave.formats.labelling import Labelling, relation_note
from lexweave.formats.record import Record

Result = Mapping[str, Any]

CHOICES = ("choices", "taxonomy")
# Such a value means nothing without the name of its question.
MEASURES = ("rating", "number", "datetime")
_ARROWS = {"left": "←", "bi": "↔"}
_KINDS_BY_FIELD = {"selected": "pairwise", "ranker": "ranker", "chatmessage": "chatmessage"}


def kind_of(result: Result) -> str:
    """It goes by the fields of the value, since the flat exports have no types."""
    value = result.get("value") or {}
    for name in value:
        if name in CHOICES or name in MEASURES or name.endswith("labels"):
            return name
    if isinstance(value.get("text"), list) or (result.get("type") == "textarea" and "text" in value):
        return "textarea"
    return result.get("type") or next((_KINDS_BY_FIELD[name] for name in value if name in _KINDS_BY_FIELD), "unknown")


def check_shape(result: Result) -> None:
    kind = kind_of(result)
    if not isinstance(kind, str) or not isinstance(result.get("from_name") or "", str):
        raise TypeError("A result has a kind and a name.")
    if gives_tags(result) and kind not in result["value"]:
        raise KeyError(kind)


def gives_tags(result: Result) -> bool:
    kind = kind_of(result)
    return kind in CHOICES or kind in MEASURES or kind.endswith("labels")


def questions_to_name(results: Iterable[Result]) -> set[str]:
    """Among several choices, "Yes" must say which it answers. So must a label that two other controls share."""
    rivals = defaultdict(set)
    for result in results:
        kind, question = kind_of(result), result.get("from_name") or ""
        if kind == "choices":
            rivals[kind, ""].add(question)
        elif gives_tags(result) and isinstance(labels := result["value"][kind], list):
            for label in labels:
                rivals[kind, str(label)].add(question)
    return {name for names in rivals.values() if len(names) > 1 for name in names} - {"", CONTROL}


def labelling_of(results: Sequence[Result], data: Record, named_questions: Collection[str]) -> Labelling:
    labelling = Labelling()
    quotes = {result.get("id"): quote for result in results if (quote := _quote(result, data))}
    for result in results:
        kind = kind_of(result)
        question = result.get("from_name") or ""
        value = result.get("value") or {}
        quote = _quote(result, data)
        if kind in MEASURES:
            if value[kind] is not None:
                labelling.add(f"{question or kind}: {Record(data.where, value).text(kind)}", quote)
        elif gives_tags(result):
            labels = _labels(value[kind], data)
            for label in labels:
                labelling.add(f"{question}: {label}" if question in named_questions else label, quote)
            if quote and not labels:
                labelling.notes.append(f"Marked without a label: “{quote}”")
        elif kind == "textarea":
            texts = value["text"] if isinstance(value["text"], list) else [value["text"]]
            labelling.notes += [f"{question or kind}: {text.strip()}" for text in texts if text.strip()]
        elif kind == "relation":
            source, target = (str(quotes.get(result[end], result[end])) for end in ("from_id", "to_id"))
            arrow = _ARROWS.get(result.get("direction", ""), "→")
            labelling.notes.append(relation_note(", ".join(result.get("labels") or []), source, target, arrow))
        else:
            raise data.error(
                f"Label Studio's {kind!r} result {question!r} cannot become a tag, a passage or a note; "
                "export the project without it."
            )
    return labelling


def _labels(entries: object, data: Record) -> list[str]:
    """A taxonomy's entry is a path, and so is a nested choice."""
    if not isinstance(entries, list):
        raise TypeError("Labels come as a list.")
    paths = ("/".join(entry) if isinstance(entry, list) else entry for entry in entries)
    return Record(data.where, {"labels": list(paths)}).names("labels")


def _quote(result: Result, data: Record) -> str:
    value = result.get("value") or {}
    if "start" not in value:
        return ""
    if isinstance(value.get("text"), str):
        return value["text"]
    # A project may be set to save the offsets alone.
    start = value["start"]
    end = value.get("end")
    text = data.values.get("text")
    return text[start:end] if isinstance(start, int) and isinstance(end, int) and isinstance(text, str) else ""

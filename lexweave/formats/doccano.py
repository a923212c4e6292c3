"""doccano's rows. It keeps any other key as metadata, and exports that again beside the text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from lexweave.formats.labelling import JudgmentFile, Labelling, are_free_text, relation_note
from lexweave.formats.record import Record, cell_entries
from lexweave.formats.tags import EXTRAS, MARKS, JudgmentRow

COLUMNS = ("text", "label")
CSV_SEPARATOR = "#"
# The tags that a judgment had when it went out, by which its author's work is told from a change made there.
EXPORTED_TAGS = "lexweave_tags"
_LABEL_FIELDS = ("label", "labels", "cats", "entities")


def is_example(record: Record) -> bool:
    fields = record.values.keys()
    is_text = "text" in fields and not fields.isdisjoint(_LABEL_FIELDS)
    is_media = "filename" in fields and not fields.isdisjoint(("label", "bbox", "segmentation", "segments"))
    return "tags" not in fields and (is_text or is_media)


def judgment_from(record: Record) -> JudgmentRow:
    return _row(record, _labelling(record), record.name("user"), Counter())


def read_examples(by_annotator: Mapping[str, Sequence[Record]], file: JudgmentFile) -> None:
    """The name is empty where the file is not one annotator's."""
    labelled = {name: [(record, _labelling(record)) for record in records] for name, records in by_annotator.items()}
    _refuse_free_text([pair for pairs in labelled.values() for pair in pairs])
    # Imported labels belong to the member who uploaded them, while their metadata is in every member's file.
    uploader = max(labelled, key=lambda name: sum(_is_as_exported(*pair) for pair in labelled[name]))
    for name, pairs in labelled.items():
        is_untouched = not any(entered != Labelling() or record.name("user") for record, entered in pairs)
        if name and len(pairs) > 1 and is_untouched:
            file.remarks[f"Rows of {name} left out, since that member has labelled nothing"] += len(pairs)
            continue
        for record, entered in pairs:
            author = record.name("user")
            if not author and not entered.tags:
                file.remarks["Rows without a label, which doccano also writes for a document that nobody read"] += 1
            if author and not name and _is_changed(record, entered):
                # The file does not say who made the change, so the judgment says where it came from.
                entered.notes.append("Changed in doccano, by a member whom its export does not name.")
                file.remarks["Judgments changed by a member whom the file does not name, which keep their author"] += 1
            if not (name and author) or (name == uploader and _is_as_exported(record, entered)):
                file.rows.append(_row(record, entered, author or name, file.remarks))
            elif entered == Labelling():
                file.remarks["Rows without a label left out, since they stand for another person's judgment"] += 1
            elif name.casefold() == author.casefold():
                file.rows.append(_row(record, entered, author, file.remarks))
            else:
                file.rows.append(entered.row(record, name, {}, file.remarks))


def _row(record: Record, entered: Labelling, user: str, remarks: Counter[str]) -> JudgmentRow:
    carried = {name: record.values[name] for name in ("user", *EXTRAS, *MARKS) if name in record.values}
    return entered.row(record, user, carried, remarks)


def _is_as_exported(record: Record, entered: Labelling) -> bool:
    """Exports of earlier releases do not say what their tags were."""
    if record.values.get(EXPORTED_TAGS) is None:
        return bool(entered.tags)
    return set(record.names(EXPORTED_TAGS)) == set(entered.tags)


def _is_changed(record: Record, entered: Labelling) -> bool:
    return record.values.get(EXPORTED_TAGS) is not None and not _is_as_exported(record, entered)


def _refuse_free_text(pairs: Sequence[tuple[Record, Labelling]]) -> None:
    labels = [(record, tag) for record, entered in pairs if not record.name("provision") for tag in entered.tags]
    if are_free_text([tag for _, tag in labels]):
        record, text = labels[0]
        raise record.error(f"{text[:60]!r} is no label; doccano's sequence-to-sequence texts cannot become tags.")


def _labelling(record: Record) -> Labelling:
    if "text" not in record.values:
        raise record.error("doccano's labels of images and sound cannot be placed on a provision.")
    labelling = Labelling()
    try:
        quotes = {}
        for entry in (entry for field in _LABEL_FIELDS for entry in _entries(record, field)):
            tag, quote = _tag_and_quote(record, entry)
            if tag:
                labelling.add(tag, quote)
            if isinstance(entry, dict):
                quotes[entry.get("id")] = quote
        for relation in _entries(record, "relations"):
            source, target = quotes[relation["from_id"]], quotes[relation["to_id"]]
            labelling.notes.append(relation_note(relation["type"], source, target))
        comments = (entry["comment"] if isinstance(entry, dict) else entry for entry in _entries(record, "comments"))
        labelling.notes += [comment.strip() for comment in comments if comment.strip()]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise record.error("these are not labels, spans, relations or comments as doccano exports them.") from error
    return labelling


def _entries(record: Record, field: str) -> list[Any]:
    if isinstance(value := record.values.get(field), list):
        return value
    text = record.text(field)
    if text.startswith("[[") and isinstance((spans := cell_entries(text))[0], list):
        return spans
    # A comment may well hold the separator, as in "see #3".
    return ([text] if field == "comments" else text.split(CSV_SEPARATOR)) if text else []


def _tag_and_quote(record: Record, entry: Any) -> tuple[str, str]:
    quote = ""
    if isinstance(entry, dict):
        entry = [entry["start_offset"], entry["end_offset"], entry["label"]]
    if isinstance(entry, list):
        start, end, entry = entry
        text = record.text("text")
        if not 0 <= start < min(end, len(text)):
            raise record.error(f"the span from {start} to {end} is not in the text.")
        quote = text[start:end]
    return " ".join(Record(record.where, {"label": entry}).text("label").split()), quote


def example_row(data: Mapping[str, str], judgment: Mapping[str, Any]) -> dict[str, Any]:
    """doccano numbers its examples in "id", so ours goes as "provision"."""
    others = {name: value for name, value in judgment.items() if name not in ("id", "tags")}
    return {**data, "label": judgment["tags"], **others, EXPORTED_TAGS: judgment["tags"]}

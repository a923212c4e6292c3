"""What an annotator entered in another tool, gathered into a judgment's tags, passages and note."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexweave.formats.record import Record
from lexweave.formats.tags import MAX_PASSAGES, MAX_QUOTE_LENGTH, DefinitionRow, JudgmentRow, extras_from, marks_from

LONGEST_LABEL = 100
_SENTENCE_END = re.compile(r"\s\S+\s+\S+[.!?]$|[。！？]$")


@dataclass
class JudgmentFile:
    rows: list[JudgmentRow] = field(default_factory=list)
    # The codebook that went out with an export and has come back.
    definitions: list[DefinitionRow] = field(default_factory=list)
    # What was left out or read in a way that the user should know of, and how often.
    remarks: Counter[str] = field(default_factory=Counter)


@dataclass
class Labelling:
    tags: list[str] = field(default_factory=list)
    # Each is a tag and the words that it was put on.
    passages: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, tag: str, quote: str = "") -> None:
        self.tags.append(tag)
        if quote.strip():
            self.passages.append((tag, quote.strip()))

    def row(self, data: Record, user: str, carried: Mapping[str, Any], remarks: Counter[str]) -> JudgmentRow:
        """`data` places it. `carried` has the fields of a judgment that the other tool knows nothing of."""
        values = {**carried, "tags": list(dict.fromkeys(self.tags))}
        if self.passages:
            values["passages"] = self._passages_within_limits(remarks)
        if self.notes:
            earlier = Record(data.where, carried).text("note")
            values["note"] = "\n".join([earlier, *(note for note in self.notes if note not in earlier)])
        record = Record(data.where, values)
        jurisdiction = data.name("jurisdiction")
        key = (data.identifier("provision") or data.identifier("id")) if jurisdiction else ""
        tags = record.names("tags")
        # Words alone do not say that no tag applies. An exported judgment says for itself whether it was read.
        is_unread = record.flag("unread") or (bool(self.notes) and "user" not in carried)
        if self.notes and is_unread and not tags:
            remarks["Annotations with words but no label, kept as a note on an unread provision"] += 1
        return JudgmentRow(
            data.where,
            jurisdiction,
            key,
            user,
            None if is_unread and not tags else tags,
            extras_from(record),
            "" if key else data.text("text"),
            **marks_from(record),
        )

    def _passages_within_limits(self, remarks: Counter[str]) -> list[dict[str, str]]:
        """Each tag keeps its first passage before any keeps a second."""
        counted: Counter[str] = Counter()
        ranks = {}
        for tag, quote in dict.fromkeys(self.passages):
            counted[tag] += 1
            ranks[tag, quote] = counted[tag]
        kept = set(sorted(ranks, key=lambda passage: ranks[passage])[:MAX_PASSAGES])
        if surplus := len(ranks) - len(kept):
            remarks[f"Spans past a judgment's {MAX_PASSAGES} passages, which keep only their tag"] += surplus
        if long := sum(len(quote) > MAX_QUOTE_LENGTH for _, quote in kept):
            remarks[f"Spans cut to their first {MAX_QUOTE_LENGTH:,} characters"] += long
        return [{"tag": tag, "quote": quote[:MAX_QUOTE_LENGTH]} for tag, quote in ranks if (tag, quote) in kept]


def are_free_text(values: Sequence[str]) -> bool:
    """Both tools may export typed text in the very shape of a label. Labels are short, and they recur."""
    sentences = {value for value in values if len(value) > LONGEST_LABEL or _SENTENCE_END.search(value)}
    return 2 * len(sentences) > len(values)


def relation_note(kind: str, source: str, target: str, arrow: str = "→") -> str:
    return f"{kind or 'Relation'}: “{source}” {arrow} “{target}”"

"""Carrying a save over the renames and merges that its annotator has not seen."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from lexweave.accounts.models import name_key
from lexweave.annotation.models import ChangeKind, Judgment, Move, TagChange
from lexweave.annotation.tags.tag_references import GivenTag, TagReference, reference_to

# "tags", and those of EXTRAS that are to change, and the "wording" that was read.
Wanted = Mapping[str, Any]


def carried_over(wanted: Wanted, judgment: Judgment, seen: int) -> Wanted | None:
    """The save as if it had arrived before the revisions after `seen`. None if it would overwrite one of them."""
    revisions = judgment.history.filter(number__gte=seen).order_by("number")
    rows = list(revisions.values("number", "tags", "tag_change", "tag_change__kind"))
    unseen = [row for row in rows if row["number"] > seen]
    if not unseen or any(row["tag_change__kind"] not in (ChangeKind.RENAME, ChangeKind.MERGE) for row in unseen):
        return None
    # Only an id survives such a change: the name that it took off this judgment may be another tag's by now.
    names_gone = _keys(rows[0]["tags"] or []) - _keys(rows[-1]["tags"] or [])
    references = [reference_to(tag) for tag in wanted["tags"] or []]
    if names_gone & _keys(reference.name for reference in references if reference.id is None):
        return None
    # A merge and its undo that are both unseen cancel out.
    merges = Counter(row["tag_change"] for row in unseen if row["tag_change__kind"] == ChangeKind.MERGE)
    for change_id in (pk for pk, times in merges.items() if times == 1):
        moves = (Move(*move) for move in TagChange.objects.get(pk=change_id).moves)
        for move in reversed([move for move in moves if move.judgment == judgment.pk and move.revision <= seen]):
            wanted = _moved_back(wanted, move)
    return wanted


def _moved_back(wanted: Wanted, move: Move) -> Wanted:
    """The annotator kept the tag that a merge gave them, and that merge has been undone."""
    source = TagReference(move.source)
    tags: list[GivenTag] = []
    for tag in wanted["tags"] or []:
        reference = reference_to(tag)
        if reference.id != move.target:
            tags.append(tag)
        elif move.had_target:
            tags += [source, tag]
        else:
            tags.append(replace(reference, id=move.source))
    moved = {**wanted, "tags": tags or wanted["tags"]}
    if "passages" in wanted:
        moved["passages"] = [
            {**passage, "tag": source}
            if reference_to(passage["tag"]).id == move.target
            and (passage["quote"] in move.quotes or not move.had_target)
            else passage
            for passage in wanted["passages"]
        ]
    return moved


def _keys(names: Iterable[str]) -> set[str]:
    return set(map(name_key, names))

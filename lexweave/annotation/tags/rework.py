"""Moving tags on many judgments, and moving them back. Everything here runs under the project's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lexweave.accounts.models import User
from lexweave.annotation.judging.storing import write
from lexweave.annotation.models import Cause, Judgment, Move, Project, Revision, Tag, TagChange, Tagging
from lexweave.statutes.lookup import chunks

RESTORED = ("name", "key", "retired", "in_codebook")


@dataclass(slots=True)
class Held:
    """A judgment's tags, and its passages with theirs."""

    judgment: Judgment
    tag_ids: list[int]
    passages: list[tuple[int, str]]


class Rework:
    """The judgments that carry some tags. Change `tags` and make moves, then `save`."""

    def __init__(self, project: Project, involved: Collection[int], also_judgments: Iterable[int] = ()) -> None:
        self.tags = project.tags.in_bulk()
        self.before = {pk: {field: getattr(self.tags[pk], field) for field in RESTORED} for pk in involved}
        self.moves: list[Move] = []
        self.held: dict[int, Held] = {}
        self._moved: set[int] = set()
        carriers = Tagging.objects.filter(tag__in=involved).order_by().values_list("judgment", flat=True)
        for chunk in chunks(sorted({*carriers, *also_judgments})):
            self._load(chunk)

    def move(self, source: Tag, target: Tag | None, provisions: Collection[int] | None = None) -> None:
        target_id = target.pk if target else None

        def moved(tag_id: int) -> int | None:
            return target_id if tag_id == source.pk else tag_id

        for pk, held in self.held.items():
            if source.pk not in held.tag_ids or (
                provisions is not None and held.judgment.provision_id not in provisions
            ):
                continue
            quotes = [quote for tag_id, quote in held.passages if tag_id == source.pk]
            self.moves.append(
                Move(pk, held.judgment.revision + 1, source.pk, target_id, target_id in held.tag_ids, quotes)
            )
            held.tag_ids = list(dict.fromkeys(filter(None, map(moved, held.tag_ids))))
            held.passages = [(new_id, quote) for tag_id, quote in held.passages if (new_id := moved(tag_id))]
            # Losing its only tag does not make a judgment say that nothing applies.
            held.judgment.finished = bool(held.tag_ids)
            self._moved.add(pk)

    def move_back(self, change: TagChange) -> int:
        """Returns the number of judgments that are left alone because someone has decided on them since."""
        moves = [move for move in map(Move._make, change.moves) if move.judgment in self.held]
        since = self._revisions_since(moves)
        decided = {move.judgment for move in moves if self._is_decided(move, change, since[move.judgment])}
        for move in reversed(moves):
            if move.judgment not in decided:
                self._restore(move)
        return len(decided)

    def save(self, user: User | None, change: TagChange) -> None:
        renamed = set()
        for pk, before in self.before.items():
            tag = self.tags[pk]
            if tag.name != before["name"]:
                renamed.add(pk)
            if tag.key != before["key"]:
                tag.former_keys = [*tag.former_keys, before["key"]]
            tag.save()
        changes = []
        for pk, held in self.held.items():
            if pk in self._moved or not renamed.isdisjoint(held.tag_ids):
                held.judgment.passages = [{"tag": self.tags[tag].name, "quote": quote} for tag, quote in held.passages]
                changes.append((held.judgment, [self.tags[tag_id] for tag_id in held.tag_ids]))
        write(changes, Cause.RETAGGED, user, change, same_tags=not self._moved)

    def _load(self, judgment_ids: Sequence[int]) -> None:
        tag_ids = defaultdict(list)
        for judgment_id, tag_id in Tagging.objects.filter(judgment__in=judgment_ids).values_list("judgment", "tag"):
            tag_ids[judgment_id].append(tag_id)
        for judgment in Judgment.objects.filter(pk__in=judgment_ids):
            by_name = {self.tags[pk].name: pk for pk in tag_ids[judgment.pk]}
            passages = [(by_name[passage["tag"]], passage["quote"]) for passage in judgment.passages]
            self.held[judgment.pk] = Held(judgment, tag_ids[judgment.pk], passages)

    def _revisions_since(self, moves: Sequence[Move]) -> dict[int, list[dict[str, Any]]]:
        """For each judgment that has changed again, its revisions in order from the one that its move made."""
        first = {move.judgment: move.revision for move in moves}
        revisions = defaultdict(list)
        for chunk in chunks([pk for pk, number in first.items() if self.held[pk].judgment.revision > number]):
            rows = Revision.objects.filter(judgment__in=chunk).order_by("number")
            for row in rows.values("judgment", "number", "tags", "tag_ids", "wording_since", "cause"):
                if row["number"] >= first[row["judgment"]]:
                    revisions[row["judgment"]].append(dict(row))
        return revisions

    def _is_decided(self, move: Move, change: TagChange, revisions: Sequence[dict[str, Any]]) -> bool:
        held = self.held[move.judgment]
        # Settling is a decision on every tag, even where it changes none.
        if held.judgment.annotator_id is None and held.judgment.judged_at > change.made_at:
            return True
        saves = [(before, after) for before, after in pairwise(revisions) if after["cause"] != Cause.RETAGGED]
        if move.target is None:
            return any(_verdict(before) != _verdict(after) for before, after in saves)
        # After a merge or split, a tag that was kept all along still stands for the one that it replaced.
        target = self.tags[move.target]
        return move.target not in held.tag_ids or not all(_has(after, target) for _, after in saves)

    def _restore(self, move: Move) -> None:
        held = self.held[move.judgment]
        if move.target in held.tag_ids:
            index = held.tag_ids.index(move.target)
            held.tag_ids[index : index + 1] = [move.source, move.target] if move.had_target else [move.source]
        else:
            held.tag_ids.append(move.source)
        held.tag_ids = list(dict.fromkeys(held.tag_ids))
        held.judgment.finished = True
        if move.target is None:
            held.passages += [(move.source, quote) for quote in move.quotes]
        else:
            # A passage that the annotator has removed since is not among them, and so stays away.
            held.passages = [
                (move.source, quote)
                if tag_id == move.target and (quote in move.quotes or not move.had_target)
                else (tag_id, quote)
                for tag_id, quote in held.passages
            ]
        self._moved.add(move.judgment)


def _verdict(revision: dict[str, Any]) -> tuple[object, int]:
    """What a revision says of the law. A flag, a note or a passage is no part of that."""
    tags = revision["tags"]
    return None if tags is None else set(tags), revision["wording_since"]


def _has(revision: dict[str, Any], tag: Tag) -> bool:
    if revision["tag_ids"] is None:
        return tag.name in (revision["tags"] or [])
    return tag.pk in revision["tag_ids"]

"""Renaming, merging, splitting and deleting tags, and undoing any of that.

Each judgment that this touches gets a revision, so its history shows the change.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.codebook import require_free_name, set_name
from lexweave.annotation.judgments import write
from lexweave.annotation.models import Cause, ChangeKind, Judgment, Move, Project, Tag, TagChange, Tagging, Vocabulary
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.lookup import chunks

RESTORED = ("name", "key", "retired", "in_codebook")


@dataclass
class _Held:
    judgment: Judgment
    tags: list[Tag]
    passages: list[tuple[Tag, str]]

    def written(self) -> tuple[list[str], list[dict[str, str]]]:
        return [tag.name for tag in self.tags], [{"tag": tag.name, "quote": quote} for tag, quote in self.passages]


class _Rework:
    """The judgments that carry some tags. They share the objects of `tags`, so a new name reaches them all."""

    def __init__(self, project: Project, involved: Collection[int], also_judgments: Iterable[int] = ()) -> None:
        lock(Lock.PROJECT, project.pk)
        self.project, self.tags = project, project.tags.in_bulk()
        self.before = {pk: {field: getattr(self.tags[pk], field) for field in RESTORED} for pk in involved}
        self.moves: list[Move] = []
        self.held: dict[int, _Held] = {}
        carriers = Tagging.objects.filter(tag__in=involved).values_list("judgment", flat=True)
        for chunk in chunks({*carriers, *also_judgments}):
            for judgment in Judgment.objects.filter(pk__in=chunk).prefetch_related("taggings"):
                tags = {(tag := self.tags[own.tag_id]).name: tag for own in judgment.taggings.all()}
                passages = [(tags[passage["tag"]], passage["quote"]) for passage in judgment.passages]
                self.held[judgment.pk] = _Held(judgment, list(tags.values()), passages)
        self._as_loaded = {pk: held.written() for pk, held in self.held.items()}

    def move(self, source: Tag, target: Tag | None, provisions: Collection[int] | None = None) -> None:
        for pk, held in self.held.items():
            if source in held.tags and (provisions is None or held.judgment.provision_id in provisions):
                quotes = [quote for tag, quote in held.passages if tag == source]
                revision = held.judgment.revision + 1
                self.moves.append(
                    Move(pk, revision, source.pk, target.pk if target else None, target in held.tags, quotes)
                )
                held.tags = list(dict.fromkeys(filter(None, (target if tag == source else tag for tag in held.tags))))
                held.passages = [(new, q) for tag, q in held.passages if (new := target if tag == source else tag)]
                # Losing its only tag does not make a judgment say that nothing applies.
                held.judgment.finished = bool(held.tags)

    def move_back(self, move: Move) -> None:
        """What the annotator has decided since stands: a target taken off, or the provision made unread."""
        held, source = self.held.get(move.judgment), self.tags[move.source]
        target = self.tags[move.target] if move.target else None
        if held is None:
            return
        if target in held.tags if target else held.judgment.finished or self._emptied_by(move, held):
            at = held.tags.index(target) if target else len(held.tags)
            held.tags[at : at + (not move.had_target)] = [source]
            held.tags, held.judgment.finished = list(dict.fromkeys(held.tags)), True
            others = [(tag, q) for tag, q in held.passages if not (tag == target and q in move.quotes)]
            held.passages = [(tag if tag in held.tags else source, q) for tag, q in others]
            held.passages += [(source, quote) for quote in move.quotes]

    def save(self, user: User | None, change: TagChange) -> None:
        for pk in self.before:
            tag = self.tags[pk]
            if tag.key != self.before[pk]["key"]:
                tag.former_keys = [*tag.former_keys, self.before[pk]["key"]]
            tag.save()
        changed = [held for pk, held in self.held.items() if held.written() != self._as_loaded[pk]]
        for held in changed:
            held.judgment.passages = held.written()[1]
        write([(held.judgment, held.tags) for held in changed], Cause.RETAGGED, user, change)

    def finish(self, user: User | None, owner_id: int | None, kind: ChangeKind, summary: str) -> TagChange:
        fields = {"kind": kind, "summary": summary, "tags": self.before, "moves": self.moves}
        change = self.project.tag_changes.create(made_by=user, owner_id=owner_id, **fields)
        self.save(user, change)
        return change

    def _emptied_by(self, move: Move, held: _Held) -> bool:
        """Whether it is unread only because of this deletion, whatever note or flag it got since."""
        if held.judgment.revision == move.revision:
            return True
        later = held.judgment.history.filter(number__gt=move.revision).exclude(cause=Cause.RETAGGED)
        return not later.filter(tags__isnull=False).exists()


@transaction.atomic
def rename_tag(tag: Tag, name: str, user: User | None) -> TagChange:
    rework = _Rework(tag.project, [tag.pk])
    set_name(renamed := rework.tags[tag.pk], name)
    return rework.finish(user, tag.owner_id, ChangeKind.RENAME, f"Renamed “{tag}” to “{renamed}”")


@transaction.atomic
def merge_tags(tags: Sequence[Tag], into: Tag, user: User | None) -> TagChange:
    if not (sources := [tag for tag in dict.fromkeys(tags) if tag != into]):
        raise InvalidInput(gettext("Choose another tag to merge with."))
    owner_id = sources[0].owner_id
    if any(tag.owner_id != owner_id for tag in sources) or not (into.owner_id == owner_id or into.in_codebook):
        raise InvalidInput(
            gettext("One annotator's own tags can be merged only with each other, or into the codebook.")
        )
    rework = _Rework(into.project, [into.pk, *(tag.pk for tag in sources)])
    _publish(target := rework.tags[into.pk])
    for tag in sources:
        rework.move(rework.tags[tag.pk], target)
        rework.tags[tag.pk].retired = True
        rework.tags[tag.pk].merged_into = target
    return rework.finish(
        user, owner_id, ChangeKind.MERGE, f"Merged {', '.join(f'“{tag}”' for tag in sources)} into “{into}”"
    )


@transaction.atomic
def split_tag(tag: Tag, name: str, provisions: Collection[int], user: User | None) -> TagChange:
    """On these provisions, the tag gives way to the one called `name`, which is made if need be."""
    target = tag.project.tags.live().filter(owner=tag.owner_id, key=name_key(name)).first()
    if is_new := target is None:
        set_name(target := Tag(project=tag.project, owner=tag.owner, parent=tag.parent, retired=True), name)
        target.save()
    if target == tag:
        raise InvalidInput(gettext("Give the part that is split off another name."))
    rework = _Rework(tag.project, [tag.pk, target.pk])
    target = rework.tags[target.pk]
    target.retired = False
    _publish(target)
    rework.move(rework.tags[tag.pk], target, set(provisions))
    if not rework.moves:
        raise InvalidInput(gettext("Choose at least one provision that has the tag {name!r}.").format(name=tag.name))
    verb = "Split" if is_new else "Moved"
    return rework.finish(
        user, tag.owner_id, ChangeKind.SPLIT, f"{verb} {len(rework.moves):,} of the uses of “{tag}” to “{target}”"
    )


@transaction.atomic
def delete_tag(tag: Tag, user: User | None) -> TagChange:
    rework = _Rework(tag.project, [tag.pk])
    rework.move(rework.tags[tag.pk], None)
    rework.tags[tag.pk].retired = True
    return rework.finish(user, tag.owner_id, ChangeKind.DELETE, f"Deleted “{tag}” (uses: {len(rework.moves):,})")


@transaction.atomic
def undo_change(change: TagChange, user: User | None) -> TagChange:
    moves, before = [Move(*move) for move in change.moves], {int(pk): own for pk, own in change.tags.items()}
    rework = _Rework(change.project, before, (move.judgment for move in moves))
    standing = change.project.tag_changes.filter(undone_at=None, pk__gte=change.pk).defer("moves")
    if change not in standing:
        raise Conflict(gettext("This change has been undone already."))
    if later := next((c for c in standing if c != change and c.tags.keys() & change.tags.keys()), None):
        hidden = user and not user.is_admin and later.owner_id != user.pk
        raise Conflict(
            gettext("A later change to the same tags must be undone first{which}.").format(
                which="" if hidden else f": {later}"
            )
        )
    for move in reversed(moves):
        rework.move_back(move)
    in_use = {tag for held in rework.held.values() for tag in held.tags}
    for pk, fields in before.items():
        tag = rework.tags[pk]
        # A tag that a split made stays if it has been given since.
        if not (fields["retired"] and tag in in_use):
            vars(tag).update(fields)
        if not tag.retired:
            tag.merged_into = None
            require_free_name(tag)
    rework.save(user, change)
    change.undone_at = timezone.now()
    change.save(update_fields=["undone_at"])
    return change


def _publish(tag: Tag) -> None:
    """Annotators who now have a shared tag in their judgments must be offered it."""
    tag.in_codebook |= tag.owner_id is None and tag.project.vocabulary == Vocabulary.SHARED

"""Renaming, merging, splitting and deleting tags, and undoing any of that.

Each judgment that this touches gets a revision, so its history shows the change. `seen` is the tag's revision as the
user saw it.
"""

from collections.abc import Collection, Sequence

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import Role, User, name_key
from lexweave.annotation.models import ChangeKind, Move, Project, Tag, TagChange, Vocabulary
from lexweave.annotation.tags.codebook import require_free_name, reread, set_name, shown_before_deletion
from lexweave.annotation.tags.rework import Rework
from lexweave.annotation.tags.vocabulary import make_known
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.revisions import require_unchanged


class WouldReveal(Conflict):
    """In a blind project, a change would show annotators a tag that only others know."""


def rename_tag(tag: Tag, name: str, user: User | None, seen: str | None = None) -> TagChange:
    with locked(project := tag.project):
        tag = reread(tag, seen)
        rework = Rework(project, [tag.pk])
        set_name(renamed := rework.tags[tag.pk], name)
        return _finish(rework, tag, user, ChangeKind.RENAME, f"Renamed “{tag}” to “{renamed}”")


def merge_tags(
    tags: Sequence[Tag], into: Tag, user: User | None, seen: str | None = None, reveal: bool = False
) -> TagChange:
    """`reveal` allows what `WouldReveal` would refuse."""
    with locked(project := into.project):
        into = reread(into)
        if not (sources := [reread(tag, seen) for tag in dict.fromkeys(tags) if tag != into]):
            raise InvalidInput(gettext("Choose another tag to merge with."))
        owner_id = sources[0].owner_id
        if any(tag.owner_id != owner_id for tag in sources) or not (into.owner_id == owner_id or into.in_codebook):
            raise InvalidInput(
                gettext("One annotator's own tags can be merged only with each other, or into the codebook.")
            )
        rework = Rework(project, [into.pk, *(tag.pk for tag in sources)])
        target = rework.tags[into.pk]
        for tag in sources:
            source = rework.tags[tag.pk]
            rework.move(source, target)
            source.retired = True
            source.merged_into = target
        # The id of a merged tag leads to the target, for everyone who was offered it.
        audience = _annotators_moved(rework).union(*(tag.known_to.values_list("pk", flat=True) for tag in sources))
        _offer(project, target, None if any(tag.in_codebook for tag in sources) else audience, reveal)
        names = ", ".join(f"“{tag}”" for tag in sources)
        return _finish(rework, sources[0], user, ChangeKind.MERGE, f"Merged {names} into “{into}”")


def split_tag(
    tag: Tag, name: str, provisions: Collection[int], user: User | None, seen: str | None = None, reveal: bool = False
) -> TagChange:
    """On these provisions, the tag gives way to the one called `name`, which is made if need be."""
    with locked(project := tag.project):
        tag = reread(tag, seen)
        target = project.tags.live().filter(owner=tag.owner_id, key=name_key(name)).first()
        is_new = target is None
        if target is None:
            # It starts retired, since that is the state to which an undo returns it.
            target = Tag(project=project, owner=tag.owner, parent=tag.parent, in_codebook=tag.in_codebook, retired=True)
            set_name(target, name)
            target.save()
        if target == tag:
            raise InvalidInput(gettext("Give the part that is split off another name."))
        rework = Rework(project, [tag.pk, target.pk])
        target = rework.tags[target.pk]
        target.retired = False
        rework.move(tag, target, set(provisions))
        if not rework.moves:
            message = gettext("Choose at least one provision that has the tag {name!r}.")
            raise InvalidInput(message.format(name=tag.name))
        _offer(project, target, _annotators_moved(rework), reveal or is_new)
        summary = f"{'Split' if is_new else 'Moved'} {len(rework.moves):,} of the uses of “{tag}” to “{target}”"
        return _finish(rework, tag, user, ChangeKind.SPLIT, summary)


def delete_tag(tag: Tag, user: User | None, seen: str | None = None, seen_with_uses: str | None = None) -> TagChange:
    """`seen_with_uses` is the revision of `shown_before_deletion`."""
    with locked(project := tag.project):
        tag = reread(tag, seen)
        require_unchanged(seen_with_uses, shown_before_deletion(tag))
        rework = Rework(project, [tag.pk])
        rework.move(tag, None)
        rework.tags[tag.pk].retired = True
        return _finish(rework, tag, user, ChangeKind.DELETE, f"Deleted “{tag}” (uses: {len(rework.moves):,})")


def undo_change(change: TagChange, user: User | None) -> TagChange:
    with locked(project := change.project):
        change = project.tag_changes.get(pk=change.pk)
        _require_latest(change, user)
        before = {int(pk): fields for pk, fields in change.tags.items()}
        rework = Rework(project, before, (Move(*move).judgment for move in change.moves))
        change.left_alone = rework.move_back(change)
        in_use = {pk for held in rework.held.values() for pk in held.tag_ids}
        for pk, fields in before.items():
            tag = rework.tags[pk]
            # A tag that a split made stays if it has been given since.
            if not (fields["retired"] and pk in in_use):
                vars(tag).update(fields)
            if tag.retired:
                tag.merged_into_id = Move(*change.moves[0]).source
            else:
                tag.merged_into = None
                require_free_name(tag)
        rework.save(user, change)
        change.undone_at = timezone.now()
        change.save(update_fields=["undone_at", "left_alone"])
        return change


def _require_latest(change: TagChange, user: User | None) -> None:
    if change.undone_at:
        raise Conflict(gettext("This change has been undone already."))
    for later in change.project.tag_changes.filter(undone_at=None, pk__gt=change.pk).defer("moves"):
        if later.tags.keys() & change.tags.keys():
            is_hidden = user and not user.is_admin and later.owner_id != user.pk
            message = gettext("A later change to the same tags must be undone first{which}.")
            raise Conflict(message.format(which="" if is_hidden else f": {later}"))


def _finish(rework: Rework, tag: Tag, user: User | None, kind: ChangeKind, summary: str) -> TagChange:
    # An undo must not take a tag out of the codebook that an admin has put there since.
    undoable = {
        pk: {
            name: value
            for name, value in fields.items()
            if name != "in_codebook" or value != rework.tags[pk].in_codebook
        }
        for pk, fields in rework.before.items()
    }
    change = TagChange.objects.create(
        project_id=tag.project_id,
        owner_id=tag.owner_id,
        made_by=user,
        kind=kind,
        summary=summary,
        tags=undoable,
        moves=rework.moves,
    )
    rework.save(user, change)
    return change


def _annotators_moved(rework: Rework) -> set[int]:
    return {pk for move in rework.moves if (pk := rework.held[move.judgment].judgment.annotator_id)}


def _offer(project: Project, tag: Tag, user_ids: set[int] | None, reveal: bool) -> None:
    """Those who now have a shared tag must be offered it. Without `user_ids`, that is everyone."""
    if tag.in_codebook or project.vocabulary == Vocabulary.FREE:
        return
    if project.blind and not reveal:
        if user_ids is None:
            audience = gettext("every annotator")
        else:
            strangers = User.objects.filter(pk__in=user_ids, role=Role.ANNOTATOR).exclude(pk__in=tag.known_to.all())
            audience = ", ".join(map(str, strangers))
        if audience:
            message = gettext(
                "The project is blind, and “{tag}” is not in the codebook. This would show it to {audience}, "
                "so nothing was changed. Confirm it if that is what you want."
            )
            raise WouldReveal(message.format(tag=tag, audience=audience))
    if project.blind and user_ids is not None:
        make_known(project, user_ids, [tag])
    else:
        tag.in_codebook = True

"""Making and describing tags. Changes that reach judgments are in `retagging`."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.tags.vocabulary import nested
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.record import clean_name
from lexweave.pages.revisions import Shown, require_unchanged

Node = TypeVar("Node")

MAX_NESTING = 8


def may_change(user: User, owner_id: int | None) -> bool:
    """An admin may change any tag, and an annotator those of their own free vocabulary."""
    return user.is_admin or owner_id == user.pk


def require_may_change(user: User, owner_id: int | None) -> None:
    if not may_change(user, owner_id):
        raise PermissionDenied(gettext("Only an admin can change a tag that is not your own."))


def require_free_name(tag: Tag) -> None:
    if Tag.objects.live().filter(project=tag.project_id, owner=tag.owner_id, key=tag.key).exclude(pk=tag.pk).exists():
        raise Conflict(
            gettext("There is a tag called {name!r} already. To make two tags one, merge them.").format(name=tag.name)
        )


def set_name(tag: Tag, name: str) -> None:
    tag.name = clean_name(name, "tag")
    tag.key = name_key(tag.name)
    require_free_name(tag)


def shown_of(tag: Tag) -> Shown:
    return {
        gettext("Name"): tag.name,
        gettext("Definition"): tag.definition,
        gettext("Examples"): tag.examples,
        gettext("Lies under"): tag.parent.name if tag.parent else None,
        gettext("In the codebook"): tag.in_codebook,
    }


def shown_before_deletion(tag: Tag) -> Shown:
    return {**shown_of(tag), gettext("Uses"): tag.taggings.count()}


def reread(tag: Tag, seen: str | None = None) -> Tag:
    """The tag as it is now, under the project's lock. Refused if it is gone, or is not as `seen`."""
    current = tag.project.tags.get(pk=tag.pk)
    if current.retired:
        raise Conflict(gettext("“{tag}” has been merged or deleted meanwhile, so nothing was changed.").format(tag=tag))
    require_unchanged(seen, shown_of(current))
    return current


def add_tag(project: Project, name: str, **description: Any) -> Tag:
    """To the codebook."""
    with locked(project):
        tag = Tag(project=project, in_codebook=True)
        set_name(tag, name)
        return _describe(tag, description)


def describe_tag(tag: Tag, seen: str | None = None, **description: Any) -> Tag:
    """Sets any of `definition`, `examples`, `parent` and `in_codebook`."""
    with locked(tag.project):
        return _describe(reread(tag, seen), description)


def _describe(tag: Tag, description: Mapping[str, Any]) -> Tag:
    for field, value in description.items():
        setattr(tag, field, value)
    tag.in_codebook &= tag.owner_id is None
    tag.described_at = timezone.now()
    tag.save()
    if parent := description.get("parent"):
        reread(parent)
        _require_sound_nesting(tag.project)
    return tag


def _require_sound_nesting(project: Project) -> None:
    # Retired tags count, since an undo may bring them back.
    parents = dict(project.tags.values_list("pk", "parent"))
    for pk, name in project.tags.exclude(parent=None).values_list("pk", "name"):
        if depth_in(parents, pk) > MAX_NESTING:
            raise nesting_error(name)


def depth_in(parents: Mapping[Node, Node | None], node: Node) -> int:
    """It is 1 at the top. Counting stops just past the limit, so a loop ends too."""
    depth = 1
    while depth <= MAX_NESTING and (above := parents.get(node)) is not None:
        node = above
        depth += 1
    return depth


def nesting_error(name: str) -> InvalidInput:
    message = gettext("{name!r} would lie under itself, or more than {max_nesting} levels deep.")
    return InvalidInput(message.format(name=name, max_nesting=MAX_NESTING))


def export_codebook(project: Project) -> Iterator[dict[str, object]]:
    """A blind project's private tags are marked, so that importing the file does not show them to everyone."""
    for tag, above in nested(project.tags.live().filter(owner=None)):
        parent = above[-1].name if above else ""
        row = {"tag": tag.name, "definition": tag.definition, "examples": tag.examples, "parent": parent}
        yield {**row, "in_codebook": False} if project.blind and not tag.in_codebook else dict(row)

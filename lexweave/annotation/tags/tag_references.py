"""From the way a request names a tag to the tag that it means now."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.models import Project, Tag, Tagging, Vocabulary
from lexweave.annotation.tags.vocabulary import make_known, tags_ever_offered, tags_named
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.record import clean_name
from lexweave.statutes.lookup import chunks


@dataclass(frozen=True, slots=True)
class TagReference:
    """The id decides. Without one it is the tag that has this name now, which is made if there is none."""

    id: int | None
    name: str = ""
    # The name may come from a page that was loaded before its tag was renamed, merged or deleted.
    may_be_former: bool = False


# A bare name is a reference without an id.
GivenTag = str | TagReference


class DeletedTags(Conflict):
    def __init__(self, tags: Collection[Tag]) -> None:
        message = gettext("Nothing was saved, because these tags have been deleted: {names}.")
        super().__init__(message.format(names=", ".join(f"“{tag}”" for tag in tags)))
        self.ids = [tag.pk for tag in tags]


def reference_to(tag: GivenTag) -> TagReference:
    return TagReference(None, tag) if isinstance(tag, str) else tag


def resolve(project: Project, annotator: User | None, given: Iterable[GivenTag]) -> dict[GivenTag, Tag]:
    """The live tag for each. Without an annotator they are the adjudicator's. Runs under the project's lock."""
    references = {tag: reference_to(tag) for tag in given}
    by_id = _with_ids(project, annotator, {ref.id for ref in references.values() if ref.id is not None})
    by_former_name = _once_named(project, annotator, {ref.name for ref in references.values() if ref.may_be_former})
    found: dict[GivenTag, Tag] = {}
    for tag, reference in references.items():
        if reference.id is not None:
            if reference.id not in by_id:
                unknown = gettext("This project offers you no tag with the id {id}.")
                raise InvalidInput(unknown.format(id=reference.id))
            found[tag] = successor(by_id[reference.id])
        elif reference.may_be_former and reference.name in by_former_name:
            found[tag] = successor(by_former_name[reference.name])
    if deleted := dict.fromkeys(tag for tag in found.values() if tag.retired):
        raise DeletedTags(deleted)

    names = {tag: reference.name for tag, reference in references.items() if tag not in found}
    if annotator is None:
        # The gold has its own tags, so one from an annotator's free vocabulary lends only its name.
        names |= {given_tag: tag.name for given_tag, tag in found.items() if tag.owner_id}
    else:
        make_known(project, [annotator.pk], found.values())
    by_name = tags_named(project, annotator, names.values()) if names else {}
    return found | {tag: by_name[name] for tag, name in names.items()}


def changed_since(project: Project, among: QuerySet[Tag], moment: datetime) -> dict[str, Tag]:
    """For the key of each name that one of these tags has lost since then, the tag's `successor`."""
    changes = project.tag_changes.filter(Q(made_at__gt=moment) | Q(undone_at__gt=moment)).defer("moves")
    lost: dict[str, Tag] = {}
    restored: list[Tag] = []
    for change in changes.order_by("pk"):
        for tag in among.filter(pk__in=list(change.tags)):
            if change.made_at > moment:
                lost.setdefault(change.tags[str(tag.pk)]["key"], successor(tag))
            if change.undone_at:
                restored.append(tag)
    # A change records the names from before it, and so not those that its undo took away.
    for tag in restored:
        for key in (*tag.former_keys, tag.key):
            lost.setdefault(key, successor(tag))
    if lost:
        # A name that has been given to a new tag since means that one.
        for key in among.filter(retired=False, key__in=list(lost)).values_list("key", flat=True):
            lost.pop(key, None)
    return lost


def as_offered_at(
    project: Project, annotator: User | None, names: Iterable[str], moment: datetime | None
) -> list[TagReference]:
    """Names that were typed or picked on a page loaded at that moment. One that a tag had then still means that tag."""
    offered = tags_ever_offered(project, annotator) if annotator else project.tags.filter(owner=None)
    successors = changed_since(project, offered, moment) if moment else {}
    return [TagReference(tag.pk if (tag := successors.get(name_key(name))) else None, name) for name in names]


def successor(tag: Tag) -> Tag:
    """What it was merged into, through any number of merges. That is retired only if it was deleted."""
    while tag.retired and tag.merged_into:
        tag = tag.merged_into
    return tag


def _with_ids(project: Project, annotator: User | None, ids: Collection[int]) -> dict[int, Tag]:
    if not ids:
        return {}
    usable = project.tags.all()
    if annotator and (project.vocabulary == Vocabulary.FREE or not annotator.reads_results):
        usable = tags_ever_offered(project, annotator)
    tags = {tag.pk: tag for chunk in chunks(ids) for tag in usable.filter(pk__in=chunk)}
    for chunk in chunks(set(ids) - tags.keys()):
        # A tag that has left the codebook stays with those who have given it.
        given = Tagging.objects.filter(tag__in=chunk, judgment__annotator=annotator).values("tag")
        tags |= project.tags.filter(pk__in=given).in_bulk()
    return tags


def _once_named(project: Project, annotator: User | None, names: Collection[str]) -> dict[str, Tag]:
    """For each of the names that no tag has now, the latest tag that had it."""
    if not names:
        return {}
    keys = {name: name_key(clean_name(name, "tag")) for name in names}
    offered = tags_ever_offered(project, annotator) if annotator else project.tags.filter(owner=None)
    usable = offered if project.vocabulary == Vocabulary.FREE else project.tags.all()
    in_use = {
        key
        for chunk in chunks(keys.values())
        for key in usable.live().filter(key__in=chunk).values_list("key", flat=True)
    }
    if not (unused := {name: key for name, key in keys.items() if key not in in_use}):
        return {}
    changed = offered.filter(Q(retired=True) | ~Q(former_keys=[])).order_by("pk")
    latest = {key: tag for tag in changed for key in (*tag.former_keys, tag.key)}
    return {name: latest[key] for name, key in unused.items() if key in latest}

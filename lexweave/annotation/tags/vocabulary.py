"""The tags that someone can see and choose from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Count, Q, QuerySet

from lexweave.accounts.models import User, name_key
from lexweave.annotation.models import Project, Tag, TagChange, TagQuerySet, Vocabulary
from lexweave.formats.record import clean_name
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks


def tags_ever_offered(project: Project, annotator: User) -> TagQuerySet:
    """With those that have been merged or deleted since."""
    if project.vocabulary == Vocabulary.FREE:
        return project.tags.filter(Q(in_codebook=True) | Q(owner=annotator))
    if project.blind:
        typed = Tag.known_to.through.objects.filter(user=annotator).values("tag")
        return project.tags.filter(Q(in_codebook=True) | Q(pk__in=typed))
    return project.tags.all()


def tags_offered(project: Project, annotator: User) -> TagQuerySet:
    return tags_ever_offered(project, annotator).live()


def tags_visible(project: Project, reader: User) -> TagQuerySet:
    return project.tags.live() if reader.reads_results else tags_offered(project, reader)


def tags_with_uses(project: Project, reader: User) -> TagQuerySet:
    """In a blind project an annotator's counts are of their own judgments."""
    visible = Q() if project.shows_all_to(reader) else Q(taggings__judgment__annotator=reader)
    uses = Count("taggings", filter=visible & Q(taggings__judgment__annotator__isnull=False))
    return tags_visible(project, reader).annotate(uses=uses).select_related("owner", "parent").order_by("key")


def changes_visible(project: Project, reader: User) -> QuerySet[TagChange]:
    """A change to shared tags can name one that another annotator made, so a blind project hides it."""
    changes = project.tag_changes.select_related("made_by").defer("moves")
    return changes if project.shows_all_to(reader) else changes.filter(owner=reader)


def nested(tags: Iterable[Tag]) -> Iterator[tuple[Tag, list[Tag]]]:
    """Each tag after its parent, with the tags above it. A parent that is not among them is passed over."""
    by_pk = {tag.pk: tag for tag in tags}
    parents = {tag.pk: tag.parent_id if tag.parent_id in by_pk else None for tag in by_pk.values()}
    children = defaultdict(list)
    for tag in by_pk.values():
        if tag.parent_id and parents[tag.pk] is None:
            parents[tag.pk] = _heir_of_parent(tag, parents)
        children[parents[tag.pk]].append(tag)

    def below(above: list[Tag]) -> Iterator[tuple[Tag, list[Tag]]]:
        for tag in children[above[-1].pk if above else None]:
            yield tag, above
            yield from below([*above, tag])

    return below([])


def _heir_of_parent(tag: Tag, parents: dict[int, int | None]) -> int | None:
    """The tag that its parent was merged into, unless that is the tag itself or lies under it."""
    heir = tag.parent
    while heir and heir.pk not in parents:
        heir = heir.merged_into
    above = heir.pk if heir else None
    while above and above != tag.pk:
        above = parents[above]
    return heir.pk if heir and above is None else None


def tags_named(project: Project, annotator: User | None, names: Iterable[str]) -> dict[str, Tag]:
    """The tag for each name, made where there is none. A tag keeps the spelling that it was first given.

    Without an annotator, the tags are the adjudicator's.
    """
    keys = {name: name_key(clean_name(name, "tag")) for name in names}
    owner = annotator if project.vocabulary == Vocabulary.FREE else None
    usable = tags_offered(project, owner) if owner else project.tags.live().filter(owner=None)

    def stored() -> dict[str, Tag]:
        # An annotator's own tag comes last, and so wins over a namesake in the codebook.
        ordered = usable.order_by("-in_codebook")
        return {tag.key: tag for chunk in chunks(set(keys.values())) for tag in ordered.filter(key__in=chunk)}

    tags = stored()
    if missing := {key: clean_name(name, "tag") for name, key in reversed(keys.items()) if key not in tags}:
        new = [Tag(project=project, owner=owner, key=key, name=name) for key, name in sorted(missing.items())]
        # Two annotators may make the same tag at the same moment. In one order, they cannot wait for each other.
        Tag.objects.bulk_create(new, ignore_conflicts=True)
        tags = stored()
    if annotator:
        make_known(project, [annotator.pk], tags.values())
    return {name: tags[key] for name, key in keys.items()}


def make_known(project: Project, user_ids: Iterable[int], tags: Iterable[Tag]) -> None:
    """From now on these users are offered these shared tags, also where the project is blind."""
    if project.vocabulary == Vocabulary.SHARED:
        private = {tag.pk for tag in tags if not tag.in_codebook}
        pairs = [(tag_id, user_id) for user_id in user_ids for tag_id in private]
        bulk.insert(Tag.known_to.through, ["tag_id", "user_id"], pairs, "ON CONFLICT DO NOTHING")

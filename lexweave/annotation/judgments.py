"""Reading and writing judgments. Every change adds a revision, and none is ever removed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Self

from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.models import Cause, Judgment, Project, Revision, Tag, Tagging
from lexweave.annotation.suggestions import provisions_with_suggestions
from lexweave.annotation.vocabulary import tags_named
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.counts import Counts
from lexweave.formats.tags import EXTRAS
from lexweave.pages.locks import queued_transaction
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision

# "tags", and those of EXTRAS that are to change.
Wanted = Mapping[str, Any]
# By provision: the judgment, and the names of its tags.
_Stored = dict[int, tuple[Judgment, list[str]]]
# Written out, since building its queries would be most of the time of a save.
_LOCK_USERS = "SELECT 1 FROM accounts_user WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE"
_WITH_TAGS = (
    "SELECT j.*, g.id AS turn, (SELECT name FROM annotation_tag WHERE id = g.tag_id) AS tag FROM annotation_judgment j "
    "LEFT JOIN annotation_tagging g ON g.judgment_id = j.id WHERE project_id = %s"
)


@dataclass(frozen=True)
class Standing:
    """Where a judgment stands. `tags` is None while the provision is unread."""

    tags: list[str] | None = None
    revision: int = 0
    flagged: bool = False
    note: str = ""
    passages: list[dict[str, str]] = field(default_factory=list)
    suggestions_visible: bool = False

    @classmethod
    def of(cls, judgment: Judgment, tags: list[str]) -> Self:
        return cls(tags if judgment.finished else None, judgment.revision, **extras_of(judgment))


class StaleRevision(Conflict):
    def __init__(self, current: Standing) -> None:
        super().__init__(gettext("This judgment was changed elsewhere since it was loaded."))
        self.current = current


def extras_of(judgment: Judgment) -> dict[str, Any]:
    return {name: value for name in EXTRAS if (value := getattr(judgment, name))}


def with_tags(judgments: QuerySet[Judgment]) -> Iterator[tuple[Judgment, list[str]]]:
    """Each judgment, and its tags in the order given.

    This is one statement, so a save made meanwhile cannot leave a judgment with another revision's tags.
    """
    rows = judgments.annotate(tag=F("taggings__tag__name")).order_by(*judgments.query.order_by, "pk", "taggings__pk")
    for judgment, repeats in groupby(rows.iterator()):
        yield judgment, [repeat.tag for repeat in repeats if repeat.tag is not None]


def standings(project: Project, annotator: User | None, provision_ids: Collection[int]) -> dict[int, Standing]:
    """By provision. Without an annotator, the adjudicated ones."""
    found = {pk: Standing.of(*stored) for pk, stored in _stored(project, annotator, provision_ids).items()}
    return {pk: found.get(pk, Standing()) for pk in provision_ids}


def judgments_on(project: Project, provision: Provision) -> list[tuple[Judgment, Standing]]:
    """Every annotator's that says anything."""
    judgments = project.judgments.filter(provision=provision).exclude(annotator=None)
    return [
        (judgment, Standing.of(judgment, tags))
        for judgment, tags in with_tags(judgments.select_related("annotator").order_by("annotator__key"))
        if judgment.finished or judgment.flagged or judgment.note
    ]


def history(project: Project, annotator: User | None, provision: Provision) -> QuerySet[Revision]:
    """Newest first."""
    judgment = project.judgments.filter(annotator=annotator, provision=provision)
    return Revision.objects.filter(judgment__in=judgment).select_related("made_by")


def save_judgment(
    project: Project,
    annotator: User | None,
    provision: Provision,
    tags: Sequence[str] | None,
    revision: int | None = None,
    made_by: User | None = None,
    **extras: Any,
) -> Standing:
    """With `revision`, the one that the annotator last saw, a save that would overwrite unseen work is refused."""
    if not project.covers(provision):
        raise InvalidInput(gettext("{provision} is not part of this project.").format(provision=provision))
    with queued_transaction():
        take_turn(project, [annotator.pk if annotator else None])
        stored = _stored(project, annotator, [provision.pk])
        current = Standing.of(*stored[provision.pk]) if stored else Standing()
        _, changes = _changes(project, annotator, {provision: {"tags": tags, **extras}}, Cause.SAVED, stored)
        # A save whose answer was lost comes again with the old revision; it changes nothing, so is no conflict.
        if changes and revision not in (None, current.revision):
            raise StaleRevision(current)
        write(changes, Cause.SAVED, made_by)
        if annotator is None:
            # Settling on the same tags again answers whatever the annotators have changed since.
            project.judgments.filter(annotator=None, provision=provision).update(judged_at=timezone.now())
    return next((Standing.of(judgment, [tag.name for tag in own]) for judgment, own in changes), current)


def record(
    project: Project,
    annotator: User | None,
    wanted: Mapping[Provision, Wanted],
    cause: Cause,
    made_by: User | None = None,
) -> Counts:
    """Supersede the annotator's judgments on these provisions. Runs inside a transaction."""
    take_turn(project, [annotator.pk if annotator else None])
    stored = _stored(project, annotator, [provision.pk for provision in wanted])
    counts, changes = _changes(project, annotator, wanted, cause, stored)
    write(changes, cause, made_by)
    return counts


def _changes(
    project: Project, annotator: User | None, wanted: Mapping[Provision, Wanted], cause: Cause, stored: _Stored
) -> tuple[Counts, list[tuple[Judgment, list[Tag]]]]:
    imported, ids = cause == Cause.IMPORTED, [provision.pk for provision in wanted]
    vocabulary = tags_named(project, annotator, (n for own in wanted.values() for n in own["tags"] or []), imported)
    prompted = provisions_with_suggestions(project, ids) if annotator and not imported else set()
    counts, changes, now = Counts(), [], timezone.now()
    for provision, own in wanted.items():
        fresh = Judgment(project=project, annotator=annotator, provision=provision, wording_since_id=provision.since_id)
        judgment, names = stored.get(provision.pk, (fresh, []))
        before = _content(judgment, names)
        tags = list(dict.fromkeys(vocabulary[name] for name in own["tags"] or []))
        _apply(judgment, own, tags)
        if cause == Cause.SAVED:
            # Saving the same tags after an amendment says that they still hold.
            judgment.wording_since_id = provision.since_id
        if _content(judgment, [tag.name for tag in tags]) == before:
            counts.unchanged += 1
            continue
        counts.added += before[0] is None
        counts.changed += before[0] is not None
        judgment.suggestions_visible |= bool(own.get("suggestions_visible")) or provision.pk in prompted
        judgment.wording_since_id, judgment.judged_at = provision.since_id, now
        changes.append((judgment, tags))
    return counts, changes


def take_turn(project: Project, annotator_ids: Iterable[int | None]) -> None:
    """On PostgreSQL, changes to one annotator's judgments wait for each other, even where there is no row yet."""
    if not connection.features.has_select_for_update:
        return
    if None in (ids := set(annotator_ids)):
        Project.objects.select_for_update(no_key=True).filter(pk=project.pk).exists()
    with connection.cursor() as cursor:
        cursor.execute(_LOCK_USERS, [list(filter(None, ids))])


def write(changes: Sequence[tuple[Judgment, list[Tag]]], cause: Cause, made_by: User | None) -> None:
    """Store each judgment with these tags, as its next revision."""
    fields = ["finished", "revision", *EXTRAS, "wording_since", "judged_at"]
    for chunk in chunks(changes):
        judgments = [judgment for judgment, _ in chunk]
        if earlier := [judgment for judgment in judgments if judgment.pk]:
            Tagging.objects.filter(judgment__in=earlier).delete()
        for judgment in judgments:
            judgment.revision += 1
        Judgment.objects.bulk_create(judgments, update_conflicts=True, unique_fields=["id"], update_fields=fields)
        bulk.insert(Tagging, ["judgment_id", "tag_id"], [(own.pk, tag.pk) for own, tags in chunk for tag in tags])
        Revision.objects.bulk_create(
            Revision(
                judgment=judgment,
                number=judgment.revision,
                tags=[tag.name for tag in tags] if judgment.finished else None,
                extras=extras_of(judgment),
                wording_since_id=judgment.wording_since_id,
                cause=cause,
                made_by=made_by,
            )
            for judgment, tags in chunk
        )


def _stored(project: Project, annotator: User | None, ids: Collection[int]) -> _Stored:
    stored: _Stored = {}
    for chunk in chunks(ids):
        whose, among = f"= {annotator.pk:d}" if annotator else "IS NULL", ", ".join(["%s"] * len(chunk))
        rows: Iterable[Any] = Judgment.objects.raw(
            f"{_WITH_TAGS} AND annotator_id {whose} AND provision_id IN ({among})", [project.pk, *chunk]
        )
        # Asked for them in order, SQLite walks all the annotator's judgments.
        for row in sorted(rows, key=lambda row: row.turn or 0):
            stored.setdefault(row.provision_id, (row, []))[1].extend([row.tag] if row.turn else [])
    return stored


def _apply(judgment: Judgment, wanted: Wanted, tags: Sequence[Tag]) -> None:
    """A passage goes with its tag; the history keeps both."""
    names = {tag.key: tag.name for tag in tags}
    judgment.finished = wanted["tags"] is not None
    judgment.flagged, judgment.note = wanted.get("flagged", judgment.flagged), wanted.get("note", judgment.note)
    judgment.passages = [
        {"tag": names[key], "quote": passage["quote"]}
        for passage in wanted.get("passages", judgment.passages)
        if (key := name_key(passage["tag"])) in names
    ]


def _content(judgment: Judgment, names: Sequence[str]) -> tuple[object, ...]:
    tags = set(names) if judgment.finished else None
    return tags, judgment.flagged, judgment.note, judgment.passages, judgment.wording_since_id

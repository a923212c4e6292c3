"""Reading judgments."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, Self

from django.db.models import F, QuerySet

from lexweave.accounts.models import User
from lexweave.annotation.models import Judgment, Project, Revision, Tag
from lexweave.annotation.tags.tag_references import TagReference
from lexweave.formats.tags import EXTRAS
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision

# Written out, since building its query would be most of the time of a save.
_WITH_TAGS = (
    "SELECT j.*, g.id AS tagging_id, g.tag_id, (SELECT name FROM annotation_tag WHERE id = g.tag_id) AS tag "
    "FROM annotation_judgment j LEFT JOIN annotation_tagging g ON g.judgment_id = j.id WHERE project_id = %s"
)


class HeldTag(NamedTuple):
    pk: int
    name: str


# By provision: the judgment, and its tags.
Stored = dict[int, tuple[Judgment, list[HeldTag]]]


@dataclass(frozen=True)
class JudgmentState:
    """Where a judgment stands. `tags` and `tag_ids` are None while the provision is unread."""

    tags: list[str] | None = None
    revision: int = 0
    flagged: bool = False
    note: str = ""
    passages: list[dict[str, str]] = field(default_factory=list)
    suggestions_visible: bool = False
    tag_ids: list[int] | None = None

    @classmethod
    def of(cls, judgment: Judgment, tags: Sequence[HeldTag | Tag]) -> Self:
        if not judgment.finished:
            return cls(None, judgment.revision, **extras_of(judgment))
        names = [tag.name for tag in tags]
        return cls(names, judgment.revision, tag_ids=[tag.pk for tag in tags], **extras_of(judgment))

    @property
    def references(self) -> list[TagReference]:
        return [TagReference(pk, name) for pk, name in zip(self.tag_ids or [], self.tags or [], strict=True)]


def extras_of(judgment: Judgment) -> dict[str, Any]:
    return {name: value for name in EXTRAS if (value := getattr(judgment, name))}


def with_held_tags(judgments: QuerySet[Judgment]) -> Iterator[tuple[Judgment, list[HeldTag]]]:
    """Each judgment, and its tags in the order given.

    This is one statement, so a save made meanwhile cannot leave a judgment with another revision's tags.
    """
    rows = judgments.annotate(tag_id=F("taggings__tag"), tag=F("taggings__tag__name"))
    for judgment, repeats in groupby(rows.order_by(*judgments.query.order_by, "pk", "taggings__pk").iterator()):
        yield judgment, [HeldTag(repeat.tag_id, repeat.tag) for repeat in repeats if repeat.tag_id]


def with_tags(judgments: QuerySet[Judgment]) -> Iterator[tuple[Judgment, list[str]]]:
    return ((judgment, [tag.name for tag in tags]) for judgment, tags in with_held_tags(judgments))


def states_of(project: Project, annotator: User | None, provision_ids: Collection[int]) -> dict[int, JudgmentState]:
    """By provision. Without an annotator, the adjudicated ones."""
    stored = stored_judgments(project, annotator, provision_ids)
    return {pk: JudgmentState.of(*stored[pk]) if pk in stored else JudgmentState() for pk in provision_ids}


def judgments_on(project: Project, provision: Provision) -> list[tuple[Judgment, JudgmentState]]:
    """Every annotator's that says anything."""
    judgments = project.judgments.filter(provision=provision).exclude(annotator=None)
    return [
        (judgment, JudgmentState.of(judgment, tags))
        for judgment, tags in with_held_tags(judgments.select_related("annotator").order_by("annotator__key"))
        if judgment.finished or judgment.flagged or judgment.note
    ]


def history(project: Project, annotator: User | None, provision: Provision) -> QuerySet[Revision]:
    """Newest first."""
    judgment = project.judgments.filter(annotator=annotator, provision=provision)
    return Revision.objects.filter(judgment__in=judgment).select_related("made_by")


def stored_judgments(project: Project, annotator: User | None, provision_ids: Collection[int]) -> Stored:
    stored: Stored = {}
    whose = f"= {annotator.pk:d}" if annotator else "IS NULL"
    for chunk in chunks(provision_ids):
        among = ", ".join(["%s"] * len(chunk))
        rows: Iterable[Any] = Judgment.objects.raw(
            f"{_WITH_TAGS} AND annotator_id {whose} AND provision_id IN ({among})", [project.pk, *chunk]
        )
        # Asked for them in order, SQLite walks all the annotator's judgments.
        for row in sorted(rows, key=lambda row: row.tagging_id or 0):
            _, tags = stored.setdefault(row.provision_id, (row, []))
            if row.tag_id:
                tags.append(HeldTag(row.tag_id, row.tag))
    return stored

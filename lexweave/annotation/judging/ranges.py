"""Tagging many provisions at once, and taking that back."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.judging.judgment_states import JudgmentState, stored_judgments
from lexweave.annotation.judging.judgments import brought_up_to_date, record, with_former_names
from lexweave.annotation.models import Cause, Judgment, Project
from lexweave.annotation.tags.tag_references import GivenTag, TagReference
from lexweave.annotation.team.locking import locked
from lexweave.errors import InvalidInput
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision

MAX_RANGE = 5000


def tag_range(
    project: Project, annotator: User, first: Provision, last: Provision, tags: Sequence[GivenTag]
) -> list[dict[str, Any]]:
    """Adds tags to all from `first` through the subtree of `last`. No tags finish the unread ones: nothing applies.

    Returns what `save_several` takes to undo it.
    """
    if first.jurisdiction_id != last.jurisdiction_id:
        raise InvalidInput(gettext("A range lies within one jurisdiction."))
    first, last = sorted([first, last], key=lambda end: end.position)
    within = project.selection.provisions().in_force().filter(jurisdiction=first.jurisdiction_id)
    provisions = list(within.filter(position__range=(first.position, last.last)).only("since")[: MAX_RANGE + 1])
    if not 0 < len(provisions) <= MAX_RANGE:
        raise InvalidInput(
            gettext("A range must hold between 1 and {max_range:,} of the project's provisions.").format(
                max_range=MAX_RANGE
            )
        )
    return add_tags(project, annotator, provisions, tags)


def add_tags(
    project: Project, annotator: User, provisions: Sequence[Provision], tags: Sequence[GivenTag]
) -> list[dict[str, Any]]:
    with locked(project, annotator):
        stored = stored_judgments(project, annotator, [provision.pk for provision in provisions])
        before = {p.pk: JudgmentState.of(*stored[p.pk]) if p.pk in stored else JudgmentState() for p in provisions}
        wanted = {provision: {"tags": [*before[provision.pk].references, *tags]} for provision in provisions}
        _, changes = record(project, annotator, wanted, Cause.RANGE, stored=stored)
    return [_undoing(judgment, before[judgment.provision_id]) for judgment, _ in changes]


def save_several(project: Project, annotator: User, judgments: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each has a provision's primary key, its tags and the revision last seen. Those changed since are left alone."""
    wanted = {entry["provision"]: with_former_names(_by_id(entry)) for entry in judgments}
    covered = project.selection.provisions().only("since", "jurisdiction")
    provisions = {provision.pk: provision for chunk in chunks(wanted) for provision in covered.filter(pk__in=chunk)}
    if outside := wanted.keys() - provisions.keys():
        raise InvalidInput(
            gettext("The provision with the pk {outside} is not part of this project.").format(outside=min(outside))
        )
    with locked(project, annotator):
        stored = stored_judgments(project, annotator, wanted)
        saved = {
            provisions[pk]: up_to_date
            for pk, entry in wanted.items()
            if (up_to_date := brought_up_to_date(entry, stored[pk][0] if pk in stored else None))
        }
        record(project, annotator, saved, Cause.RANGE, stored=stored)
    return {"saved": len(saved), "stale": sorted(pk for pk in wanted if provisions[pk] not in saved)}


def _undoing(judgment: Judgment, before: JudgmentState) -> dict[str, Any]:
    return {
        "provision": judgment.provision_id,
        "tags": before.tags,
        "tag_ids": before.tag_ids,
        "ids_by_name": {tag.name: tag.id for tag in before.references},
        "revision": judgment.revision,
    }


def _by_id(entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """Not through "tag_ids": a program that edits the "tags" of a standing would send the old ids back with them."""
    if not (entry["tags"] and (ids := entry.get("ids_by_name"))):
        return entry
    return {**entry, "tags": [TagReference(ids[tag], tag) if tag in ids else tag for tag in entry["tags"]]}

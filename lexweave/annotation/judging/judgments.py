"""Writing judgments. Every change adds a revision, and none is ever removed."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.judging.carrying import Wanted, carried_over
from lexweave.annotation.judging.judgment_states import (
    HeldTag,
    JudgmentState,
    Stored,
    history,
    judgments_on,
    states_of,
    stored_judgments,
)
from lexweave.annotation.judging.storing import Change, write
from lexweave.annotation.judging.suggestions import provisions_with_suggestions
from lexweave.annotation.models import Cause, Judgment, Project, Tag
from lexweave.annotation.tags.tag_references import DeletedTags, GivenTag, TagReference, reference_to, resolve
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.counts import Counts
from lexweave.statutes.models import Edition, Provision

__all__ = ["JudgmentState", "StaleRevision", "history", "judgments_on", "record", "save_judgment", "states_of"]


class StaleRevision(Conflict):
    def __init__(self, current: JudgmentState, deleted: DeletedTags | None = None) -> None:
        super().__init__(str(deleted or gettext("This judgment was changed elsewhere since it was loaded.")))
        self.current = current
        self.deleted_tags = deleted.ids if deleted else []


def save_judgment(
    project: Project,
    annotator: User | None,
    provision: Provision,
    tags: Sequence[GivenTag] | None,
    revision: int | None = None,
    made_by: User | None = None,
    **extras: Any,
) -> JudgmentState:
    """With `revision`, the one that the annotator last saw, a save that would overwrite unseen work is refused.

    `extras` are those of EXTRAS that are to change, and `wording`: the `since_id` of the provision as it was read.
    """
    with locked(project, annotator):
        if not project.covers(provision):
            raise InvalidInput(gettext("{provision} is not part of this project.").format(provision=provision))
        stored = stored_judgments(project, annotator, [provision.pk])
        current = JudgmentState.of(*stored[provision.pk]) if stored else JudgmentState()
        wanted = with_former_names({"tags": tags, "revision": revision, **extras})
        up_to_date = brought_up_to_date(wanted, stored[provision.pk][0] if stored else None)
        try:
            _, changes = _changes(project, annotator, {provision: up_to_date or wanted}, Cause.SAVED, stored)
        except DeletedTags as deleted:
            raise StaleRevision(current, deleted) from deleted
        # A save whose answer was lost comes again with the old revision; it changes nothing, so is no conflict.
        if changes and not up_to_date:
            raise StaleRevision(current)
        write(changes, Cause.SAVED, made_by)
        if annotator is None:
            # Settling on the same tags again answers whatever the annotators have changed since.
            project.judgments.filter(annotator=None, provision=provision).update(judged_at=timezone.now())
    return JudgmentState.of(*changes[0]) if changes else current


def with_former_names(wanted: Wanted) -> Wanted:
    """A save with a revision was prepared from something loaded earlier, so its bare names may be out of date.

    One that also gives a wording or an id comes from a page that sends by id every tag it knows. Its names were typed.
    """
    tags = wanted["tags"] or []
    if wanted.get("revision") is None or "wording" in wanted or not all(isinstance(tag, str) for tag in tags):
        return wanted
    return {**wanted, "tags": [TagReference(None, name, may_be_former=True) for name in tags] or wanted["tags"]}


def brought_up_to_date(wanted: Wanted, judgment: Judgment | None) -> Wanted | None:
    """None if its "revision" shows that it would overwrite something unseen."""
    if wanted.get("revision") in (None, judgment.revision if judgment else 0):
        return wanted
    return carried_over(wanted, judgment, wanted["revision"]) if judgment else None


def record(
    project: Project,
    annotator: User | None,
    wanted: Mapping[Provision, Wanted],
    cause: Cause,
    made_by: User | None = None,
    stored: Stored | None = None,
) -> tuple[Counts, list[Change]]:
    """Supersede the annotator's judgments on these provisions. Runs under `locked`, where `stored` was read too."""
    if stored is None:
        stored = stored_judgments(project, annotator, [provision.pk for provision in wanted])
    counts, changes = _changes(project, annotator, wanted, cause, stored)
    write(changes, cause, made_by)
    return counts, changes


def _changes(
    project: Project, annotator: User | None, wanted: Mapping[Provision, Wanted], cause: Cause, stored: Stored
) -> tuple[Counts, list[Change]]:
    vocabulary = resolve(project, annotator, (tag for entry in wanted.values() for tag in entry["tags"] or []))
    prompted: set[int] = set()
    if annotator and cause != Cause.IMPORTED:
        prompted = provisions_with_suggestions(project, [provision.pk for provision in wanted])
    counts = Counts()
    changes = []
    now = timezone.now()
    for provision, entry in wanted.items():
        judgment, held = stored.get(provision.pk) or (_unread(project, annotator, provision), [])
        was_finished = judgment.finished
        before = _content(judgment, held)
        tags = _apply(judgment, entry, vocabulary)
        wording = _wording_read(provision, entry)
        # Saving the same tags after an amendment says that they still hold.
        is_confirmed = cause == Cause.SAVED and judgment.pk and wording > judgment.wording_since_id
        if _content(judgment, tags) == before and not is_confirmed:
            counts.unchanged += 1
            continue
        if was_finished:
            counts.changed += 1
        else:
            counts.added += 1
        # Adding one tag to many provisions does not say that their other tags were checked against new words.
        if not (cause == Cause.RANGE and was_finished) or "wording" in entry:
            judgment.wording_since_id = wording
        judgment.suggestions_visible |= bool(entry.get("suggestions_visible")) or provision.pk in prompted
        judgment.judged_at = now
        changes.append((judgment, tags))
    return counts, changes


def _unread(project: Project, annotator: User | None, provision: Provision) -> Judgment:
    return Judgment(project_id=project.pk, annotator_id=annotator.pk if annotator else None, provision_id=provision.pk)


def _wording_read(provision: Provision, wanted: Wanted) -> int:
    wording: int = wanted.get("wording") or provision.since_id
    if (
        wording != provision.since_id
        and not Edition.objects.filter(pk=wording, code__jurisdiction=provision.jurisdiction_id).exists()
    ):
        raise InvalidInput(gettext("{provision} has never had this wording.").format(provision=provision))
    return wording


def _apply(judgment: Judgment, wanted: Wanted, vocabulary: Mapping[GivenTag, Tag]) -> list[Tag]:
    """Returns its tags. A passage goes with its tag; the history keeps both."""
    given = {reference_to(tag): vocabulary[tag] for tag in wanted["tags"] or []}
    # An annotator's own tag and its namesake in the codebook count once.
    tags = {tag.key: tag for tag in given.values()}
    judgment.finished = wanted["tags"] is not None
    judgment.flagged = wanted.get("flagged", judgment.flagged)
    judgment.note = wanted.get("note", judgment.note)
    judgment.passages = [
        {"tag": tags[tag.key].name, "quote": passage["quote"]}
        for passage in wanted.get("passages", judgment.passages)
        if (tag := _tag_of_passage(reference_to(passage["tag"]), given))
    ]
    return list(tags.values())


def _tag_of_passage(wanted: TagReference, given: Mapping[TagReference, Tag]) -> Tag | None:
    """It may name its tag as the request's list of tags did, or as the tag is now."""
    if wanted.id is not None:
        matches = [tag for reference, tag in given.items() if wanted.id in (reference.id, tag.pk)]
    else:
        key = name_key(wanted.name)
        matches = [tag for tag in given.values() if tag.key == key]
        matches += [tag for reference, tag in given.items() if name_key(reference.name) == key]
    return matches[0] if matches else None


def _content(judgment: Judgment, tags: Sequence[HeldTag | Tag]) -> tuple[object, ...]:
    names = {tag.name for tag in tags} if judgment.finished else None
    return names, judgment.flagged, judgment.note, judgment.passages

"""Storing judgments with their revisions.

A change to a tag writes tens of thousands while SQLite's other writers wait, so no model instance is made for a row.
"""

import json
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.annotation.judging.judgment_states import extras_of
from lexweave.annotation.models import Cause, Judgment, Revision, Tag, TagChange, Tagging
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks

# A judgment as it is to be stored, with its tags.
Change = tuple[Judgment, list[Tag]]

_IDENTITY = ("project_id", "annotator_id", "provision_id")
_PLAIN = ("finished", "revision", "flagged", "note", "suggestions_visible", "wording_since_id")
_STATE = (*_PLAIN, "passages", "judged_at")
_REVISION = ("judgment_id", "number", "tags", "tag_ids", "extras", "wording_since_id")
_ORIGIN = ("cause", "made_by_id", "tag_change_id", "made_at")


def write(
    changes: Sequence[Change],
    cause: Cause,
    made_by: User | None,
    tag_change: TagChange | None = None,
    same_tags: bool = False,
) -> None:
    """Store each judgment with these tags, as its next revision. With `same_tags`, only their names have changed."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    origin = (cause.value, made_by.pk if made_by else None, tag_change.pk if tag_change else None, now)
    for chunk in chunks(changes):
        judgments = [judgment for judgment, _ in chunk]
        for judgment in judgments:
            judgment.revision += 1
        if earlier := [judgment for judgment in judgments if judgment.pk]:
            _update(earlier, cause)
        _insert([judgment for judgment in judgments if not judgment.pk])
        if not same_tags:
            if earlier:
                Tagging.objects.filter(judgment__in=[judgment.pk for judgment in earlier]).delete()
            taggings = [(judgment.pk, tag.pk) for judgment, tags in chunk for tag in tags]
            bulk.insert(Tagging, ["judgment_id", "tag_id"], taggings)
        bulk.insert(Revision, [*_REVISION, *_ORIGIN], [(*_revision(*change), *origin) for change in chunk])


def _update(judgments: Sequence[Judgment], cause: Cause) -> None:
    if cause == Cause.RETAGGED:
        # A change to a tag moves nothing else.
        rows = [(j.finished, j.revision, _json(j.passages), j.pk) for j in judgments]
        bulk.update(Judgment, ["finished", "revision", "passages"], rows)
    else:
        bulk.update(Judgment, _STATE, [(*_state(judgment), judgment.pk) for judgment in judgments])


def _insert(judgments: Sequence[Judgment]) -> None:
    """They are all one annotator's, and get their primary keys."""
    rows = [(*(getattr(judgment, column) for column in _IDENTITY), *_state(judgment)) for judgment in judgments]
    if rows:
        pks = dict(bulk.insert(Judgment, [*_IDENTITY, *_STATE], rows, "RETURNING provision_id, id"))
        for judgment in judgments:
            judgment.pk = pks[judgment.provision_id]


def _state(judgment: Judgment) -> tuple[object, ...]:
    judged_at = connection.ops.adapt_datetimefield_value(judgment.judged_at)
    return *(getattr(judgment, column) for column in _PLAIN), _json(judgment.passages), judged_at


def _revision(judgment: Judgment, tags: Sequence[Tag]) -> tuple[object, ...]:
    names = json.dumps([tag.name for tag in tags]) if judgment.finished else None
    ids = json.dumps([tag.pk for tag in tags])
    return judgment.pk, judgment.revision, names, ids, _json(extras_of(judgment)), judgment.wording_since_id


def _json(value: list[Any] | dict[str, Any]) -> str:
    """Nearly all passages and extras are empty."""
    return json.dumps(value) if value else str(value)

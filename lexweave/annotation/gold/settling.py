"""Making the gold, from the judgments that the adjudicator saw."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Max, Q
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.gold.adjudication import Overlap, overlaps
from lexweave.annotation.judging.judgment_states import JudgmentState, with_tags
from lexweave.annotation.judging.judgments import record, save_judgment
from lexweave.annotation.models import Cause, ChangeKind, Judgment, Project, Revision
from lexweave.annotation.tags.tag_references import GivenTag
from lexweave.annotation.team.locking import locked
from lexweave.jobs.batches import write_in_batches
from lexweave.pages.revisions import Stale, revision_of
from lexweave.statutes.models import Provision


class Acceptance(NamedTuple):
    accepted: int
    # Unanimous at some point, but not as the adjudicator saw them.
    left_alone: int


def judgments_revision(project: Project, provision: Provision) -> str:
    """It stands for the provision's words and all annotators' judgments on it. Take it before reading those.

    A rename or a merge does not move it, since the tags' ids still mean what the adjudicator saw.
    """
    harmless = Q(tag_change__kind=ChangeKind.RENAME) | Q(tag_change__kind=ChangeKind.MERGE, tag_change__undone_at=None)
    judgments = project.judgments.filter(provision=provision).exclude(annotator=None)
    revisions = Revision.objects.filter(judgment__in=judgments).exclude(harmless)
    latest = revisions.values_list("judgment").annotate(Max("number")).order_by("judgment")
    return revision_of({"judgments": list(latest), "wording": provision.since_id})


def settle(
    project: Project,
    provision: Provision,
    tags: Sequence[GivenTag] | None,
    adjudicator: User | None,
    seen: str | None = None,
    **fields: Any,
) -> JudgmentState:
    """No tags reopen it. `seen` is the `judgments_revision` of what the adjudicator had before them."""
    with locked(project):
        provision.refresh_from_db()
        if seen and seen != (current := judgments_revision(project, provision)):
            message = gettext(
                "The judgments or the provision's words have changed since you opened it, so nothing was saved."
            )
            raise Stale(message, current)
        return save_judgment(project, None, provision, tags, made_by=adjudicator, **fields)


def accept_unanimous(project: Project, adjudicator: User | None, seen: Collection[str] | None = None) -> Acceptance:
    """Flagged provisions and earlier adjudications are left alone. `seen` are the revisions of the overlaps shown."""
    unanimous = [overlap for overlap in overlaps(project) if overlap.state == "unanimous"]
    shown = {overlap.revision for overlap in unanimous} if seen is None else set(seen)
    chosen = [overlap for overlap in unanimous if overlap.revision in shown]
    covered = set(project.selection.provisions().values_list("pk", flat=True))
    acceptable = [overlap for overlap in chosen if overlap.provision in covered]
    batches = write_in_batches(acceptable, lambda batch: _accept(project, adjudicator, batch))
    changed_meanwhile = sum(batch.left_alone for batch in batches)
    # One that has changed is both among those that were shown and among those that are unanimous now, if it still is.
    not_as_shown = max(len(shown), len(unanimous)) - len(chosen)
    return Acceptance(sum(batch.accepted for batch in batches), not_as_shown + changed_meanwhile)


def _accept(project: Project, adjudicator: User | None, batch: Sequence[Overlap]) -> Acceptance:
    with locked(project):
        expected = {overlap.provision: overlap for overlap in batch}
        found = defaultdict(list)
        # Asked for this project's alone, SQLite would walk all its judgments for every batch.
        for judgment, tags in with_tags(Judgment.objects.filter(provision__in=expected)):
            if judgment.project_id == project.pk and (judgment.finished or judgment.flagged):
                found[judgment.provision_id].append((judgment, tags))
        provisions = Provision.objects.filter(pk__in=expected).order_by().only("since", "jurisdiction")
        wanted = {
            provision: {
                "tags": expected[provision.pk].agreed_tags,
                # The gold rests on amended words for as long as a judgment that it was made from does.
                "wording": min(judgment.wording_since_id for judgment, _ in found[provision.pk]),
            }
            for provision in provisions
            if _is_as_expected(found[provision.pk], expected[provision.pk])
        }
        record(project, None, wanted, Cause.UNANIMOUS, adjudicator)
    return Acceptance(len(wanted), len(batch) - len(wanted))


def _is_as_expected(judgments: Sequence[tuple[Judgment, list[str]]], overlap: Overlap) -> bool:
    agreed = set(overlap.agreed_tags)
    return len(judgments) == len(overlap.tags) and all(
        judgment.annotator_id and not judgment.flagged and set(tags) == agreed for judgment, tags in judgments
    )

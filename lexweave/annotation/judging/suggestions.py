"""Suggested tags. A higher app's job makes them; they are kept and shown apart from judgments."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet

from lexweave.accounts.models import name_key
from lexweave.annotation.models import Project, Suggestion
from lexweave.annotation.team.locking import locked
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.statutes import bulk
from lexweave.statutes.lookup import chunks


def live_suggestions(project: Project) -> QuerySet[Suggestion]:
    return project.suggestions.filter(tag__retired=False)


def suggestions_shown(project: Project) -> QuerySet[Suggestion]:
    """Those that annotators get to see."""
    return live_suggestions(project) if project.shows_suggestions else Suggestion.objects.none()


def is_suggested_untagged(project: Project, provision_id: int) -> bool:
    """Whether annotators are told that nothing seems to apply. A tag that was suggested since overrules that."""
    if not project.shows_suggestions:
        return False
    tags = project.suggestions.filter(provision=provision_id).exclude(tag__retired=True).values_list("tag", flat=True)
    return set(tags) == {None}


def provisions_with_suggestions(project: Project, provision_ids: Collection[int]) -> set[int]:
    if not project.shows_suggestions:
        return set()
    shown = project.suggestions.exclude(tag__retired=True).order_by().values_list("provision", flat=True)
    return {pk for chunk in chunks(provision_ids) for pk in shown.filter(provision__in=chunk)}


def replace_suggestions(
    project: Project,
    scores: Mapping[int, Mapping[str, float]],
    among: Collection[int] | None = None,
    monitor: Monitor = SILENT,
    start: float = 0,
) -> int:
    """`scores` are by provision, then by the name of a tag. Provisions not `among` keep theirs.

    A provision with empty scores gets the suggestion that nothing applies.

    Call it outside a transaction, since it writes in batches. `start` is the job's progress so far.
    """
    candidates = sorted(project.tags.live(), key=lambda tag: tag.owner_id in (None, project.gold_annotator_id))
    tag_ids = {tag.key: tag.pk for tag in candidates}
    if among is None:
        among = set(project.suggestions.order_by().values_list("provision", flat=True))

    def write(provisions: Sequence[int]) -> int:
        rows = [
            (project.pk, provision, tag_id, float(score))
            for provision in provisions
            for name, score in scores.get(provision, {}).items()
            # A tag may have been renamed while the job ran.
            if (tag_id := tag_ids.get(name_key(name)))
        ]
        untagged = [(project.pk, provision, None, 0.0) for provision in provisions if scores.get(provision) == {}]
        with locked(project):
            project.suggestions.filter(provision__in=provisions).delete()
            bulk.insert(Suggestion, ["project_id", "provision_id", "tag_id", "score"], [*rows, *untagged])
        return len(rows)

    return sum(write_in_batches(sorted({*among, *scores}), write, monitor, start))

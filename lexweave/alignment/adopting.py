"""A cluster as a project's tag."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.alignment.models import Cluster, Run
from lexweave.alignment.outdated import INVALIDATING, Changes, changes_to, invalidated
from lexweave.annotation.models import Project, Suggestion, Tag
from lexweave.annotation.tags.codebook import add_tag
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, NotFound
from lexweave.jobs.batches import write_in_batches
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged


class Adoption(NamedTuple):
    tag: Tag
    # The members that got the suggestion, and that the project covers.
    suggested: int
    # The members that got none, since they were repealed or rewritten after the run.
    outdated: int


def shown_of_run(changes: Changes) -> Shown:
    """A run never changes, but the law under it does."""
    outdated = sum(fate in INVALIDATING for fate in changes.fates.values())
    return {gettext("Provisions repealed or rewritten since the run"): outdated}


def cluster_to_tag(cluster: Cluster, project: Project, name: str, seen: str | None = None) -> Adoption:
    """The tag joins the codebook and is suggested for the members; tagging them is for an annotator."""
    members, changes = dict(cluster.members.values_list("provision", "score")), changes_to(cluster.run)
    require_unchanged(seen, shown_of_run(changes))
    scores = {pk: score for pk, score in members.items() if changes.fates.get(pk) not in INVALIDATING}
    with locked(project):
        if not Run.objects.filter(pk=cluster.run_id).exists():
            raise NotFound(gettext("The alignment was deleted meanwhile."))
        tag = project.tags.live().filter(key=name_key(name), in_codebook=True).first()
        tag = tag or add_tag(project, name, examples=", ".join(cluster.words))
    write_in_batches(list(scores), lambda pks: _suggest(tag, pks, scores, cluster.run))
    covered = cluster.members.filter(provision__in=project.selection.provisions()).values_list("provision", flat=True)
    return Adoption(tag, len(scores.keys() & covered), len(members) - len(scores))


def _suggest(tag: Tag, pks: Sequence[int], scores: Mapping[int, float], run: Run) -> None:
    lock(Lock.PROJECT, tag.project_id)
    if not Tag.objects.live().filter(pk=tag.pk).exists():
        raise Conflict(gettext("The tag {tag} was deleted or merged meanwhile.").format(tag=tag))
    changed = invalidated(pks, run.law_as_of)
    Suggestion.objects.filter(project=tag.project_id, tag=tag, provision__in=pks).delete()
    Suggestion.objects.bulk_create(
        Suggestion(project_id=tag.project_id, provision_id=pk, tag=tag, score=scores[pk])
        for pk in pks
        if pk not in changed
    )

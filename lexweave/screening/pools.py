"""The provisions that a screening covers, by jurisdiction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.gold.results import TagsByProvision
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import find_project, project_or_404
from lexweave.errors import InvalidInput, NotFound
from lexweave.pages.locks import Lock, lock
from lexweave.screening.models import Pool, Screening
from lexweave.screening.outcomes import outcomes_of
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet
from lexweave.statutes.selection import Part, Selection


def screening_or_404(user: User, project_pk: int) -> Screening:
    project = project_or_404(user, project_pk)
    screening = get_object_or_404(Screening, project=project)
    screening.project = project
    return screening


def find_screening(name: str) -> Screening:
    if screening := Screening.objects.filter(project=find_project(name)).first():
        return screening
    raise NotFound(gettext("The project {name!r} is not being screened.").format(name=name))


@contextmanager
def locked_pool(pool: Pool) -> Iterator[None]:
    with transaction.atomic():
        lock(Lock.SCREENING, pool.pk)
        if not Pool.objects.filter(pk=pool.pk).exists():
            raise NotFound(gettext("The screening has been deleted."))
        yield


def pool_of(screening: Screening, jurisdiction: Jurisdiction) -> Pool:
    """It is made when it is first needed, since the project's scope may change at any time."""
    selection = screening.project.selection.within(jurisdiction.key)
    if not selection.parts:
        raise NotFound(gettext("{screening} does not cover {name}.").format(screening=screening, name=jurisdiction))
    roots = [part.root.pk if part.root else None for part in selection.parts]
    pool, _ = screening.pools.get_or_create(jurisdiction=jurisdiction, defaults={"roots": roots})
    pool.jurisdiction = jurisdiction
    if pool.roots != roots:
        if not all(map(_covered_before(pool).holds, selection.parts)):
            pool.widened_at = timezone.now()
        pool.roots = roots
        pool.save(update_fields=["roots", "widened_at"])
    return pool


def pools_of(screening: Screening) -> list[Pool]:
    return [pool_of(screening, jurisdiction) for jurisdiction in screening.project.selection.jurisdictions]


def _covered_before(pool: Pool) -> Selection:
    if None in pool.roots:
        return Selection([Part(pool.jurisdiction)])
    return Selection(Part(pool.jurisdiction, root) for root in Provision.objects.filter(pk__in=pool.roots))


def to_screen(selection: Selection) -> ProvisionQuerySet:
    """A title or a chapter has no words of its own to judge."""
    return selection.provisions().in_force().exclude(text="")


def unread_in(project: Project, selection: Selection) -> ProvisionQuerySet:
    """Those that nobody has finished."""
    finished = project.judgments.filter(finished=True).values("provision")
    return to_screen(selection).exclude(pk__in=finished)


def finds_of(screening: Screening) -> TagsByProvision:
    """The provisions in force and in its scope that came out with a tag, in document order."""
    project = screening.project
    outcomes = outcomes_of(project)
    judged = to_screen(project.selection).filter(pk__in=project.judgments.filter(finished=True).values("provision"))
    return {pk: outcomes[pk] for pk in judged.in_order().values_list("pk", flat=True) if outcomes.get(pk)}


def only_finds(screening: Screening, provision_ids: Iterable[int]) -> list[int]:
    finds = finds_of(screening)
    if kept := [pk for pk in provision_ids if pk in finds]:
        return kept
    raise InvalidInput(gettext("{screening} has found none of these provisions.").format(screening=screening))

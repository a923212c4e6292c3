"""Search by tag, and tagging what a search found."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.judging.ranges import add_tags
from lexweave.annotation.models import Project, Tag, Tagging
from lexweave.annotation.tags.tag_references import GivenTag
from lexweave.annotation.tags.vocabulary import tags_visible
from lexweave.errors import InvalidInput, NotFound
from lexweave.statutes.lookup import chunks


def tag_choices(user: User) -> list[tuple[str, list[tuple[int, str]]]]:
    groups = []
    for project in Project.objects.visible_to(user):
        tags = tags_visible(project, user).select_related("owner").order_by("key")
        groups.append((project.name, [(tag.pk, f"{tag} ({tag.owner})" if tag.owner else tag.name) for tag in tags]))
    return [group for group in groups if group[1]]


def tagged_with(user: User, tag_pk: int) -> QuerySet[Any, Any]:
    """In a blind project, an annotator finds only what they tagged themselves."""
    project = Project.objects.visible_to(user).filter(pk__in=Tag.objects.filter(pk=tag_pk).values("project")).first()
    if project is None or not tags_visible(project, user).filter(pk=tag_pk).exists():
        raise NotFound(gettext("There is no such tag."))
    uses = Tagging.objects.filter(tag=tag_pk)
    return (uses if project.shows_all_to(user) else uses.filter(judgment__annotator=user)).values("judgment__provision")


def tag_found(
    project: Project, annotator: User, provision_ids: Sequence[int], tags: Sequence[GivenTag]
) -> tuple[list[dict[str, Any]], int]:
    """Returns what `save_several` takes to undo it, and how many of the provisions the project does not cover."""
    covered = project.selection.provisions().in_force().only("since")
    provisions = [provision for chunk in chunks(set(provision_ids)) for provision in covered.filter(pk__in=chunk)]
    if not provisions:
        raise InvalidInput(gettext("{project} covers none of these provisions.").format(project=project))
    return add_tags(project, annotator, provisions, tags), len(set(provision_ids)) - len(provisions)

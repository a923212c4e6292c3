"""Sharing out the work."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext

from lexweave.accounts.models import Role, User
from lexweave.annotation.models import Assignment, Project
from lexweave.annotation.team.locking import locked
from lexweave.errors import InvalidInput
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.selection import Part, Selection

# How far, as a share of its size, a block's end may move so that it falls between chapters.
LEEWAY = 0.15


class _Block(NamedTuple):
    part: Part
    first: int | None
    until: int | None
    size: int


def assignments_of(project: Project) -> QuerySet[Assignment]:
    start = Coalesce("first__position", "root__position").asc(nulls_first=True)
    ordered = project.assignments.order_by("annotator__key", "jurisdiction__key", start, "pk")
    return ordered.select_related("annotator", "jurisdiction", "root", "first", "until")


def share_of(project: Project, annotator: User) -> Selection:
    """What is assigned to them; without any assignment, the whole project."""
    parts = [assignment.part for assignment in assignments_of(project).filter(annotator=annotator)]
    return Selection(parts) if parts else project.selection


def shown_assignments(project: Project) -> Shown:
    return {gettext("Assignments"): [f"{work.annotator}: {work}" for work in assignments_of(project)]}


def take_back(project: Project, assignment_ids: Collection[int], seen: str | None = None) -> None:
    with locked(project):
        require_unchanged(seen, shown_assignments(project))
        project.assignments.filter(pk__in=assignment_ids).delete()


def assign(
    project: Project, selection: Selection | None, annotators: Sequence[User], overlap: int, seen: str | None = None
) -> None:
    """Each provision goes to `overlap` of the annotators, in long stretches and about equal shares.

    Earlier assignments that lie within the selection are replaced. Without a selection, it is the whole project.
    """
    with locked(project):
        require_unchanged(seen, shown_assignments(project))
        project.forget_selection()
        _share_out(project, selection or project.selection, list(dict.fromkeys(annotators)), overlap)


def _share_out(project: Project, selection: Selection, annotators: Sequence[User], overlap: int) -> None:
    if not 1 <= overlap <= len(annotators):
        raise InvalidInput(
            gettext("The overlap must lie between 1 and the number of annotators chosen, {count}.").format(
                count=len(annotators)
            )
        )
    if not selection.parts:
        raise InvalidInput(gettext("This project covers no provisions yet."))
    if analyst := next((user for user in annotators if user.role == Role.ANALYST), None):
        raise InvalidInput(gettext("{analyst} is an analyst, and analysts do not tag.").format(analyst=analyst))
    if outside := next((part for part in selection.parts if not project.selection.holds(part)), None):
        raise InvalidInput(
            gettext("{root} is not wholly part of this project.").format(root=outside.root or outside.jurisdiction)
        )
    project.assignments.filter(pk__in=[old.pk for old in assignments_of(project) if selection.holds(old.part)]).delete()
    project.members.add(*annotators)
    # Parts of different sizes need smaller blocks to come out even.
    blocks = 1 if overlap == len(annotators) else len(annotators) * min(len(selection.parts), 3)
    size = ceil(selection.provisions().count() / blocks)
    loads = dict.fromkeys(annotators, 0)
    for part, first, until, load in sorted((b for p in selection.parts for b in _cut(p, size)), key=lambda b: -b.size):
        for annotator in sorted(loads, key=loads.__getitem__)[:overlap]:
            # Going to the back of the line varies who is paired with whom.
            loads[annotator] = loads.pop(annotator) + load
            stretch = {"jurisdiction": part.jurisdiction, "root": part.root, "first_id": first, "until_id": until}
            project.assignments.create(annotator=annotator, **stretch)


def _cut(part: Part, size: int) -> Iterator[_Block]:
    nodes = list(Selection([part]).provisions().order_by("position").values_list("pk", "depth"))
    count = ceil(len(nodes) / size)
    leeway, cuts = int(LEEWAY * len(nodes) / count), []
    for even in (len(nodes) * block // count for block in range(1, count)):
        cuts.append(
            min((nodes[index][1], abs(index - even), index) for index in range(even - leeway, even + leeway + 1))[2]
        )
    for start, end in pairwise([0, *cuts, len(nodes)]):
        yield _Block(part, nodes[start][0] if start else None, nodes[end][0] if end < len(nodes) else None, end - start)

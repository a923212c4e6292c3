"""Opening projects, and saying what they cover."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.models import Project, Scope
from lexweave.annotation.team.assignments import assignments_of
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, NotFound
from lexweave.formats.record import clean_name
from lexweave.pages.deleting import delete_unless_worked_on
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import MAX_PARTS, Part, Selection


def find_project(name: str) -> Project:
    if project := Project.objects.filter(name=clean_name(name, "project name")).first():
        return project
    raise NotFound(gettext("There is no project {name!r}.").format(name=name))


def project_or_404(user: User, pk: int) -> Project:
    # Building the one query of `visible_to` would be a seventh of the time of saving a judgment.
    project = get_object_or_404(Project, pk=pk)
    return project if project.open_to_all else get_object_or_404(Project.objects.visible_to(user), pk=pk)


def shown_of(project: Project) -> Shown:
    scopes = project.scopes.select_related("jurisdiction", "root")
    return {
        gettext("Name"): project.name,
        gettext("Guidelines"): project.guidelines,
        gettext("Vocabulary"): project.vocabulary,
        gettext("Blind"): project.blind,
        gettext("Show suggested tags"): project.offer_suggestions,
        gettext("Open to every annotator"): project.open_to_all,
        gettext("Members"): sorted(project.members.values_list("username", flat=True)),
        gettext("Gold annotator"): project.gold_annotator.username if project.gold_annotator else None,
        gettext("Covers"): sorted(map(str, scopes)),
    }


def save_project(
    project: Project,
    selection: Selection | None = None,
    members: Collection[User] | None = None,
    seen: str | None = None,
    **fields: Any,
) -> Project:
    """Create or change a project. Narrowing it, or removing a member, keeps every judgment.

    Naming members limits it to them, unless `open_to_all` is given too.
    """
    if members:
        fields.setdefault("open_to_all", False)
    with locked(project) if project.pk else transaction.atomic():
        if project.pk:
            project.refresh_from_db()
            require_unchanged(seen, shown_of(project))
            if fields.get("vocabulary", project.vocabulary) != project.vocabulary and project.judgments.exists():
                raise Conflict(gettext("The vocabulary cannot change once there are judgments."))
        for field, value in fields.items():
            setattr(project, field, value)
        project.name = clean_name(project.name, "project name")
        try:
            project.save()
        except IntegrityError as error:
            raise Conflict(gettext("A project called {name!r} exists already.").format(name=project.name)) from error
        if members is not None:
            project.members.set(members)
        if selection is not None:
            _cover(project, selection)
    return project


def delete_project(project: Project, seen: str | None = None) -> None:
    with locked(project):
        project.refresh_from_db()
        require_unchanged(seen, shown_of(project))
        refusal = gettext("People have worked in {project}, so it cannot be deleted.")
        delete_unless_worked_on(project, refusal.format(project=project))


def widen_to(project: Project, provisions: Sequence[Provision]) -> None:
    """Make the project cover these provisions. A jurisdiction that is new to it is added whole.

    Runs under the project's lock.
    """
    if provisions:
        project.forget_selection()
    outside = {provision for provision in provisions if provision not in project.selection}
    if not outside:
        return
    jurisdictions = Jurisdiction.objects.in_bulk({provision.jurisdiction_id for provision in outside})
    partly_covered = {jurisdiction.pk for jurisdiction in project.selection.jurisdictions}
    added = [
        Part(jurisdictions[p.jurisdiction_id], p if p.jurisdiction_id in partly_covered else None) for p in outside
    ]
    selection = Selection([*project.selection.parts, *added])
    if len(selection.parts) > MAX_PARTS:
        selection = Selection([*project.selection.parts, *map(Part, jurisdictions.values())])
    _cover(project, selection)


def _cover(project: Project, selection: Selection) -> None:
    project.scopes.all().delete()
    Scope.objects.bulk_create(Scope(project=project, jurisdiction=j, root=root) for j, root, _ in selection.parts)
    project.selection = selection
    outside = [assignment.pk for assignment in assignments_of(project) if not selection.holds(assignment.part)]
    project.assignments.filter(pk__in=outside).delete()

"""The locks of a project.

Annotators work side by side, each on their own judgments and links. Whatever reaches further (a change to tags, to
the settings or to the gold, or a batch of an import) has the project to itself.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.models import Project
from lexweave.errors import NotFound
from lexweave.pages.locks import Lock, lock

_RULES_OF_SAVING = ("vocabulary", "blind", "offer_suggestions")
# Written out, since every save runs it and fifty annotators leave two cores no time to spare.
_READ_RULES = f"SELECT id, {', '.join(_RULES_OF_SAVING)} FROM annotation_project WHERE id = %s"


@contextmanager
def locked(project: Project, annotator: User | None = None) -> Iterator[None]:
    """A transaction on one annotator's work or, without one, on the whole project.

    The settings that decide what a save means are read again. Whatever else was read beforehand may be out of date.
    """
    with transaction.atomic():
        lock(Lock.PROJECT, project.pk, shared=annotator is not None)
        if annotator:
            lock(Lock.ANNOTATOR, annotator.pk)
        stored = list(Project.objects.raw(_READ_RULES, [project.pk]))
        if not stored:
            raise NotFound(gettext("The project {project} has been deleted.").format(project=project))
        for name in _RULES_OF_SAVING:
            setattr(project, name, getattr(stored[0], name))
        yield

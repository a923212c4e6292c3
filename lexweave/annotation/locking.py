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


@contextmanager
def locked(project: Project, annotator: User | None = None) -> Iterator[None]:
    """A transaction on one annotator's work or, without one, on the whole project.

    The settings that decide what a save means are read again. Whatever else was read beforehand may be out of date.
    """
    with transaction.atomic():
        lock(Lock.PROJECT, project.pk, shared=annotator is not None)
        if annotator:
            lock(Lock.ANNOTATOR, annotator.pk)
        rules = Project.objects.filter(pk=project.pk).order_by().values(*_RULES_OF_SAVING)
        if not rules:
            raise NotFound(gettext("The project {project} has been deleted.").format(project=project))
        for name, value in rules[0].items():
            setattr(project, name, value)
        yield

"""Taking back a jurisdiction that was imported by mistake."""

from django.db import connection
from django.db.models import PROTECT, F, ManyToOneRel, Model, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext

from lexweave.errors import Conflict, NotFound
from lexweave.jobs.batches import write_in_batches
from lexweave.pages.deleting import unless_worked_on
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.importing.staging import hiding
from lexweave.statutes.indexing import forget
from lexweave.statutes.models import STAGED, Code, Jurisdiction, Provision
from lexweave.statutes.naming import fill_in_names
from lexweave.statutes.source_files import discard_unused


def delete_jurisdiction(jurisdiction: Jurisdiction, seen: str | None = None) -> None:
    """`seen` is the jurisdiction's `revision` as its user saw it."""
    files = list(jurisdiction.source_files.all())
    _delete(jurisdiction, seen)
    discard_unused(files)


def _delete(jurisdiction: Jurisdiction, seen: str | None) -> None:
    refusal = gettext("People have worked on {jurisdiction}, so it cannot be deleted.").format(
        jurisdiction=jurisdiction
    )
    if connection.vendor != "sqlite":
        with unless_worked_on(refusal):
            lock(Lock.JURISDICTION, jurisdiction.pk)
            _require_as_seen(jurisdiction, seen)
            jurisdiction.delete()
            fill_in_names()
        return
    # One transaction would hold up every save for seconds, so it only hides what `hiding` then deletes bit by bit.
    with hiding() as hidden_key:
        with unless_worked_on(refusal):
            _require_as_seen(jurisdiction, seen)
            if _is_worked_on(jurisdiction):
                raise Conflict(refusal)
            _hide(jurisdiction, hidden_key)
            fill_in_names()
        write_in_batches(list(jurisdiction.provisions.values_list("pk", flat=True)), forget)


def _require_as_seen(jurisdiction: Jurisdiction, seen: str | None) -> None:
    current = Jurisdiction.objects.filter(pk=jurisdiction.pk).first()
    if current is None:
        raise NotFound(gettext("{name} has been deleted.").format(name=jurisdiction))
    if seen and seen != str(current.revision):
        message = gettext("An import has changed {jurisdiction} since you opened the page, so it was not deleted.")
        raise Conflict(message.format(jurisdiction=current))


def _is_worked_on(jurisdiction: Jurisdiction) -> bool:
    protecting = [
        *((relation, "") for relation in _relations(Jurisdiction) if relation.on_delete is PROTECT),
        *((relation, "__jurisdiction") for relation in _relations(Provision) if relation.on_delete is PROTECT),
    ]
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name + path: jurisdiction}).exists()
        for relation, path in protecting
    )


def _hide(jurisdiction: Jurisdiction, hidden_key: str) -> None:
    """It also leaves the projects and surveys that cover it."""
    for relation in _relations(Jurisdiction):
        if relation.field.model not in (Code, Provision):
            relation.field.model._base_manager.filter(**{relation.field.name: jurisdiction}).delete()
    # The new revision stops an import or an indexing of it that is under way.
    Jurisdiction.objects.filter(pk=jurisdiction.pk).update(key=hidden_key, is_hidden=True, revision=F("revision") + 1)
    jurisdiction.codes.update(name=Concat(Value(STAGED), "name"))


def _relations(model: type[Model]) -> list[ManyToOneRel]:
    """Higher apps have tables that point at the law too."""
    return [field for field in model._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel)]

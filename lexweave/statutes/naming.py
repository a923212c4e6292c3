"""The names and places of jurisdictions, and the citation forms and other names of codes."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext

from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.citation_forms import is_well_formed
from lexweave.formats.law_names import is_generic
from lexweave.formats.places import iso_naming, keys_with_shared_names, namings_of
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.models import Code, Jurisdiction

MOST_OTHER_NAMES = 50


def fill_in_names() -> None:
    """Call it when a jurisdiction has come, gone or been renamed. What an admin has set stays."""
    jurisdictions = list(Jurisdiction.objects.all())
    namings = namings_of([jurisdiction.key for jurisdiction in jurisdictions])
    for jurisdiction in jurisdictions:
        name, place = namings[jurisdiction.key]
        if not jurisdiction.is_named_by_admin and (name, place) != (jurisdiction.name, jurisdiction.place):
            Jurisdiction.objects.filter(pk=jurisdiction.pk, is_named_by_admin=False).update(name=name, place=place)
            jurisdiction.name = name
    shared = keys_with_shared_names({jurisdiction.key: jurisdiction.name for jurisdiction in jurisdictions})
    for jurisdiction in jurisdictions:
        if jurisdiction.is_name_shared != (jurisdiction.key in shared):
            Jurisdiction.objects.filter(pk=jurisdiction.pk).update(is_name_shared=not jurisdiction.is_name_shared)


def names_by_key() -> dict[str, str]:
    return {jurisdiction.key: str(jurisdiction) for jurisdiction in Jurisdiction.objects.all()}


def names_after_import(keys: Sequence[str]) -> dict[str, str]:
    """By key, with the names that those of `keys` which are new will get."""
    loaded = names_by_key()
    return {key: naming.name or key for key, naming in namings_of([*loaded, *keys]).items()} | loaded


def jurisdiction_shown(jurisdiction: Jurisdiction) -> Shown:
    return {gettext("Name"): jurisdiction.name, gettext("Place"): jurisdiction.place}


def code_shown(code: Code) -> Shown:
    return {gettext("Citation form"): code.citation_form, gettext("Other names"): code.other_names}


@transaction.atomic
def name_jurisdiction(
    pk: int, name: str | None = None, place: str | None = None, seen: str | None = None
) -> Jurisdiction:
    """What is None stays. Without a name it takes that of its place, or else goes by its key."""
    lock(Lock.JURISDICTION, pk)
    if (jurisdiction := Jurisdiction.objects.filter(pk=pk).first()) is None:
        raise NotFound(gettext("This jurisdiction has been deleted."))
    require_unchanged(seen, jurisdiction_shown(jurisdiction))
    place = _tidy(jurisdiction.place if place is None else place)
    known = iso_naming(place) if place else None
    if place and not known:
        refusal = gettext("“{place}” is not a code of ISO 3166. Give one such as KE or US-CO.")
        raise InvalidInput(refusal.format(place=place))
    jurisdiction.name = _tidy(jurisdiction.name if name is None else name) or (known.name if known else "")
    jurisdiction.place = known.place if known else ""
    jurisdiction.is_named_by_admin = True
    jurisdiction.save(update_fields=["name", "place", "is_named_by_admin"])
    fill_in_names()
    jurisdiction.refresh_from_db()
    return jurisdiction


@transaction.atomic
def name_code(
    code: Code, citation_form: str | None = None, other_names: Sequence[str] | None = None, seen: str | None = None
) -> Code:
    """What is None stays. An empty form goes back to the usual one."""
    lock(Lock.JURISDICTION, code.jurisdiction_id)
    if (stored := Code.objects.filter(pk=code.pk).first()) is None:
        raise NotFound(gettext("This jurisdiction has been deleted."))
    require_unchanged(seen, code_shown(stored))
    if citation_form is not None:
        stored.citation_form = _checked_form(_tidy(citation_form))
    if other_names is not None:
        stored.other_names = _checked_names(list(dict.fromkeys(filter(None, map(_tidy, other_names)))))
    stored.save(update_fields=["citation_form", "other_names"])
    return stored


def _tidy(written: str) -> str:
    tidied = " ".join(written.split())
    if len(tidied) > MAX_NAME_LENGTH or not tidied.isprintable():
        refusal = gettext("A name or a citation form has at most {most} characters, all of them printable.")
        raise InvalidInput(refusal.format(most=MAX_NAME_LENGTH))
    return tidied


def _checked_form(form: str) -> str:
    if form and not is_well_formed(form):
        raise InvalidInput(gettext("A citation form names the law, and its only blanks are {number} and {title}."))
    return form


def _checked_names(names: list[str]) -> list[str]:
    if len(names) > MOST_OTHER_NAMES:
        raise InvalidInput(gettext("A code has at most {most} other names.").format(most=MOST_OTHER_NAMES))
    if vague := next(filter(is_generic, names), None):
        raise InvalidInput(
            gettext("“{name}” could be any law. Add a word that tells this one apart.").format(name=vague)
        )
    return names

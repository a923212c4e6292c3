"""The jurisdictions that a workbook names, whether or not their law is loaded."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.errors import InvalidInput
from lexweave.formats.place_codes import places_named
from lexweave.statutes.lookup import jurisdictions_by_name
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.naming import fill_in_names


def jurisdictions_named(names: Collection[str]) -> dict[str, Jurisdiction]:
    """Those that are missing are not saved yet. Alabama gets the key us-al, under which its code would be imported."""
    known = jurisdictions_by_name()
    places = places_named(names)
    found: dict[str, Jurisdiction] = {}
    for name in names:
        place = places[name]
        jurisdiction = _existing(name, place, known)
        if jurisdiction is None:
            key = place.lower() if place and name_key(place) not in known else name
            if name_key(key) in known:
                refusal = gettext("{name} is another place here than in the file. Give it another name there.")
                raise InvalidInput(refusal.format(name=name))
            # A postal code alone could be a country's, so it must not lead to this state.
            is_alias = key != name and len(name) > 3 and name_key(name) not in known
            jurisdiction = Jurisdiction(key=key, alias=name if is_alias else "", indexed_revision=0)
            known[name_key(key)] = jurisdiction
        found[name] = jurisdiction
    return found


@transaction.atomic
def save_missing(jurisdictions: Mapping[str, Jurisdiction]) -> dict[str, Jurisdiction]:
    saved = {}
    for name, wanted in jurisdictions.items():
        fields = {"alias": wanted.alias, "indexed_revision": wanted.indexed_revision}
        saved[name] = wanted if wanted.pk else Jurisdiction.objects.get_or_create(key=wanted.key, defaults=fields)[0]
    fill_in_names()
    return saved


def _existing(name: str, place: str, known: Mapping[str, Jurisdiction]) -> Jurisdiction | None:
    """The state Georgia is not the country, nor is AL Albania among other states."""
    fitting = {key: each for key, each in known.items() if not place or each.place in ("", place)}
    if jurisdiction := fitting.get(name_key(name)):
        return jurisdiction
    if place and (jurisdiction := fitting.get(name_key(place))):
        return jurisdiction
    alike = {
        each.key: each
        for each in fitting.values()
        if (place and each.place == place) or name_key(each.name) == name_key(name)
    }
    if len(alike) > 1:
        refusal = gettext("{name} could be any of {keys}. Write the key of the one that is meant.")
        raise InvalidInput(refusal.format(name=name, keys=", ".join(alike)))
    return next(iter(alike.values()), None)

"""The names and ISO 3166 codes of jurisdictions, as far as their keys give them away."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import pycountry

from lexweave.formats.american_codes import STATES

MAX_PLACE_LENGTH = 6
_POSTAL_CODES = {state[0] for state in STATES}


class Naming(NamedTuple):
    name: str = ""
    place: str = ""


# Usual keys that ISO 3166 does not assign.
_UNLISTED = {
    "coe": Naming("Council of Europe"),
    "eu": Naming("European Union"),
    "uk": Naming("United Kingdom", "GB"),
    "us-fed": Naming("United States", "US"),
    "us-federal": Naming("United States", "US"),
}


def iso_naming(code: str) -> Naming | None:
    """For KE, KEN or US-CO, in either case."""
    if country := pycountry.countries.get(alpha_2=code) or pycountry.countries.get(alpha_3=code):
        return Naming(getattr(country, "common_name", country.name), country.alpha_2)
    if subdivision := pycountry.subdivisions.get(code=code):
        # The list has "Wales [Cymru GB-CYM]".
        return Naming(re.sub(r" \[.*", "", subdivision.name), subdivision.code)
    return None


def namings_of(keys: Collection[str]) -> dict[str, Naming]:
    """A key such as "co" may be a country or a US state. Beside "ut", or in capitals, it is left for a person."""
    has_postal_keys = any(key.lower() in _POSTAL_CODES and not iso_naming(key) for key in keys)
    namings = {}
    for key in keys:
        code = key.lower().replace("_", "-")
        if code in _POSTAL_CODES and (has_postal_keys or key.isupper()):
            namings[key] = Naming()
        else:
            namings[key] = _UNLISTED.get(code) or iso_naming(code) or Naming()
    return namings


def keys_with_shared_names(names: Mapping[str, str]) -> set[str]:
    """`names` are by key. A jurisdiction without one goes by its key."""
    counts = Counter((name or key).casefold() for key, name in names.items())
    return {key for key, name in names.items() if name not in ("", key) and counts[name.casefold()] > 1}

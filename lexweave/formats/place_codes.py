"""The codes by which a jurisdiction joins to other data."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

import pycountry

_FIPS = """AL01 AK02 AZ04 AR05 CA06 CO08 CT09 DE10 DC11 FL12 GA13 HI15 ID16 IL17 IN18 IA19 KS20 KY21 LA22 ME23 MD24 MA25
    MI26 MN27 MS28 MO29 MT30 NE31 NV32 NH33 NJ34 NM35 NY36 NC37 ND38 OH39 OK40 OR41 PA42 RI44 SC45 SD46 TN47 TX48 UT49
    VT50 VA51 WA53 WV54 WI55 WY56 AS60 GU66 MP69 PR72 UM74 VI78"""
_FIPS_BY_PLACE = {f"US-{postal}": int(number) for postal, number in re.findall(r"([A-Z]{2})(\d\d)", _FIPS)}


def fips_code(place: str) -> int | None:
    return _FIPS_BY_PLACE.get(place)


def iso_code(place: str) -> str | None:
    """A country has three letters, since R and pandas would read Namibia's two as a missing value."""
    country = pycountry.countries.get(alpha_2=place) if place else None
    return country.alpha_3 if country else place or None


def places_named(names: Collection[str]) -> dict[str, str]:
    """Each name's ISO 3166 code, or empty. "Georgia" and "CA" are states unless most clear names are countries."""
    states = {name: _state(name) for name in names}
    countries = {name: _country(name) for name in names}
    only_states = sum(bool(states[name]) and not countries[name] for name in names)
    only_countries = sum(bool(countries[name]) and not states[name] for name in names)
    first, second = (countries, states) if only_countries > only_states else (states, countries)
    return {name: first[name] or second[name] for name in names}


def _state(name: str) -> str:
    return _state_places().get(_letters(name), "")


def _country(name: str) -> str:
    try:
        return pycountry.countries.lookup(unicodedata.normalize("NFKC", name).rstrip(".")).alpha_2
    except LookupError:
        return ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold()


@cache
def _state_places() -> dict[str, str]:
    return {
        _letters(spelling): state.code
        for state in pycountry.subdivisions.get(country_code="US") or []
        for spelling in (state.name, state.code, state.code[3:])
    } | {"washingtondc": "US-DC", "usvirginislands": "US-VI", "virginislands": "US-VI"}

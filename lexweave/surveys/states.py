"""The US states on a grid of tiles, each near where it lies."""

import re
from collections.abc import Sequence

from lexweave.statutes.models import Jurisdiction

_ROWS = (
    "AK -- -- -- -- -- -- -- -- -- ME",
    "-- -- -- -- -- WI -- -- -- VT NH",
    "WA ID MT ND MN IL MI -- NY MA --",
    "OR NV WY SD IA IN OH PA NJ CT RI",
    "CA UT CO NE MO KY WV VA MD DE --",
    "-- AZ NM KS AR TN NC SC DC -- --",
    "-- -- -- OK LA MS AL GA -- -- --",
    "HI -- -- TX -- -- -- -- FL -- PR",
)
# Column and row, by postal code.
TILES = {code: (x, y) for y, row in enumerate(_ROWS) for x, code in enumerate(row.split()) if code != "--"}
_NAMED = (
    "AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado, CT connecticut, DE delaware, "
    "DC district of columbia, FL florida, GA georgia, HI hawaii, ID idaho, IL illinois, IN indiana, IA iowa, "
    "KS kansas, KY kentucky, LA louisiana, ME maine, MD maryland, MA massachusetts, MI michigan, MN minnesota, "
    "MS mississippi, MO missouri, MT montana, NE nebraska, NV nevada, NH new hampshire, NJ new jersey, NM new mexico, "
    "NY new york, NC north carolina, ND north dakota, OH ohio, OK oklahoma, OR oregon, PA pennsylvania, "
    "PR puerto rico, RI rhode island, SC south carolina, SD south dakota, TN tennessee, TX texas, UT utah, "
    "VT vermont, VA virginia, WA washington, WV west virginia, WI wisconsin, WY wyoming"
)
_CODES = {own[3:]: own[:2] for own in _NAMED.split(", ")}


def states_of(jurisdictions: Sequence[Jurisdiction]) -> dict[str, Jurisdiction]:
    """By postal code. The key stands in for a missing place. Of two in one state, the tile shows the first."""
    by_spelling = {_spelling(jurisdiction): jurisdiction for jurisdiction in reversed(jurisdictions)}
    return {code: by_spelling[spelling] for code, spelling in states_among(list(by_spelling)[::-1]).items()}


def _spelling(jurisdiction: Jurisdiction) -> str:
    """The place CO is Colombia, whatever its company."""
    if jurisdiction.place[:2] in ("", "US"):
        return jurisdiction.place or jurisdiction.key
    return f"abroad {jurisdiction.place}"


def states_among(keys: Sequence[str]) -> dict[str, str]:
    """Each state's jurisdiction, by postal code. "GA" and "Georgia" may be countries, so they need company."""
    words = {key: re.sub(r"[\s_-]+", " ", key.casefold()) for key in keys}
    codes = {key: _CODES.get(own.removeprefix("us "), own.removeprefix("us ").upper()) for key, own in words.items()}
    all_are_states = all(code in TILES or code == "US" for code in codes.values())
    return {
        codes[key]: key
        for key in reversed(keys)
        if codes[key] in TILES
        and (all_are_states or words[key].startswith("us ") or (words[key] in _CODES and codes[key] != "GA"))
    }

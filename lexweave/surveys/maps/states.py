"""The US states on a grid of tiles, each near where it lies, and how to know them by their keys."""

import re
from collections.abc import Sequence

_ROWS = (
    "AK -- -- -- -- -- -- -- -- -- ME",
    "-- -- -- -- -- WI -- -- -- VT NH",
    "WA ID MT ND MN IL MI -- NY MA --",
    "OR NV WY SD IA IN OH PA NJ CT RI",
    "CA UT CO NE MO KY WV VA MD DE --",
    "-- AZ NM KS AR TN NC SC DC -- --",
    "-- -- -- OK LA MS AL GA -- -- --",
    "HI -- -- TX -- -- -- -- FL -- --",
    "AS GU MP -- -- -- -- -- -- PR VI",
)
# Column and row, by postal code.
TILES = {code: (x, y) for y, row in enumerate(_ROWS) for x, code in enumerate(row.split()) if code != "--"}
# They are drawn only in a study that has them.
TERRITORIES = ("AS", "GU", "MP", "PR", "VI")
_NAMED = (
    "AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado, CT connecticut, DE delaware, "
    "DC district of columbia, FL florida, GA georgia, HI hawaii, ID idaho, IL illinois, IN indiana, IA iowa, "
    "KS kansas, KY kentucky, LA louisiana, ME maine, MD maryland, MA massachusetts, MI michigan, MN minnesota, "
    "MS mississippi, MO missouri, MT montana, NE nebraska, NV nevada, NH new hampshire, NJ new jersey, NM new mexico, "
    "NY new york, NC north carolina, ND north dakota, OH ohio, OK oklahoma, OR oregon, PA pennsylvania, "
    "PR puerto rico, RI rhode island, SC south carolina, SD south dakota, TN tennessee, TX texas, UT utah, "
    "VT vermont, VA virginia, WA washington, WV west virginia, WI wisconsin, WY wyoming, "
    "AS american samoa, GU guam, MP northern mariana islands, VI virgin islands"
)
_CODES = {state[3:]: state[:2] for state in _NAMED.split(", ")}


def states_among(keys: Sequence[str]) -> dict[str, str]:
    """Each state's jurisdiction, by postal code. "GA" and "Georgia" may be countries, so they need company."""
    words = {key: re.sub(r"[\s_-]+", " ", key.casefold()) for key in keys}
    codes = {
        key: _CODES.get(spelling.removeprefix("us "), spelling.removeprefix("us ").upper())
        for key, spelling in words.items()
    }
    all_are_states = all(code in TILES or code == "US" for code in codes.values())
    return {
        codes[key]: key
        for key in reversed(keys)
        if codes[key] in TILES
        and (all_are_states or words[key].startswith("us ") or (words[key] in _CODES and codes[key] != "GA"))
    }

"""The markers that number subsections, such as (a), (1.5) and iv., and what each may mean."""

import re
from functools import lru_cache
from typing import NamedTuple

LABEL = r"(?:[0-9]{1,3}(?:[A-Za-z]{1,2}|[.-][0-9A-Za-z]{1,3})?|[A-Za-z]{1,7}(?:[.-]?[0-9]{1,2}|-[A-Za-z])?)"
_MARKER = re.compile(
    rf"""[(（](?P<bracketed>{LABEL})[)）]\s*
    | (?P<bare>[0-9]{{1,3}}(?:[A-Za-z]|-[a-z])? | [A-Za-z] | [ivx]{{2,5}} | [IVX]{{2,5}}) (?P<style>[.)]) \s+""",
    re.VERBOSE,
)
_BASE = re.compile(r"[0-9]+|[A-Za-z]+")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (value // 10) + _UNITS[value % 10]: value for value in range(1, 40)}
# The words of a catchline, up to the marker that may follow them: "Definitions.—(1)".
_CATCHLINE = re.compile(r"[A-Z][^.:()]{1,150}(?:\.\s*[—–-]{0,2}|[—–]|--)\s*(?=\()")


class Reading(NamedTuple):
    """One meaning of a marker: (i) is the ninth letter, or the first Roman numeral."""

    series: str
    ordinal: int
    # As (1.5) and (a-1) are, after the one whose ordinal they share.
    is_inserted: bool


class Marker(NamedTuple):
    label: str
    readings: tuple[Reading, ...]
    start: int
    end: int

    @property
    def may_be_first(self) -> bool:
        return any(reading.ordinal == 1 and not reading.is_inserted for reading in self.readings)


@lru_cache(maxsize=4096)
def readings_of(label: str, style: str = "()") -> tuple[Reading, ...]:
    """There is none for a word in brackets."""
    base = _BASE.findall(label)[0]
    is_inserted = base != label
    if base.isdigit():
        return (Reading(f"{style}1", int(base), is_inserted),)
    if not (base.islower() or base.isupper()):
        return ()
    letters = base.lower()
    ordinals = {}
    if len(set(letters)) == 1 and len(letters) <= 3:
        position = ord(letters[0]) - ord("a") + 1
        # (aa) follows (z), and in federal law it also starts a series of its own.
        ordinals["a" * len(letters)] = position
        ordinals["a"] = position + 26 * (len(letters) - 1)
    if letters in _ROMAN:
        ordinals["i"] = _ROMAN[letters]
    return tuple(
        Reading(style + (series.upper() if base.isupper() else series), ordinal, is_inserted)
        for series, ordinal in ordinals.items()
    )


def marker_at(line: str, offset: int) -> Marker | None:
    if not (found := _MARKER.match(line, offset)):
        return None
    label = found["bracketed"] or found["bare"]
    readings = readings_of(label, found["style"] or "()")
    return Marker(label, readings, offset, found.end()) if readings else None


def marker_after_catchline(line: str, offset: int) -> Marker | None:
    catchline = _CATCHLINE.match(line, offset)
    marker = marker_at(line, catchline.end()) if catchline else None
    return marker if marker and marker.may_be_first else None

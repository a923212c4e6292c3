"""The years in which a source credit says that a provision was enacted and amended."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from lexweave.formats.chinese_enactments import Step, steps_in


class Event(StrEnum):
    ENACTED = "enacted"
    REENACTED = "reenacted"
    AMENDED = "amended"
    RENUMBERED = "renumbered"
    REPEALED = "repealed"


@dataclass
class _Entry:
    # None for an earlier compilation, or for a law whose year is not given.
    year: int | None
    # None if the entry only cites a law.
    event: Event | None = None
    # It only publishes what an earlier entry adopted, if there is one.
    is_promulgation: bool = False


_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = rf"(?:{_MONTH}\s\d\d?,?\s{_YEAR}|\d\d?\.?\s{_MONTH}\s{_YEAR}|{_YEAR}-\d\d-\d\d|\d\d?[-/]\d\d?[-/]{_YEAR})"
# Colorado heads each session with "L. 73:", and parts the acts of one session with semicolons.
_SESSION = re.compile(r"\bL\.\s?(\d\d|\d{4})(?:,[\w .]{1,25})?:")
_BETWEEN_SESSIONS = re.compile(r"(?=\bL\.\s?\d+(?:,[\w .]{1,25})?:|\b(?:C\.?R\.?S|R\.S|G\.[LS]|C\.L|CSA)\b)")
_BETWEEN_ENTRIES = re.compile(r";|\s--\s|(?<=[.)])\s(?=(?:Amended|Added|Repealed|Renumbered)\b)|,\s(?=as\samended)")
# In the US Code, what follows "2002—" describes that year's amendment and may quote any other year.
_DESCRIBED_AMENDMENT = re.compile(rf"({_YEAR})—")
_ASIDES = re.compile(
    rf"""
      \((?:as\s|AS\s|BBl\s|RO\s|RU\s)[^()]{{0,200}}\)                  # the version amended; a Swiss gazette
    | \b(?i:eff|effective|operative|inoperative|applicable|retroactive|expire[sd]|in\sforce|with\seffect)\b
      [^;\d]{{0,30}}(?:{_DAY}|{_YEAR})                                  # when it took effect
    | \bRepealed\sas\sof\s{_DAY}                                       # a sunset that may lie ahead
    | \b(?:Act|Code|Amendments)\sof\s{_YEAR}                           # a name
    """,
    re.VERBOSE,
)
_COMPILATION = re.compile(
    rf"""
      \b(?:Codes?|Comp\.|Rev\.(?:\s?Stat\.)?|Supp\.?|[RGC]\.?\s?[LSC]\.?|W\.S\.|A\.S\.A\.|NMSA|C\.?R\.?S\.?)
      [\s,]{{1,2}}{_YEAR}
    | {_YEAR}\s(?:Comp|Code|Ed|Supp|Rev)\b
    | (?<!\d,\s)(?<![\d–-]){_YEAR}(?=,?\s?§)                            # a session law would name its chapter first
    """,
    re.VERBOSE,
)
_OTHER_NUMBERS = re.compile(
    r"""
      (?:§§|\b(?i:cc|ss|secs|chs|pp|nos)\b\.?)\s?\d[\w.()–-]*(?:,\s\d[\w.()–-]*)*
    | (?:§|\#|\b(?i:c|s|p|ch|chapter|sec|section|art|article|page|no|rule|item)\b\.?)\s?\d[\w.–-]*
    | \b\d+\s(?:Stat\.|DCR|FR|U\.S\.C\.)\s\d+(?:,\s\d+)*
    | \b[HSA]\.?\s?[BF]\.?\s?\d[\d-]*
    | \bAct\s\d+(?=\sof|,\s§)
    """,
    re.VERBOSE,
)
_YEAR_OF_LAW = re.compile(
    rf"""
      Sess\.,?\s({_YEAR})\)                                            # "1995 (Reg. Sess., 1996)" sat in 1996
    | ^\W*({_YEAR})-\d+,\sss?\.                                         # "2001-364, s. 3"
    | \bch\.\s({_YEAR})-\d+\W*$                                         # "s. 3, ch. 2008-61"
    """,
    re.VERBOSE,
)
_BARE_YEAR = re.compile(rf"(?<![\d$/–:-])(?<!\d\.)({_YEAR})(?:-\d\d-\d\d|-{_YEAR})?(?![\w/–-]|\.\d)")
_PART = re.compile(r"^\W*\(\w{1,5}\)|\b(?i:subsec|para|subd|definition)|^\W*(?:IP|Word)")
_EVENTS = (
    (Event.REENACTED, r"R&RE|RC&RE|\bre-?en(?:acted)?\b|\bree\b|repealed and added|recreated"),
    (Event.AMENDED, r"\bamended\b|\bamd?\b|^\W*(?-i:A)\s\d|substituted|replaced|deleted"),
    (Event.RENUMBERED, r"renumber|\bren\b|redesignated|recompiled|recodified|transferred|with relocations"),
    (Event.ENACTED, r"\b(?:added|enacted|created|adopted)\b|^\W*(?:section|article) \S+ inserted"),
    (Event.AMENDED, r"\binserted\b"),
    (Event.REPEALED, r"\brepealed\b|\brep\b"),
)


def years_in(notes: Sequence[str]) -> dict[Event, list[int]]:
    """Only the events that the notes give, each with its years in order."""
    entries = [entry for note in notes for entry in _entries(note)]
    entries[1:] = [entry for entry in entries[1:] if not entry.is_promulgation]
    years = [entry.year for entry in entries if entry.year]
    if not years:
        return {}
    # By custom a credit cites the enacting law first, or last where it runs backwards, and then the amending laws.
    origin = entries[-1] if years[0] > years[-1] and years == sorted(years, reverse=True) else entries[0]
    is_enactment_named = any(entry.event == Event.ENACTED and entry.year == min(years) for entry in entries)
    if origin.event is None and origin.year == min(years) and not is_enactment_named:
        origin.event = Event.ENACTED
    found: dict[Event, set[int]] = {event: set() for event in Event}
    for entry in entries:
        if entry.year:
            is_added_later = entry.event == Event.ENACTED and entry.year > min(years)
            found[Event.AMENDED if is_added_later or not entry.event else entry.event].add(entry.year)
    return {event: sorted(of_event) for event, of_event in found.items() if of_event}


def _entries(note: str) -> Iterator[_Entry]:
    note = " ".join(note.split())
    if described := _DESCRIBED_AMENDMENT.match(note):
        yield _Entry(int(described[1]), Event.AMENDED)
    elif steps := steps_in(note):
        yield from _chinese_entries(steps)
    elif _SESSION.search(note):
        yield from _sessions(note)
    else:
        for words in _BETWEEN_ENTRIES.split(_ASIDES.sub(" ", note)):
            yield _Entry(_year_of_law(words), _event(words))


def _chinese_entries(steps: Sequence[Step]) -> Iterator[_Entry]:
    for step in steps:
        if step.is_amendment:
            yield _Entry(step.day.year, Event.AMENDED)
        elif step.is_adoption:
            yield _Entry(step.day.year, Event.ENACTED, is_promulgation="通过" not in step.words)


def _sessions(note: str) -> Iterator[_Entry]:
    latest = 0
    for words in _BETWEEN_SESSIONS.split(note):
        if session := _SESSION.match(words):
            # This style spells out the years before 1900 and from 2000. Two digits out of order are not in this style.
            year = int(session[1]) + (1900 if len(session[1]) == 2 else 0)
            is_sound = year >= latest or len(session[1]) == 4
            latest = max(latest, year)
            yield _Entry(year if is_sound else None, _event(words[session.end() :].partition(";")[0]))
        elif re.search(r"\d", words):
            yield _Entry(None)


def _year_of_law(words: str) -> int | None:
    """An entry cites one law, so a second number that looks like a year is a page."""
    if found := _YEAR_OF_LAW.search(words):
        return int(found[found.lastindex or 0])
    words = _OTHER_NUMBERS.sub(" § ", _COMPILATION.sub(" ", words))
    return int(found[1]) if (found := _BARE_YEAR.search(words)) else None


def _event(words: str) -> Event | None:
    event = next((event for event, pattern in _EVENTS if re.search(pattern, words, re.IGNORECASE)), None)
    # To add or repeal a subsection is to amend the section.
    return Event.AMENDED if event and _PART.search(words) else event

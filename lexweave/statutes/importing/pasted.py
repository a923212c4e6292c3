"""Which provision of a publisher's files a pasted one is. They have the same number, but not the same id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.documents import UNITS
from lexweave.formats.law_names import codes_named
from lexweave.formats.provisions import MAX_DEPTH, ProvisionRow
from lexweave.statutes.importing.state import Planned

# It ends the id of a pasted provision until a publisher's file gives it another.
PASTED = "~pasted"
# The share of their words that two texts have in common, where a number alone could be another law's.
LEAST_OVERLAP = 0.6


class Candidate(NamedTuple):
    key: str
    code: str
    level: str
    number: str
    text: str
    # The level and the number of each division above it.
    within: frozenset[tuple[str, str]]


def is_pasted(key: str) -> bool:
    return key.endswith(PASTED)


def of_provision(provision: Planned) -> Candidate:
    *above, _ = provision.with_ancestors()
    level, number, _, text = provision.words
    within = frozenset((division.words.level, _plain(division.words.number)) for division in above)
    return Candidate(provision.key, provision.code.name, level, _plain(number), text, within)


def of_rows(rows: Sequence[ProvisionRow], codes: Mapping[str, str], loaded: Mapping[str, Planned]) -> list[Candidate]:
    """`codes` are by the id of a row."""
    by_id = {row.id: row for row in rows}

    def within(row: ProvisionRow) -> frozenset[tuple[str, str]]:
        above: list[tuple[str, str]] = []
        while row.parent in by_id and len(above) < MAX_DEPTH:
            row = by_id[row.parent]
            above.append((row.level, row.number))
        if parent := loaded.get(row.parent):
            above += (division.words[:2] for division in parent.with_ancestors())
        return frozenset((level, _plain(number)) for level, number in above)

    return [Candidate(row.id, codes[row.id], row.level, _plain(row.number), row.text, within(row)) for row in rows]


def counterparts(pasted: Iterable[Candidate], published: Iterable[Candidate]) -> dict[str, str]:
    """By the pasted one's id. Where several could be meant, none is."""
    by_number = defaultdict(list)
    for candidate in published:
        by_number[candidate.number].append(candidate)
    pasted, found = list(pasted), dict[str, str]()
    for provision in pasted:
        if provision.text:
            fitting = [other for other in by_number[provision.number] if _is_same_section(provision, other)]
            if len(fitting) > 1:
                fitting = [other for other in fitting if _reads_alike(provision, other)]
            if len(fitting) == 1 and fitting[0].key not in found.values():
                found[provision.key] = fitting[0].key
    # The title that was made for a section goes with it into another code.
    codes = {other.code for others in by_number.values() for other in others if other.key in found.values()}
    for division in pasted:
        if not division.text:
            numbered = by_number[division.number]
            fitting = [
                other for other in numbered if other.level == division.level and other.code in {division.code, *codes}
            ]
            if len(fitting) == 1 and fitting[0].key not in found.values():
                found[division.key] = fitting[0].key
    return found


def taken_over(
    loaded: Mapping[str, Planned], rows: Sequence[ProvisionRow], codes: Mapping[str, str]
) -> dict[str, Planned]:
    """The pasted provisions that new rows stand for, by the id of the row."""
    pasted = [of_provision(provision) for key, provision in loaded.items() if is_pasted(key)]
    if not pasted:
        return {}
    arriving = (row for row in of_rows(rows, codes, loaded) if row.key not in loaded and not is_pasted(row.key))
    return {key: loaded[pasted_key] for pasted_key, key in counterparts(pasted, arriving).items()}


def _is_same_section(pasted: Candidate, other: Candidate) -> bool:
    if not (other.text and other.level in UNITS | {""} and pasted.within <= other.within):
        return False
    # Each title may have a section 5.
    is_title_open = pasted.number.isalnum() and not pasted.within and any(level == "title" for level, _ in other.within)
    return (_is_same_law(pasted, other) and not is_title_open) or _reads_alike(pasted, other)


def _is_same_law(pasted: Candidate, other: Candidate) -> bool:
    """A citation names a law as lawyers do, and a publisher's files in their own way or not at all."""
    if pasted.code.casefold() == other.code.casefold() or {*codes_named(pasted.code)} & {*codes_named(other.code)}:
        return True
    # Any act has a section 5, but hardly two laws of one jurisdiction have a 30-3-5.
    return not pasted.number.isalnum() and pasted.level == "section" and not (pasted.code and other.code)


def _reads_alike(one: Candidate, other: Candidate) -> bool:
    words, other_words = set(words_in(one.text)), set(words_in(other.text))
    return len(words & other_words) >= LEAST_OVERLAP * max(len(words), len(other_words), 1)


def _plain(number: str) -> str:
    """Publishers differ in dashes and letter case, and some put the level into the number."""
    return number.replace("–", "-").replace("_", ".").casefold().rpartition(" ")[2]

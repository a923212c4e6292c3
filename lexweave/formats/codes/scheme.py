"""Which candidates are headings. The whole file decides, by the runs of numbers that lines of one shape make."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexweave.formats.codes.bare_numbers import bare_run, numbers_sections
from lexweave.formats.codes.candidates import PLAIN, Candidate, measure
from lexweave.formats.codes.designations import is_code_name
from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.labels import ATTACHMENTS
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.numbering import Step, step
from lexweave.formats.codes.quotations import enacted_inside_sections, opens_quotation, quoted
from lexweave.formats.codes.runs import best_run

# In a schedule, numbered lines that are shorter on average are a list and not paragraphs.
SHORTEST_PARAGRAPH = 100


def choose_headings(candidates: Sequence[Candidate], lines: Sequence[Line]) -> dict[Candidate, str]:
    """With their levels, in the order of the file."""
    body, *attachments = _zones(candidates)
    chosen = _headings_of(body, lines, "section")
    is_bare = any(candidate.is_bare for candidate in chosen)
    for zone in attachments:
        # An act may do nothing but enact its schedule.
        level = "paragraph" if is_bare else "" if UNITS & set(chosen.values()) else "section"
        chosen |= {zone[0]: zone[0].level} | _headings_of(zone[1:], lines, level)
    measure(list(chosen), lines)
    return chosen


def _zones(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """The body of the law, and then each schedule or annex."""
    zones: list[list[Candidate]] = [[]]
    inside = set(_attachments_inside_sections(candidates))
    for candidate in candidates:
        if candidate.level not in ATTACHMENTS or candidate.words in ("附则", "序言"):
            zones[-1].append(candidate)
        elif candidate.weight >= PLAIN and candidate not in inside:
            zones.append([candidate])
    return zones


def _attachments_inside_sections(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """A section may have a "Schedule I" of drugs or fees. The sections' numbers then go on after it."""
    last: dict[tuple[str, str, bool], Candidate] = {}
    waiting: list[Candidate] = []
    for before, candidate in pairwise([*candidates[:1], *candidates]):
        if candidate.level in ATTACHMENTS:
            if opens_quotation(candidate, before):
                yield candidate
            elif not candidate.line.rank:
                waiting.append(candidate)
        elif candidate.is_container:
            waiting = []
        elif candidate.weight >= PLAIN:
            earlier = last.get(candidate.pattern)
            is_plain = candidate.is_bare and candidate.form == "1"
            steps = (Step.NEXT,) if is_plain else (Step.NEXT, Step.GAP)
            if waiting and earlier and earlier.index < waiting[0].index:
                if step(earlier.number, candidate.number) in steps:
                    yield from waiting
                if not is_plain:
                    waiting = []
            last[candidate.pattern] = candidate


def _headings_of(zone: Sequence[Candidate], lines: Sequence[Line], bare_level: str) -> dict[Candidate, str]:
    """`bare_level` is what numbers without a label would be here, if anything."""
    known = [candidate for candidate in zone if candidate.level or (candidate.is_bare and candidate.line.rank)]
    introduced = {later for earlier, later in pairwise(zone) if opens_quotation(later, earlier)}
    units = [found for found in known if not found.is_container and found.weight >= PLAIN and found not in introduced]
    bare = [candidate for candidate in zone if candidate.is_bare and bare_level and not (units and candidate.line.rank)]
    _note_restarts(zone)
    run = bare_run(bare)
    prefixed = _prefixed(zone, units, run)
    if not numbers_sections(run, bare, [*units, *prefixed]) or (bare_level == "paragraph" and _is_a_list(run)):
        bare = []
    in_play = {*known, *prefixed, *bare}
    quotations = quoted([candidate for candidate in zone if candidate in in_play])
    if bare:
        bare = bare_run([candidate for candidate in bare if candidate not in quotations]) if quotations else run
    levels = dict.fromkeys(bare, bare_level)
    by_level = defaultdict(list)
    for candidate in sorted({*known, *prefixed} - quotations, key=lambda candidate: candidate.index):
        by_level[candidate.level or "section"].append(candidate)
    for level, family in by_level.items():
        levels |= dict.fromkeys(_labelled(family), level)
    enacted = set(enacted_inside_sections([candidate for candidate in zone if candidate in levels]))
    return {candidate: levels[candidate] for candidate in zone if candidate in levels and candidate not in enacted}


def _note_restarts(zone: Sequence[Candidate]) -> None:
    """Articles do not count, since plain numbers that start again under one are its paragraphs."""
    opened, seen = 0, Counter[str]()
    for candidate in zone:
        kind = candidate.level or candidate.designation.label
        candidate.may_restart = seen[kind] < opened
        if candidate.weight >= PLAIN:
            opened += candidate.is_container
            seen[kind] = opened


def _is_a_list(run: Sequence[Candidate]) -> bool:
    return sum(candidate.size for candidate in run) < SHORTEST_PARAGRAPH * len(run)


def _labelled(family: Sequence[Candidate]) -> list[Candidate]:
    """A label is proof enough, unless the line may go on from the one above or is set unlike the others."""
    if all(candidate.weight == family[0].weight >= PLAIN for candidate in family):
        return list(family)
    run = set(best_run(family))
    is_marked = sum(candidate.is_marked for candidate in run) > 0.9 * len(run) > 2
    return [
        candidate
        for candidate in family
        if candidate in run or (candidate.weight >= PLAIN and (candidate.is_marked or not is_marked))
    ]


def _prefixed(zone: Sequence[Candidate], units: Sequence[Candidate], bare: Sequence[Candidate]) -> list[Candidate]:
    """The sections of a file that labels them with its code's name or with a word of its own."""
    families = defaultdict(list)
    for candidate in zone:
        if candidate.designation.label and not candidate.level:
            families[candidate.designation.label].append(candidate)
    sections = sum(candidate.level != "article" for candidate in units)
    compounds = sum(candidate.form == "1-1" for candidate in bare)
    for label, family in sorted(families.items(), key=lambda item: -len(item[1]))[:3]:
        run = best_run(family)
        if not run:
            continue
        encloses = not bare or run[0].index < bare[0].index
        if is_code_name(label) and (run[0].form == "1-1" or label.endswith("§") or len(run) > 2):
            if len(run) > max(sections, compounds) and (encloses or len(run) > 1):
                return family
        elif not units and encloses and len(run) > max(2, 0.8 * len(family)) and _begins_a_law(run[0]):
            return run
    return []


def _begins_a_law(candidate: Candidate) -> bool:
    return candidate.number.is_first or candidate.form == "1-1"


def inner_levels(chosen: dict[Candidate, str]) -> dict[str, frozenset[str]]:
    """For each level, those inside it: the ones whose numbers start again, or whose text begins, right under it."""
    votes = Counter[tuple[str, str]]()
    for outer, inner in pairwise(chosen):
        has_text = outer.words.endswith("。") or any(line.endswith((".", "。")) for line in outer.below)
        is_repealed_unit = not outer.is_container and not outer.designation.number.isalnum()
        opens = inner.number.is_first or (chosen[inner] in UNITS and bool(inner.below))
        if opens and not has_text and not is_repealed_unit and outer.level and chosen[outer] != chosen[inner]:
            votes[chosen[outer], chosen[inner]] += 1
    inside = defaultdict(set)
    for (outer_level, inner_level), count in votes.items():
        if count > 4 * votes[inner_level, outer_level]:
            inside[outer_level].add(inner_level)
    return {level: frozenset(levels) for level, levels in inside.items()}

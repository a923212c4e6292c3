"""Whether numbers without a label are those of sections, as in "1 Short title" and "32-701.", or those of lists."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexweave.formats.codes.candidates import PLAIN, UNLIKELY, Candidate
from lexweave.formats.codes.captions import opens_text
from lexweave.formats.codes.numbering import Step, rises, step
from lexweave.formats.codes.paragraphs import is_caption
from lexweave.formats.codes.runs import best_run

# The share of sections that makes something the habit of a file.
USUAL = 0.7
# A run this long is not pieced together from the paragraphs of several articles.
LONG_RUN = 30
_FIRST_ITEM_IN_LINE = re.compile(r"(?:^|\.[ —])1\. \S")
_LIST_ITEM_END = (";", ",", " or", " and")


def bare_run(bare: Sequence[Candidate]) -> list[Candidate]:
    items = set(_list_items(bare))
    others = [candidate for candidate in bare if candidate not in items]
    if 2 * sum(candidate.form == "1-1" for candidate in others) > len(others):
        bare = [candidate for candidate in others if candidate.form == "1-1" or _could_join_compounds(candidate)]
    for candidate in items:
        candidate.weight = UNLIKELY
    if not (run := best_run(bare)):
        return []
    # The run shows how this file sets its sections. What is set otherwise may still fill a gap.
    has_stop = sum(candidate.designation.has_stop for candidate in run) > USUAL * len(run)
    is_marked = sum(candidate.is_marked for candidate in run) > USUAL * len(run)
    for candidate in bare:
        is_set_otherwise = (has_stop and not candidate.designation.has_stop) or (is_marked and not candidate.is_marked)
        if is_set_otherwise and candidate.form == "1":
            candidate.weight = min(candidate.weight, UNLIKELY / 10)
    return _with_strays(best_run(bare), bare)


def numbers_sections(run: Sequence[Candidate], bare: Sequence[Candidate], labelled: Sequence[Candidate]) -> bool:
    """`labelled` are the sections and articles that have a label."""
    if not run:
        return False
    likely = sum(candidate.weight >= PLAIN for candidate in bare)
    if 2 * sum(candidate.form == "1-1" for candidate in run) > len(run):
        return len(run) > 3 * sum(candidate.level != "article" for candidate in labelled)
    if not labelled:
        first = run[0]
        if len(run) == 1:
            return not first.words or first.is_marked or (first.number.is_first and bool(first.below) and likely == 1)
        return len(run) > 2 or first.number.values < (4,) or not first.words or first.is_marked
    # Paragraphs start again in each article, and recitals end before the first. Sections run on through them.
    passes_units = any(run[0].index < candidate.index < run[-1].index for candidate in labelled)
    passes_chapters = sum(candidate.may_restart for candidate in run[1:]) > 1
    is_no_list = len(run) > 0.8 * likely or len(run) > LONG_RUN
    return (passes_units or passes_chapters) and len(run) > 2 * len(labelled) and is_no_list


def _could_join_compounds(candidate: Candidate) -> bool:
    """California has 1799 after 1798.199, but among numbers such as 30-3-1 a plain one is a paragraph."""
    return candidate.designation.has_stop and (not candidate.words or candidate.number.values > (99,))


def _list_items(bare: Sequence[Candidate]) -> Iterator[Candidate]:
    plain = [candidate for candidate in bare if candidate.form == "1"]
    previous = {later: earlier for earlier, later in pairwise(bare)}
    start = 0
    while start < len(plain):
        end, section = start + 1, previous.get(plain[start])
        if section and _opens_list(plain[start], section):
            while end < len(plain) and _is_next_item(plain[end - 1], plain[end], previous):
                end += 1
            end = start + _items_before_next_section(section, plain[start:end], plain[end : end + 1])
            yield from plain[start:end]
        elif plain[start].words.endswith(_LIST_ITEM_END) and len(plain[start].words) < 55 and not plain[start].below:
            yield plain[start]
        start = end


def _opens_list(candidate: Candidate, section: Candidate) -> bool:
    if candidate.may_restart or (candidate.is_marked and not section.is_marked):
        return False
    if candidate.number.values != (1,):
        opening = " ".join([section.words, *section.below[:2]])
        is_second = candidate.number.values == (2,) and not _FIRST_ITEM_IN_LINE.search(candidate.words[:200])
        return is_second and bool(_FIRST_ITEM_IN_LINE.search(opening[:400]))
    is_introduced = candidate.above.endswith((":", "—", "-")) and not re.search("(?i)enact|follows", candidate.above)
    return is_introduced or (section.weight >= PLAIN and (section.form == "1-1" or not section.below))


def _is_next_item(earlier: Candidate, later: Candidate, previous: dict[Candidate, Candidate]) -> bool:
    is_adjacent = previous[later] is earlier and not later.may_restart and not later.words.startswith("1. ")
    return is_adjacent and step(earlier.number, later.number) is Step.NEXT and later.is_marked == earlier.is_marked


def _items_before_next_section(section: Candidate, chain: Sequence[Candidate], after: Sequence[Candidate]) -> int:
    """A list of two in section 2 seems to go on with section 3."""
    if section.form != "1" or (after and step(section.number, after[0].number) is Step.NEXT):
        return len(chain)
    for position, candidate in enumerate(chain):
        if not position or step(section.number, candidate.number) is not Step.NEXT:
            continue
        if _look(candidate) == _look(section) or _look(candidate) != _look(chain[position - 1]):
            return len(chain) if candidate.above.endswith(_LIST_ITEM_END) else position
    return len(chain)


def _look(candidate: Candidate) -> tuple[bool, bool, bool]:
    is_headed = not opens_text(candidate.words) and bool(candidate.below or _FIRST_ITEM_IN_LINE.search(candidate.words))
    return candidate.is_marked, is_headed, is_caption(candidate.above)


def _with_strays(run: list[Candidate], bare: Sequence[Candidate]) -> list[Candidate]:
    """A section may stand far from its neighbours' numbers, be printed twice, or be out of order in its chapter."""
    members, patterns = set(run), {candidate.pattern for candidate in run}
    kept: list[Candidate] = []
    passed = 0
    for candidate in bare:
        if candidate in members:
            passed += 1
        elif not (candidate.weight >= PLAIN and candidate.pattern in patterns and _fits(candidate, run, passed)):
            continue
        kept.append(candidate)
    return kept


def _fits(candidate: Candidate, run: Sequence[Candidate], passed: int) -> bool:
    before, after = run[max(passed - 1, 0)], run[min(passed, len(run) - 1)]
    if candidate.form == "1-1" and candidate.number.values[0] in (before.number.values[0], after.number.values[0]):
        return True
    if not (candidate.words or before.words) and candidate.number == before.number:
        return True
    is_after = not passed or rises(before.number, candidate.number)
    is_before = passed == len(run) or rises(candidate.number, after.number)
    is_enclosed = 0 < passed < len(run)
    # No year or sum has a letter, as 90SM does.
    is_surely_a_section = not candidate.words or candidate.is_marked or candidate.designation.number[-1].isupper()
    return is_after and is_before and (is_enclosed or is_surely_a_section)

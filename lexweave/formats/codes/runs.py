"""The best rising run of numbers among lines of one kind. What falls out is a list, a reference or a quotation."""

from collections.abc import Sequence
from typing import NamedTuple

from lexweave.formats.codes.candidates import Candidate
from lexweave.formats.codes.numbering import Step, step

# Only so many of the best runs so far are tried for each line, which keeps the cost linear.
BEAM = 4
_COSTS = {Step.NEXT: 0.0, Step.GAP: 0.3, Step.JUMP: 1.5, Step.SAME: 2.5, Step.BACK: 2.5}
# For a run that begins in the middle, or starts again in a new chapter.
FRESH_START = 0.5
# Lists start again all the time, and look just like sections that have a plain number and no label.
BARE_RESTART = 25.0


class _Run(NamedTuple):
    score: float
    last: Candidate
    before: int | None


def best_run(candidates: Sequence[Candidate]) -> list[Candidate]:
    runs: list[_Run] = []
    leaders: list[int] = []
    by_number: dict[tuple[int, ...], int] = {}
    for index, candidate in enumerate(candidates):
        values = candidate.number.values
        near = [by_number.get((*values[:-1], values[-1] - gap)) for gap in (1, 2, 3)] if values else []
        score, before = (0.0 if candidate.number.is_first else -FRESH_START), None
        # In the order of the file, so that of two equal runs the one that got there first wins.
        for earlier in sorted({*leaders, *(found for found in near if found is not None), *range(index)[-1:]}):
            run = runs[earlier]
            extended = run.score - _cost(run.last, candidate)
            if extended > score:
                score, before = extended, earlier
        runs.append(_Run(score + candidate.weight, candidate, before))
        if values not in by_number or runs[by_number[values]].score < runs[index].score:
            by_number[values] = index
        leaders = sorted([*leaders, index], key=lambda leader: -runs[leader].score)[:BEAM]
    chosen: list[Candidate] = []
    last = leaders[0] if leaders and runs[leaders[0]].score > 0 else None
    while last is not None:
        chosen.append(runs[last].last)
        last = runs[last].before
    return chosen[::-1]


def _cost(earlier: Candidate, later: Candidate) -> float:
    taken = step(earlier.number, later.number)
    if taken not in (Step.SAME, Step.BACK):
        # Codes leave room for new sections at the end of each chapter.
        return _COSTS[Step.GAP if taken is Step.JUMP and later.may_restart else taken]
    if later.may_restart and later.number.is_first:
        return FRESH_START
    return BARE_RESTART if later.is_bare and later.form == "1" else _COSTS[taken]

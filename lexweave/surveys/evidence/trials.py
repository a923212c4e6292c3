"""Running a proposer on cells as if nobody had decided them. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers import PROPOSERS
from lexweave.ml.monitor import Monitor, Stage
from lexweave.surveys.evidence.gathering import Gathered, Gatherer
from lexweave.surveys.models import Cell, Survey

# A question is searched once for each fold, with the decisions of that fold hidden.
FOLDS = 5


def gathered_blind(survey: Survey, cells: Sequence[Cell], monitor: Monitor) -> Iterator[Gathered]:
    """The evidence of each cell, found without its decision. The answer server can be tried on this."""
    by_question = defaultdict(list)
    for cell in cells:
        by_question[cell.question].append(cell)
    folds = [listed[start::FOLDS] for listed in by_question.values() for start in range(min(FOLDS, len(listed)))]
    gatherer = Gatherer(survey, monitor)
    for index, fold in enumerate(folds):
        yield from gatherer.gather(fold[0].question, fold, Stage(monitor, index / len(folds), (index + 1) / len(folds)))


def try_proposer(survey: Survey, method: str, cells: Sequence[Cell], monitor: Monitor) -> dict[int, Proposal | None]:
    """By the cell's primary key, what one of `PROPOSERS` would propose."""
    proposer = PROPOSERS.create(method)
    return {
        gathered.cell.pk: proposer.propose(gathered.findings) if gathered.findings else None
        for gathered in gathered_blind(survey, cells, monitor)
    }

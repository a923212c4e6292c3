"""Proposing an answer on this machine."""

from collections.abc import Callable, Iterable, Sequence

from lexweave.ml.evidence.base import Found, Proposal, Settled
from lexweave.ml.evidence.models import Reader
from lexweave.ml.evidence.proposers import PROPOSERS
from lexweave.ml.evidence.proposers.base import Findings
from lexweave.ml.evidence.retrieval import Search


def proposals_for(findings: Findings) -> list[Proposal]:
    """Of every method that is sure, the most trusted first. If reviewers overrule one, the next is shown."""
    proposals = (PROPOSERS.create(name).propose(findings) for name in PROPOSERS.names())
    return [proposal for proposal in proposals if proposal]


def propose(
    search: Search, evidence: Sequence[Found], settled: Iterable[Settled], reader: Callable[[], Reader | None]
) -> Proposal | None:
    """`reader` loads it, which only some questions need."""
    return next(iter(proposals_for(Findings(search, evidence, list(settled), reader))), None)

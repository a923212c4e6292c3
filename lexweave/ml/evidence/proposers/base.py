"""What a proposer is given, and what it promises."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexweave.ml.evidence.base import Asked, Found, Proposal, Searched, Settled
from lexweave.ml.methods import Method

# Pages list the proposers, and the web process must not import the numerical libraries.
if TYPE_CHECKING:
    from lexweave.ml.evidence.models import Reader
    from lexweave.ml.evidence.retrieval import Search


@dataclass(frozen=True)
class Findings:
    """What a search found for one question in one jurisdiction."""

    search: "Search"
    # The best first.
    evidence: Sequence[Found]
    # What people decided in the other jurisdictions.
    settled: Sequence[Settled] = ()
    # It loads the model, which only some questions need.
    reader: Callable[[], "Reader | None"] = lambda: None
    # None unless the search was wide enough to say that a law is absent.
    searched: Searched | None = None

    @property
    def asked(self) -> Asked:
        return self.search.asked


class Proposer(Method):
    def propose(self, findings: Findings) -> Proposal | None:
        """None unless it is sure, as a blank beats a guess. It rests on words of the evidence, or on `searched`."""
        raise NotImplementedError

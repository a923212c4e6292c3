"""Where the options are periods, sums or shares: the one that the most relevant sentence with an amount names."""

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.proposers.sentences import proposal_from, stated_answers
from lexweave.ml.evidence.quantities import amounts_in, option_for, ranges_of


class StatedAmount(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        asked = findings.asked
        ranges = [ranges_of(option) for option in asked.options]
        if asked.is_multi or sum(map(bool, ranges)) < 2:
            return None

        def options_in(sentence: str) -> set[str]:
            positions = (option_for(amount, ranges) for amount in amounts_in(sentence))
            return {asked.options[position] for position in positions if position is not None}

        return proposal_from("amount", findings, stated_answers(findings, options_in))

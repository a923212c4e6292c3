"""No, because the code has no such law: it regulates the subject, and nothing that was found says yes."""

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.proposers.readings import option, readings

MOST_SUPPORT = 0.5
FEW_SECTIONS = 2


class NoSuchLaw(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        if findings.searched is None or not (read := readings(findings)):
            return None
        best = read[0]
        if best.support > MOST_SUPPORT and not findings.search.lacks_key_term(findings.evidence):
            return None
        # Where so few sections name the very thing, the code has a law on it, however the reader understands that.
        naming = [found for found in findings.evidence if findings.search.has_key_term(found.section)]
        if best.found in naming and len(naming) <= FEW_SECTIONS:
            return None
        return Proposal("absence", option(findings.asked, "no"), None, None, best.model, best.prompt, findings.searched)

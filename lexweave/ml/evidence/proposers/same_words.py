"""Uniform acts are enacted word for word, so what was confirmed for those words holds here too."""

import re

from lexweave.ml.evidence.base import Found, Proposal
from lexweave.ml.evidence.corpus import terms_of
from lexweave.ml.evidence.proposers.base import Findings, Proposer

_MARKERS = re.compile(r"\(\w{1,4}\)|^\w{1,3}\.\s", re.MULTILINE)
FEWEST_TERMS = 8


class SameWords(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        if not findings.evidence or findings.asked.value_kind in ("date", "text"):
            return None
        best = findings.evidence[0]
        if len(words := _wording(best)) < FEWEST_TERMS:
            return None
        twins = [cell for cell in findings.settled if len(cell.evidence) == 1 and _wording(cell.evidence[0]) == words]
        answers = {cell.answer for cell in twins}
        answer = answers.pop() if len(answers) == 1 else ()
        return Proposal("same-words", answer, best.section.pk, best.deciding) if answer else None


def _wording(found: Found) -> list[str]:
    return terms_of(_MARKERS.sub(" ", found.section.text))

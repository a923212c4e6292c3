"""For a number question: the number in its unit that the most relevant sentence with one names."""

import re

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.numerals import plain
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.proposers.sentences import proposal_from, stated_answers
from lexweave.ml.evidence.quantities import ages_in, values_in

_ABOUT_AGE = re.compile(r"\b(age|old|oldest|young|youngest)\b", re.IGNORECASE)
_AGE_UNIT = re.compile(r"years?( of age| old)?|age|", re.IGNORECASE)


class StatedNumber(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        asked = findings.asked
        if asked.value_kind != "number":
            return None
        is_age = bool(_AGE_UNIT.fullmatch(asked.unit) and _ABOUT_AGE.search(f"{asked.core} {asked.unit}"))

        def numbers_in(sentence: str) -> set[str]:
            values = ages_in(sentence) if is_age else values_in(sentence, asked.unit)
            # A period that cannot be put into the unit still counts, so that no other is proposed in its place.
            return {"" if value is None else plain(value) for value in values}

        stated = stated_answers(findings, numbers_in)
        # An age mostly opens an exception, so it counts only where the law names no other.
        if is_age and len({age for sentence in stated for age in sentence.answers}) > 1:
            return None
        return None if stated and "" in stated[0].answers else proposal_from("number", findings, stated)

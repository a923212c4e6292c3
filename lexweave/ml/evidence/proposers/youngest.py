"""Where a question asks for the youngest age: the lowest that the best sections name, since exceptions lower it."""

import re

from lexweave.ml.evidence.base import Asked, Proposal
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.proposers.sentences import READ_SECTIONS
from lexweave.ml.evidence.quantities import ages_in
from lexweave.ml.text.passages import sentence_spans

# A "minimum age" is mostly the general rule, without its exceptions.
_ASKS_YOUNGEST = re.compile(r"\b(youngest|lowest|earliest)( \w+)? age\b", re.IGNORECASE)
_AGES_OF_OPTION = re.compile(r"(\d+)(?: ?(?:or|to|[-–]) ?(\d+))?(?: years?(?: old| of age)?)?", re.IGNORECASE)


class YoungestAge(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        asked = findings.asked
        # By words alone, the best sections are too often about something else.
        if findings.search.reranker is None or asked.is_multi or not _ASKS_YOUNGEST.search(asked.core):
            return None
        named = [
            (age, answer, section.pk, span)
            for section, _, _ in findings.evidence[:READ_SECTIONS]
            for span in sentence_spans(section.text)
            for age in ages_in(section.text[slice(*span)])
            if (answer := _answer_for(age, asked))
        ]
        # One age alone may be that of the rule, with exceptions that have no floor or stand elsewhere.
        if len({age for age, *_ in named}) < 2:
            return None
        _, answer, pk, span = min(named, key=lambda naming: naming[0])
        return Proposal("youngest", (answer,), pk, span)


def _answer_for(age: float, asked: Asked) -> str:
    """Empty if no option names that age."""
    for option in asked.options:
        if (ages := _AGES_OF_OPTION.fullmatch(option)) and int(ages[1]) <= age <= int(ages[2] or ages[1]):
            return option
    return ""

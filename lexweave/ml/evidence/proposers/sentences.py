"""The sentence of the evidence that states the amount which a question asks for."""

from collections.abc import Callable
from typing import NamedTuple

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers.base import Findings
from lexweave.ml.text.passages import Span, sentence_spans

READ_SECTIONS = 2
# A cross-encoder's logit, below which a sentence is about something else.
RELEVANT = -3.5


class Stated(NamedTuple):
    pk: int
    span: Span
    answers: set[str]


def stated_answers(findings: Findings, answers_in: Callable[[str], set[str]]) -> list[Stated]:
    """The relevant sentences that give any answer, by section and then the most relevant first."""
    # By its words alone, the sentence is about another period as often as not.
    if (reranker := findings.search.reranker) is None:
        return []
    stated = []
    for section, (first, last), _ in findings.evidence[:READ_SECTIONS]:
        spans = [(start, end) for start, end in sentence_spans(section.text) if start < last and first < end]
        naming = {span: answers for span in spans if (answers := answers_in(section.text[slice(*span)]))}
        logits = reranker.logits(findings.asked.core, [section.text[slice(*span)] for span in naming])
        ranked = sorted(zip(naming, logits, strict=True), key=lambda scored: -scored[1])
        stated += [Stated(section.pk, span, naming[span]) for span, logit in ranked if logit >= RELEVANT]
    return stated


def proposal_from(method: str, findings: Findings, stated: list[Stated]) -> Proposal | None:
    """None if the first of them gives two answers."""
    reranker = findings.search.reranker
    if not (reranker and stated and len(stated[0].answers) == 1):
        return None
    pk, span, answers = stated[0]
    return Proposal(method, tuple(answers), pk, span, reranker.name, findings.asked.core)

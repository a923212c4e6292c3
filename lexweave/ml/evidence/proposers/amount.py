"""Where the options are periods, sums or shares: the one that the most relevant sentence with an amount names."""

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.quantities import amounts_in, option_for, ranges_of
from lexweave.ml.text.passages import sentence_spans

READ_SECTIONS = 2
# A cross-encoder's logit, below which a sentence is about something else.
RELEVANT = -3.5


class StatedAmount(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        asked, reranker = findings.asked, findings.search.reranker
        ranges = [ranges_of(option) for option in asked.options]
        # By its words alone, the sentence is about another period as often as not.
        if reranker is None or asked.is_multi or sum(map(bool, ranges)) < 2:
            return None
        for found in findings.evidence[:READ_SECTIONS]:
            text, (first, last) = found.section.text, found.passage
            named = {
                (start, end): options
                for start, end in sentence_spans(text)
                if start < last and first < end
                if (options := {option_for(amount, ranges) for amount in amounts_in(text[start:end])} - {None})
            }
            if not named:
                continue
            scores = reranker.logits(asked.core, [text[slice(*span)] for span in named])
            if scores.max() >= RELEVANT:
                span = list(named)[scores.argmax()]
                answer = tuple(option for index, option in enumerate(asked.options) if index in named[span])
                if len(answer) > 1:
                    return None
                return Proposal("amount", answer, found.section.pk, span, reranker.name, asked.core)
        return None

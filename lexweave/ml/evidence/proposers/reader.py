"""An instruction-tuned model reads the deciding words, and says yes or chooses among the options."""

from string import ascii_uppercase

from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.proposers.base import Findings, Proposer
from lexweave.ml.evidence.proposers.readings import READ_SECTIONS, excerpt, option, readings

LEAST_SUPPORT = 2.3
SURE = 0.8


class LanguageModel(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        return _yes(findings) if findings.asked.is_yes_no else _choice(findings)


def _yes(findings: Findings) -> Proposal | None:
    for found, support, model, prompt in readings(findings):
        # Small models say yes to law that never names the thing asked about.
        if support >= LEAST_SUPPORT and not findings.search.lacks_key_term([found]):
            return Proposal("reader", option(findings.asked, "yes"), found.section.pk, found.deciding, model, prompt)
    return None


def _choice(findings: Findings) -> Proposal | None:
    asked, read = findings.asked, findings.evidence[:READ_SECTIONS]
    if not read or asked.is_multi or not 0 < len(asked.options) < len(ascii_uppercase):
        return None
    if (model := findings.reader()) is None or not model.can_choose:
        return None
    lettered = dict(zip(ascii_uppercase, [*asked.options, "The text does not say"], strict=False))
    listed = (f"{letter}. {words}" for letter, words in lettered.items())
    prompt = "\n".join([*map(excerpt, read), "", f"Question: {asked.core}", "Options:", *listed, "Answer:"])
    chances = model.chances(prompt, tuple(lettered))[:-1]
    if chances.max() < SURE:
        return None
    answer = (asked.options[chances.argmax()],)
    rests_on = next((found for found in read if not findings.search.lacks_key_term([found])), read[0])
    return Proposal("reader", answer, rests_on.section.pk, rests_on.deciding, model.name, prompt)

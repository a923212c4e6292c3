"""An instruction-tuned model reads the deciding words, and chooses among the options."""

from string import ascii_uppercase

from lexweave.ml.evidence.base import Asked, Found, Proposal
from lexweave.ml.evidence.corpus import terms_of
from lexweave.ml.evidence.proposers.base import Findings, Proposer

READ_SECTIONS, READ_WORDS = 3, 110
SURE = 0.8


class LanguageModel(Proposer):
    def propose(self, findings: Findings) -> Proposal | None:
        asked, read = findings.asked, findings.evidence[:READ_SECTIONS]
        if not read or asked.is_multi or not 0 < len(asked.options) < len(ascii_uppercase):
            return None
        if (model := findings.reader()) is None:
            return None
        question, replies = _question(asked)
        prompt = "\n".join([*map(_excerpt, read), "", question])
        chances = model.chances(prompt, replies)[:-1]
        if chances.max() < SURE:
            return None
        answer = asked.options[chances.argmax()]
        on_subject = [found for found in read if findings.search.key_term in terms_of(found.quote)]
        # Small models say yes to law that never names the thing asked about.
        if asked.is_yes_no and answer.casefold() == "yes" and not on_subject:
            return None
        rests_on = (on_subject or read)[0]
        return Proposal("reader", (answer,), rests_on.section.pk, rests_on.deciding, model.name, prompt)


def _excerpt(found: Found) -> str:
    return f"{found.section.heading}. {' '.join(found.quote.split()[:READ_WORDS])}".lstrip(". ")


def _question(asked: Asked) -> tuple[str, tuple[str, ...]]:
    """With the first word of each option's reply, and last that of the reply that the text does not say."""
    if asked.is_yes_no:
        replies = (*(option.capitalize() for option in asked.options), "It")
        return f"Based on the statutes above: {asked.core}\nOPTIONS:\n- Yes\n- No\n- It's impossible to say", replies
    lettered = dict(zip(ascii_uppercase, [*asked.options, "The text does not say"], strict=False))
    listed = "".join(f"{letter}. {option}\n" for letter, option in lettered.items())
    return f"Question: {asked.core}\nOptions:\n{listed}Answer:", tuple(lettered)

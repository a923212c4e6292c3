"""How far each of the best sections says yes to a question. A small model reads one section well, and three badly."""

import math
from typing import NamedTuple

from lexweave.ml.evidence.base import Asked, Found
from lexweave.ml.evidence.proposers.base import Findings

READ_SECTIONS, READ_WORDS = 3, 110
# For each unit of the re-ranker's logit, beside the reader's log odds. Alone, the reader says yes to unrelated law.
RELEVANCE = 0.3
_LEAST_CHANCE = 1e-6


class Reading(NamedTuple):
    found: Found
    support: float
    model: str
    prompt: str


def readings(findings: Findings) -> list[Reading]:
    """The most supportive first. Empty for any but a yes/no question, and without both models."""
    search = findings.search
    if not (findings.evidence and findings.asked.is_yes_no and search.reranker and (model := findings.reader())):
        return []
    read = []
    for found in findings.evidence[:READ_SECTIONS]:
        prompt = f"{excerpt(found)}\n\nBased on the statutes above: {findings.asked.core}\n"
        prompt += "OPTIONS:\n- Yes\n- No\n- It's impossible to say"
        yes, *others = model.chances(prompt, ("Yes", "No", "It")) + _LEAST_CHANCE
        relevance = search.reranker.logits(findings.asked.core, [found.headed_passage])[0]
        read.append(Reading(found, math.log(yes / sum(others)) + RELEVANCE * relevance, model.name, prompt))
    return sorted(read, key=lambda reading: -reading.support)


def excerpt(found: Found) -> str:
    return f"{found.section.heading}. {' '.join(found.quote.split()[:READ_WORDS])}".lstrip(". ")


def option(asked: Asked, word: str) -> tuple[str]:
    """Yes or no, as the question spells it."""
    return (next(spelt for spelt in asked.options if spelt.casefold() == word),)

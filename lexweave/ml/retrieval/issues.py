"""A page of facts in parts, each of which may raise a point of law of its own."""

import re
from itertools import pairwise

import numpy as np

from lexweave.ml.retrieval.terms import term_counts
from lexweave.ml.text.passages import Span, passage_spans
from lexweave.ml.text.tokens import HAN_CHARACTER

MOST_ISSUES = 6
# In words, of which a Chinese character is half. A shorter query is not split, and a shorter part joins a neighbour.
SHORTEST_FACTS = 40
SHORTEST_ISSUE = 8
SHORTEST_PARAGRAPH = 4
# Neighbours in a paragraph are one issue if the cosine of their terms is above this.
SAME_ISSUE = 0.2
# What the start of a new paragraph takes off that cosine.
NEW_PARAGRAPH = 0.5
# Text without full stops is cut at this many words, and text with very many is first joined to so many pieces.
LONGEST_SENTENCE, MOST_PIECES = 150, 60
_SENTENCE_END = re.compile(
    r"""
    \n\s*\n\s*
    # A line's end after a word is only where pasted text was wrapped.
    | (?<=[.?!;:。？！；：”"]) [^\S\n]* \n\s*
    | \n\s* (?=[-*•]|\(?\d+[.)、])
    | [。？！] [”’）]* \s*
    # Not after an initial, "Mr" or "Mrs".
    | (?<=[a-z\d)%]{2}) (?<!\bMrs) [.?!] [”’"']? \s+ (?=[A-Z“"(])
    """,
    re.VERBOSE,
)


def issue_spans(facts: str) -> list[Span]:
    """Empty if the query is a single issue."""
    if _words(facts) < SHORTEST_FACTS:
        return []
    starts = _sentence_starts(facts)
    starts = starts[:: len(starts) // MOST_PIECES + 1]
    pieces = [facts[start:end] for start, end in pairwise([*starts, len(facts)])]
    counts = term_counts(pieces)
    terms = list(counts[:, np.unique(counts.indices)].toarray())
    sizes = [_words(piece) for piece in pieces]
    while len(starts) > 1:
        affinities = np.array([_cosine(*neighbours) for neighbours in pairwise(terms)])
        is_parted = np.array([_starts_paragraph(facts, start) for start in starts[1:]])
        affinities -= NEW_PARAGRAPH * is_parted
        is_short = np.minimum(sizes[:-1], sizes[1:]) < np.where(is_parted, SHORTEST_PARAGRAPH, SHORTEST_ISSUE)
        if is_short.any():
            first = int(np.where(is_short, affinities, -np.inf).argmax())
        elif len(starts) > MOST_ISSUES:
            # A long issue shares terms with everything, and would swallow the rest.
            first = int((affinities - np.add(sizes[:-1], sizes[1:]) / sum(sizes)).argmax())
        elif affinities.max() > SAME_ISSUE:
            first = int(affinities.argmax())
        else:
            return [(start, start + len(facts[start:end].rstrip())) for start, end in pairwise([*starts, len(facts)])]
        del starts[first + 1]
        terms[first] = terms[first] + terms.pop(first + 1)
        sizes[first] += sizes.pop(first + 1)
    return []


def _sentence_starts(facts: str) -> list[int]:
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(facts)), len(facts)]
    sentences = [(start, facts[start:end]) for start, end in pairwise(cuts) if facts[start:end].strip()]
    return [start + first for start, sentence in sentences for first, _ in passage_spans(sentence, LONGEST_SENTENCE)]


def _starts_paragraph(facts: str, start: int) -> bool:
    return "\n" in facts[len(facts[:start].rstrip()) : start]


def _words(text: str) -> float:
    rest, characters = HAN_CHARACTER.subn("", text)
    return len(rest.split()) + characters / 2


def _cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(first @ second / max(np.linalg.norm(first) * np.linalg.norm(second), 1))

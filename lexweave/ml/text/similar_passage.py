"""The passage of a decided case that is most like the facts that were asked about."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from lexweave.ml.text.passages import Span, passage_spans, sentence_spans
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.terms import stems_of
from lexweave.ml.text.tokens import HAN, is_chinese

# In characters. A passage is whole sentences, and only a single one is longer than this.
ENGLISH_LENGTH, CHINESE_LENGTH = 450, 150
MOST_SENTENCES = 8
LONGEST_SENTENCE_WORDS = 120
MOST_CHARACTERS_READ = 200_000
_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")
_HAN_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")


def similar_passage(facts: str, other: str) -> Span | None:
    """Where in `other` the neighbouring sentences lie that share the most telling words with `facts`.

    A word tells more the fewer sentences of `other` have it. None if they share no word.
    """
    other = other[:MOST_CHARACTERS_READ]
    wanted, sentences = _terms(facts[:MOST_CHARACTERS_READ]), list(_sentences(other))
    shared = [wanted & _terms(other[start:end]) for start, end in sentences]
    counts = Counter(term for terms in shared for term in terms)
    weights = {term: math.log(1 + len(sentences) / count) ** 2 for term, count in counts.items()}
    length = CHINESE_LENGTH if is_chinese(other) else ENGLISH_LENGTH
    best, best_score = None, 0.0
    telling = [(*span, terms) for span, terms in zip(sentences, shared, strict=True) if terms]
    for first, (start, first_end, _) in enumerate(telling):
        found: set[str] = set()
        for _, end, terms in telling[first : first + MOST_SENTENCES]:
            if end > max(first_end, start + length):
                break
            found |= terms
            # A passage must not win by its length alone.
            score = math.fsum(weights[term] for term in found) / math.sqrt(2 + (end - start) / length)
            if score > best_score:
                best, best_score = (start, end), score
    return best


def _terms(text: str) -> set[str]:
    words = set(_WORD.findall(text.lower())) - STOP_WORDS
    return {*stems_of(list(words)), *_HAN_PAIR.findall(text)}


def _sentences(text: str) -> Iterator[Span]:
    for start, end in sentence_spans(text):
        if end - start <= LONGEST_SENTENCE_WORDS:
            yield start, end
        else:
            for first, last in passage_spans(text[start:end], LONGEST_SENTENCE_WORDS):
                yield start + first, start + len(text[start : start + last].rstrip())

"""A long text in pieces that an encoder reads whole."""

import re
from itertools import pairwise

from lexweave.ml.text.tokens import HAN

# Alignment and surveys cut alike, so that each finds the other's embeddings.
PASSAGE_WORDS = 150
_WORD = re.compile(rf"[{HAN}]|[^\s{HAN}]+")
# A full stop ends a sentence after a word or a number, but not after an initial, "Sec" or a list's "1".
_SENTENCE_END = re.compile(r"\n\s*|。(?!\n)|(?<=[a-z\d)]{3}\.) +(?=[A-Z(])")

Span = tuple[int, int]


def passages(text: str, words: int) -> list[str]:
    return [text[start:end].strip() for start, end in passage_spans(text, words)]


def passage_spans(text: str, words: int) -> list[Span]:
    """Of about equal length, and at most `words` long. A Chinese character counts as a word."""
    starts = [word.start() for word in _WORD.finditer(text)]
    count = -(-len(starts) // words)
    return list(pairwise([*(starts[piece * len(starts) // count] for piece in range(count)), len(text)]))


def equal_parts(text: str, count: int) -> list[str]:
    """About `count` parts, and at least two. They are cut between words, unless the text is a single word."""
    words = len(_WORD.findall(text))
    if words < 2:
        return [text[: len(text) // 2], text[len(text) // 2 :]]
    return passages(text, -(-words // max(count, 2)))


def sentence_spans(text: str) -> list[Span]:
    """A line is never joined to the next, so each item of a list stands alone."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [(start, start + len(words)) for start, end in pairwise(cuts) if (words := text[start:end].rstrip())]

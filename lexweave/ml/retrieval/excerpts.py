"""The parts of a provision that bear on a query."""

from itertools import compress

import numpy as np

from lexweave.ml.retrieval.documents import CONTEXT_SEPARATOR, Document
from lexweave.ml.retrieval.queries import Query
from lexweave.ml.retrieval.terms import terms_and_pairs
from lexweave.ml.retrieval.token_vectors import TokenVectors
from lexweave.ml.text.passages import Span, passage_spans, sentence_spans

# In characters. A longer sentence is cut into pieces of at most so many words.
LONGEST_PASSAGE, PASSAGE_WORDS = 600, 80
# A term that the headings have already says less about which passage decides.
IN_HEADINGS = 0.5
# For an excerpt: the words of a piece and of the whole, and what is left of a term's gain once a piece has it.
PIECE_WORDS = 30
EXCERPT_WORDS = 55
ALREADY_SHOWN = 0.25


def deciding_passage(query: Query, document: Document, encoder: TokenVectors | None) -> Span:
    """The sentence or item with most of the query's terms or, where none has any, the nearest in meaning."""
    spans = _pieces(document.text, LONGEST_PASSAGE, PASSAGE_WORDS)
    if len(spans) < 2:
        return spans[0] if spans else (0, 0)
    pieces = [document.text[start:end] for start, end in spans]
    held, gains = _held(query, document, pieces)
    scores = held @ gains
    if encoder and not scores.any():
        vectors = encoder.pooled(encoder.counts([query.text, *pieces]))
        scores = vectors[1:] @ vectors[0]
    return spans[int(scores.argmax())]


def excerpt(query: Query, document: Document) -> str:
    """The nearest headings, and a few pieces of the text that have as many of the query's terms as they can."""
    pieces = [document.text[start:end] for start, end in _pieces(document.text, 0, PIECE_WORDS)]
    held, gains = _held(query, document, pieces)
    is_chosen = np.zeros(len(pieces), bool)
    words = 0
    while words < EXCERPT_WORDS and not is_chosen.all():
        best = int(np.where(is_chosen, -1, held @ gains).argmax())
        is_chosen[best] = True
        words += len(pieces[best].split())
        gains[held[best]] *= ALREADY_SHOWN
    headings = [*document.context.split(CONTEXT_SEPARATOR)[-2:], document.heading]
    return ". ".join(filter(None, [*headings, " ".join(compress(pieces, is_chosen))]))


def best_passages(query: Query, document: Document, words: int, count: int) -> list[Span]:
    """Of the passages of at most so many words, those with the greatest weight of the query's terms."""
    spans = passage_spans(document.text, words)
    if len(spans) <= count:
        return spans
    held, gains = _held(query, document, [document.text[start:end] for start, end in spans])
    return [spans[position] for position in (-(held @ gains)).argsort(kind="stable")[:count]]


def _pieces(text: str, characters: int, words: int) -> list[Span]:
    """Sentences, of which those with more than `characters` are cut."""
    spans = []
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        cuts = passage_spans(sentence, words) if len(sentence) > characters else [(0, len(sentence))]
        spans += [(start + first, start + first + len(sentence[first:last].rstrip())) for first, last in cuts]
    return spans


def _held(query: Query, document: Document, pieces: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which of the query's terms each piece holds, and what each term is worth in a piece."""
    held = np.zeros((len(pieces) + 1, len(query.terms)), bool)
    for found in terms_and_pairs([*pieces, f"{document.context}\n{document.heading}"]):
        is_asked = np.isin(found.terms, query.terms)
        positions, columns = np.nonzero(found.terms[is_asked, None] == query.terms)
        held[found.rows[is_asked][positions], columns] = True
    return held[:-1], query.gains * np.where(held[-1], IN_HEADINGS, 1)

"""One question put to some codes, through each stage in turn."""

from dataclasses import dataclass

import numpy as np

from lexweave.ml.retrieval.index import STUB_SHARE, CodeIndex, encoder_of
from lexweave.ml.retrieval.queries import MOST_TERMS, Query, weighted_query
from lexweave.ml.retrieval.shortlist import Scope, by_words, widened
from lexweave.ml.retrieval.signals import meaning_signals, word_signals
from lexweave.ml.retrieval.token_vectors import TokenVectors

SHORTLIST = 200
# With fewer matches of words than this, the nearest in meaning are added.
FEW_MATCHES = 20
# A shorter query is judged as if it had this many terms. Otherwise no provision could fit a single word.
FEWEST_TERMS = 5


@dataclass(frozen=True)
class Ranking:
    query: Query
    # None on words alone.
    encoder: TokenVectors | None
    # Best first.
    located: list[tuple[CodeIndex, int]]
    scores: np.ndarray
    # The highest score for words alone, where all of the query's terms and pairs would give 1.
    coverage: float

    @property
    def fits_well(self) -> bool:
        """It goes by words alone, so it is the same with any encoder or none. No provision covers a long query."""
        query = self.query
        terms = min(max(query.term_count, FEWEST_TERMS), MOST_TERMS)
        return self.coverage * terms**query.weights.fit_power >= query.weights.least_fit

    @property
    def keys(self) -> list[int]:
        return [int(index.keys[row]) for index, row in self.located]


def ranked(text: str, scope: Scope, limit: int, with_meaning: bool = True) -> Ranking:
    query = weighted_query(text, scope.indexes)
    encoder = _shared_encoder(query, scope) if with_meaning else None
    shortlist = by_words(query, scope, max(SHORTLIST, limit))
    if encoder and len(shortlist.rows) < FEW_MATCHES and query.term_count:
        vector = encoder.pooled(encoder.counts([text]))[0]
        shortlist = widened(shortlist, vector, encoder.fingerprint, scope, FEW_MATCHES)
    if not len(shortlist.rows):
        return Ranking(query, encoder, [], shortlist.scores, 0.0)
    signals = word_signals(shortlist, scope)
    if encoder:
        signals |= meaning_signals(query, shortlist, scope, encoder)
    located = shortlist.located(scope)
    support = sum(getattr(query.weights, name) * values for name, values in signals.items())
    scores = shortlist.scores + support * np.array([STUB_SHARE if index.stubs[row] else 1 for index, row in located])
    order = (-scores).argsort(kind="stable")
    coverage = float(shortlist.scores.max()) * query.known_share / (1 + query.weights.pairs)
    return Ranking(query, encoder, [located[position] for position in order], scores[order], coverage)


def _shared_encoder(query: Query, scope: Scope) -> TokenVectors | None:
    """Meaning counts only if every code in the query's language has it. A code without it would lose unfairly."""
    indexes = [index for index in scope.indexes if len(index.keys)]
    deciding = [index for index in indexes if index.is_chinese == query.is_chinese] or indexes
    return encoder_of(deciding[0]) if len({index.encoder for index in deciding}) == 1 else None

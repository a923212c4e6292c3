"""The second stage: what else speaks for each provision of the shortlist. It needs only the index."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.retrieval.headings import encoded
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.queries import Query, rarity
from lexweave.ml.retrieval.shortlist import Scope, Shortlist
from lexweave.ml.retrieval.token_vectors import TokenVectors

# A provision votes for its chapter. Its vote falls by a factor of e with each such step below the best score.
VOTE_STEP = 0.1
# A chapter without votes is not ruled out.
LEAST_VOTE = 0.02
MOST_TOKENS = 64
# A rarer token is most often a piece of a name, or of a word that was misspelt.
HIGHEST_RARITY = 7


def word_signals(shortlist: Shortlist, scope: Scope) -> dict[str, np.ndarray]:
    """Each is named as its weight is."""
    located = shortlist.located(scope)
    chapters = np.array([index.chapters[row] for index, row in located]) * len(scope.indexes) + shortlist.codes
    chapters = np.unique(chapters, return_inverse=True)[1]
    votes = np.exp((shortlist.scores - shortlist.scores.max()) / VOTE_STEP)
    return {
        "chapter": np.log1p(np.bincount(chapters, votes)[chapters] / votes.sum() / LEAST_VOTE),
        "length": np.log1p([index.lengths[row] for index, row in located]),
        "citations": np.log1p([index.citers[row] for index, row in located]),
    }


def meaning_signals(query: Query, shortlist: Shortlist, scope: Scope, encoder: TokenVectors) -> dict[str, np.ndarray]:
    """Each token of the query is matched with the nearest token of a provision, so "revoke" meets "revocation".

    They are 0 for a provision whose index is not of this encoder.
    """
    counts = encoder.counts([query.text])
    vector = encoder.pooled(counts)[0]
    tokens, shares = _weighted_tokens(counts.indices, scope.indexes, encoder)
    nothing = np.empty(0, np.int32)
    question = encoded(encoder.name, [query.text])[0].astype(np.float32) if query.weights.heading_cosine else nothing
    all_sets = []
    heading_sets = []
    cosines = []
    heading_cosines = []
    for index, row in shortlist.located(scope):
        meaning = index.meaning if index.encoder == encoder.fingerprint else None
        all_sets.append(meaning.all_tokens[row] if meaning else nothing)
        heading_sets.append(meaning.heading_tokens[row] if meaning else nothing)
        cosines.append(meaning.vectors[row] @ vector if meaning else 0)
        heading = meaning.headings[row] if meaning else nothing
        heading_cosines.append(heading @ question if len(heading) and len(question) else 0)
    sets = all_sets + heading_sets
    used, columns = np.unique(np.concatenate(sets), return_inverse=True)
    likeness = encoder.directions(tokens) @ encoder.directions(used).T
    sizes = np.array([len(held) for held in sets])
    near = np.zeros(len(sets))
    starts = (sizes.cumsum() - sizes)[sizes > 0]
    near[sizes > 0] = shares @ np.maximum.reduceat(likeness.take(columns, axis=1), starts, axis=1)
    return {
        "near_tokens": near[: len(all_sets)],
        "near_heading_tokens": near[len(all_sets) :],
        "cosine": np.array(cosines),
        "heading_cosine": np.array(heading_cosines),
    }


def _weighted_tokens(
    tokens: np.ndarray, indexes: Sequence[CodeIndex], encoder: TokenVectors
) -> tuple[np.ndarray, np.ndarray]:
    meanings = [index.meaning for index in indexes if index.meaning and index.encoder == encoder.fingerprint]
    holders = np.sum([meaning.holders[tokens] for meaning in meanings], axis=0)
    weights = rarity(holders, sum(len(meaning.vectors) for meaning in meanings)).clip(max=HIGHEST_RARITY)
    best = (-weights).argsort(kind="stable")[:MOST_TOKENS]
    return tokens[best], weights[best] / weights[best].sum()

"""How likely each provision is to be relevant. The words of the definitions lead at first, and the finds take over."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.screening.features import Background, Features
from lexweave.ml.screening.forest import Forest
from lexweave.ml.screening.linear import LinearModel
from lexweave.ml.screening.resemblance import resemblance
from lexweave.ml.screening.training import Code, rows_of, training_set

# With fewer tagged provisions than this, the best matches of the definitions fill their place, and trees are no use.
FEW_TAGGED = 10
LEAST_MATCH = 0.5
# The number of tagged provisions at which the match with the definitions has half of its weight.
HALF_WEIGHT_AT = 3
SHORTLIST_PER_CODE = 2500
LONGEST_SHORTLIST = 25_000
# A provision is thought likely if its score is this far along the way from an irrelevant one's to a relevant one's.
LEAST_LEAD = 0.25


def relevance(
    codes: Sequence[Code], tagged: Features, texts: Features, background: Background, seed: int
) -> tuple[np.ndarray, float]:
    """A score for each provision of the pool, and the score that one must pass to be thought likely."""
    pool = [code for code in codes if code.in_pool]
    matches = resemblance([code.features for code in pool], texts, background)
    scores = matches / (1 + len(tagged) / HALF_WEIGHT_AT)
    best_matches = best_unread(pool, matches, max(FEW_TAGGED - len(tagged), 0))
    presumed_relevant = rows_of(pool, np.sort(best_matches[matches[best_matches] > LEAST_MATCH]))
    if not len(tagged) and not len(presumed_relevant):
        return scores, LEAST_MATCH

    training = training_set(codes, tagged, presumed_relevant, seed)
    model = LinearModel(background, seed).fit(training)
    scores += np.concatenate([model.margins(code.features) for code in pool])
    irrelevant_score = np.median(model.training_margins[~training.is_relevant])
    if len(tagged) < FEW_TAGGED:
        relevant_score = scores.max()
    else:
        relevant_score = np.median(model.training_margins[: len(tagged)])
        shortlist = np.sort(best_unread(pool, scores, min(SHORTLIST_PER_CODE * len(pool), LONGEST_SHORTLIST)))
        forest = Forest(background, seed).fit(training, model.training_margins)
        scores[shortlist] += forest.votes(rows_of(pool, shortlist))
    return scores, float(irrelevant_score + LEAST_LEAD * (relevant_score - irrelevant_score))


def best_unread(pool: Sequence[Code], scores: np.ndarray, count: int) -> np.ndarray:
    """Their rows, which count through all the codes of the pool."""
    unread = np.flatnonzero(~np.concatenate([code.is_judged for code in pool]))
    return unread[np.argsort(-scores[unread], kind="stable")[:count]]

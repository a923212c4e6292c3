"""The unread provisions of some codes, the likeliest to be relevant first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Read
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.screening.features import Background, code_features, text_features
from lexweave.ml.screening.forest import Forest
from lexweave.ml.screening.linear import LinearModel
from lexweave.ml.screening.resemblance import resemblance
from lexweave.ml.screening.tagging import Tagger
from lexweave.ml.screening.training import Code, TrainingSet, rows_of, training_set

SHORTLIST_PER_CODE = 2500
LONGEST_SHORTLIST = 25_000
FOREST_WEIGHT = 1.0
TEXT_WEIGHT = 1.0
FADE = 3
# With fewer tagged provisions than this, trees learn nothing and their margins are no yardstick.
FEW_TAGGED = 10
# A provision gets tags if its margin is this far along the way from an irrelevant one's to a relevant one's.
LEAST_LEAD = 0.15


@dataclass(frozen=True)
class Ranked:
    key: int
    # Between 0 and 1. It orders the provisions, and is not a calibrated probability.
    score: float
    # The likeliest first, and none if the provision is unlikely to be relevant.
    tags: list[str]


def rank(
    pool: Sequence[CodeIndex],
    judged: Mapping[int, Collection[str]],
    definitions: Mapping[str, str],
    indexes: Sequence[CodeIndex],
    read: Read,
    limit: int,
    examples: Sequence[str] = (),
    seed: int = 0,
) -> list[Ranked]:
    """`judged` has the tags of each finished provision, and none for one that is not relevant.

    `indexes` are those of the judged provisions' codes. A judgment of a provision that is in no index is ignored.
    """
    codes = _codes(pool, indexes, judged, read)
    searched = [code for code in codes if code.in_pool]
    if limit <= 0 or all(code.is_judged.all() for code in searched):
        return []
    names = sorted(definitions)
    texts = text_features([*(f"{name}\n{definitions[name]}" for name in names), *examples])
    training = training_set(codes, judged, texts, [[name] for name in names] + [[] for _ in examples], seed)
    if not training.tags:
        raise InvalidInput("Screening needs a tag, an example or a tagged provision in force to start from.")

    background = Background.of([code.features for code in codes])
    model = LinearModel(background, seed).fit(training)
    margins = np.concatenate([model.margins(code.features) for code in searched])
    if len(texts):
        resemblances = np.concatenate([resemblance(code.features, texts, background) for code in searched])
        margins += TEXT_WEIGHT / (1 + len(training.tagged_rows) / FADE) * resemblances / max(resemblances.max(), 1e-9)
    unread = np.flatnonzero(~np.concatenate([code.is_judged for code in searched]))
    scores = margins.astype(float)
    if len(training.tagged_rows) >= FEW_TAGGED:
        shortlist = np.sort(_best(unread, scores, min(SHORTLIST_PER_CODE * len(searched), LONGEST_SHORTLIST)))
        forest = Forest(background, seed).fit(training, model.training_margins)
        scores[shortlist] += FOREST_WEIGHT * forest.votes(rows_of(searched, shortlist))

    best = _best(unread, scores, limit)
    likely = np.sort(best[scores[best] > _least_score(training, model.training_margins, scores[unread])])
    tags = dict(zip(likely, Tagger(background, seed).fit(training).tags(rows_of(searched, likely)), strict=True))
    keys = np.concatenate([code.keys for code in searched])
    return [Ranked(int(keys[row]), float(expit(2 * scores[row])), tags.get(row, [])) for row in best]


def _codes(pool: Sequence[CodeIndex], indexes: Sequence[CodeIndex], judged: Collection[int], read: Read) -> list[Code]:
    """Each code once, and in an order that does not depend on the caller's."""
    codes: list[Code] = []
    judged_keys = list(judged)
    for in_pool, group in ((True, pool), (False, indexes)):
        for index in group:
            # One code may come as two objects, even of two editions.
            is_new = len(index.keys) and not any(np.isin(index.keys, code.keys).any() for code in codes)
            is_judged = np.isin(index.keys, judged_keys)
            if is_new and (in_pool or is_judged.any()):
                codes.append(Code(index.keys, code_features(index, read), is_judged, in_pool))
    return sorted(codes, key=lambda code: code.keys[0])


def _best(rows: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _least_score(training: TrainingSet, training_margins: np.ndarray, unread_scores: np.ndarray) -> float:
    """The score above which a provision is likely enough to be relevant to be given tags."""
    irrelevant = np.median(training_margins[~training.is_relevant])
    if len(training.tagged_rows) >= FEW_TAGGED:
        relevant = np.median(training_margins[training.tagged_rows])
    else:
        relevant = unread_scores.max()
    return float(irrelevant + LEAST_LEAD * (relevant - irrelevant))
